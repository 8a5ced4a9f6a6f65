/** Each condition has a shape of its own, so that colour is never needed. The radius is 1. */

import { html, prose, svg } from "./dom.js";

const disc = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const TRIANGLE = "M0-1.2 1.22.95H-1.22z";
const CORNERS = [-0.9, 0.9].flatMap((x) => [-0.9, 0.9].map((y) => [x, y]));

/** A filled outline, and the strokes of a sign upon it. */
const SHAPES = {
  violated: ["M-.45-1.1h.9l.65.65v.9l-.65.65h-.9l-.65-.65v-.9z", "M-.5 0h1"],
  contradicted: ["M0 1.2 1.22-.95H-1.22z", "M-.26-.5l.52.52M.26-.5l-.52.52"],
  stale: [TRIANGLE, "M0-.38v.5M0 .56v.01"],
  edited: ["M-.9-.9H.9V.9H-.9z", "M-.48.08q.24-.42.48-.08t.48-.08"],
  moved: ["M-1-.9H.3L1.15 0 .3.9H-1L-.65 0z", "M-.02-.36.36 0l-.38.36"],
  unchecked: [`${TRIANGLE}M0-.55-.66.62H.66z`],
  inferred: ["M0-1.2 1.2 0 0 1.2-1.2 0z", "M-.26-.24a.26.26 0 1 1 .26.26v.06M0 .48v.01"],
  unsealed: [`${disc(0.95)}M0-.65a.65.65 0 0 1 0 1.3z`],
  verified: [disc(0.95), "M-.42.02l.3.3.54-.6"],
  unanchored: [disc(0.9) + disc(0.56)],
  tension: ["M.45-1.2-.8.22h.7L-.45 1.2.8-.22H.1z"],
  gap: [
    CORNERS.map(
      ([x, y]) => `M${x} ${y}h${-x * 0.7}v${-y * 0.26}h${x * 0.44}v${-y * 0.44}H${x}z`,
    ).join(""),
  ],
};

export function shape(condition) {
  const [outline, sign] = SHAPES[condition];
  return svg(
    "g",
    { class: `shape ${condition}` },
    svg("path", { d: outline }),
    sign && svg("path", { class: "sign", d: sign }),
  );
}

export function icon(condition) {
  const frame = { class: "icon", viewBox: "-1.25 -1.25 2.5 2.5", "aria-hidden": true };
  return svg("svg", frame, shape(condition));
}

/** A mark in a few lines, for the list and the callouts. */
export function synopsis({ condition, words, where }) {
  const state = [html("b", { class: condition }, condition), " "];
  return [
    icon(condition),
    html("span", { class: "words", dir: "auto" }, prose(words)),
    html("span", { class: "where" }, state, where),
  ];
}
