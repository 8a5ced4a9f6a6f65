/** The curves between bodies. */

import { svg } from "./dom.js";
import { edges } from "./model.js";

const BOW = { support: 0.22, tension: -0.26, link: 0.12, subject: -0.1, anchor: 0.08 };
const ARROW = "M0 0-.62-.26-.5 0-.62.26z";

/** What lies in a place needs no line to it. */
export const lines = edges.filter(
  ({ from, to }) => to.type === "mark" || !from.lineage.includes(to),
);

export function drawLine(edge) {
  const [start, control, end] = curveOf(edge);
  const heading = (Math.atan2(end.y - control.y, end.x - control.x) * 180) / Math.PI;
  const hasArrow = edge.type === "support" || edge.type === "link";
  edge.middle = {
    x: (start.x + 2 * control.x + end.x) / 4,
    y: (start.y + 2 * control.y + end.y) / 4,
  };
  edge.length = Math.hypot(end.x - start.x, end.y - start.y);
  edge.element = svg(
    "g",
    { class: `line ${edge.type}` },
    svg("path", { d: `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}` }),
    hasArrow &&
      svg(
        "g",
        { transform: `translate(${end.x} ${end.y}) rotate(${heading})` },
        svg("path", { class: "arrow", d: ARROW }),
      ),
  );
  return edge.element;
}

/** From rim to rim. Marks that touch get a loop wide enough to see. */
function curveOf({ from, to, type }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const apart = Math.hypot(dx, dy);
  if (from.lineage.includes(to) || to.lineage.includes(from)) {
    const [start, end] = [from, to].map(({ x, y, r }) => ({ x, y: y + r }));
    return [start, { x: (start.x + end.x) / 2 + 1, y: (start.y + end.y) / 2 }, end];
  }
  const bow = Math.sign(BOW[type]) * Math.max(Math.abs(BOW[type]), apart < 5 ? 3 / apart : 0);
  const [near, far] = [rimToward(from, to), rimToward(to, from)];
  const control = { x: (near.x + far.x) / 2 + dy * bow, y: (near.y + far.y) / 2 - dx * bow };
  return [rimToward(from, control), control, rimToward(to, control)];
}

function rimToward(body, { x, y }) {
  const reach = body.type === "mark" ? 1.25 : body.r;
  const share = reach / Math.hypot(x - body.x, y - body.y);
  return { x: body.x + (x - body.x) * share, y: body.y + (y - body.y) * share };
}
