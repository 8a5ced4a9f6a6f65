/** When few marks are meant, their claims stand beside the map, each on a leader line. */

import { camera, extentOf, onScreen } from "./camera.js";
import { byId, clamp, html, svg } from "./dom.js";
import { synopsis } from "./shapes.js";
import { shown } from "./state.js";

const WIDTH = 212;
const HEIGHT = 62;
const PITCH = HEIGHT + 8;
const MARGIN = 12;
const FOOT = 48;
const COLUMN = WIDTH + MARGIN;
const NARROWEST_MAP = 280;

let framed = [];

/** The marks that get a callout, and the pixels that those need on either side. */
export function calloutPlan() {
  const rows = Math.floor((camera.height - MARGIN - FOOT) / PITCH);
  const sides = clamp(Math.floor((camera.width - NARROWEST_MAP) / COLUMN), 0, 2);
  const related = [...shown.related].filter((body) => body.type === "mark");
  const meant = [...new Set([...related, ...shown.listed])];
  const called = meant.length <= rows * sides ? meant : related.slice(0, rows * sides);
  const isTight = camera.width < 2 * COLUMN + 1.6 * NARROWEST_MAP;
  const hasLeft = called.length > rows || (sides === 2 && called.length > 3 && !isTight);
  return { called, rows, left: hasLeft ? COLUMN : 0, right: called.length ? COLUMN : 0 };
}

/** The callouts stay clear of these circles while there is room. */
export function keepClearOf(circles) {
  framed = circles;
}

export function drawCallouts() {
  const { called, rows, left, right } = calloutPlan();
  const points = called
    .map((mark) => ({ mark, ...onScreen(mark) }))
    .filter(({ x, y }) => x > left && x < camera.width - right && y > 0 && y < camera.height)
    .sort((a, b) => a.x - b.x);
  const extent = extentOf([...framed.map(onScreen), ...points]);
  const westward = points.filter(({ x }) => x < (extent.left + extent.right) / 2).length;
  const split = left ? clamp(westward, points.length - rows, rows) : 0;
  const cards = [
    ...column(points.slice(0, split), Math.max(MARGIN, extent.left - 24 - WIDTH), WIDTH),
    ...column(points.slice(split), Math.min(camera.width - COLUMN, extent.right + 24), 0),
  ];
  byId("callouts").replaceChildren(...cards.map(drawCard));
  byId("leaders").replaceChildren(...cards.map(drawLeader));
}

/** Each card as level with its mark as the others allow. `edge` is where its leader starts. */
function column(points, left, edge) {
  const middle = points.reduce((sum, { y }) => sum + y, 0) / points.length;
  // In the order of their bearings from the column, leaders seldom cross.
  const bearing = ({ x, y }) => (y - middle) / (Math.abs(x - left - edge) + 120);
  const cards = points.toSorted((a, b) => bearing(a) - bearing(b));
  const runs = [];
  for (const card of cards) {
    let run = { count: 1, top: card.y - HEIGHT / 2 };
    while (runs.length && runs.at(-1).top + runs.at(-1).count * PITCH > run.top) {
      const above = runs.pop();
      const count = above.count + run.count;
      const top = (above.top * above.count + (run.top - above.count * PITCH) * run.count) / count;
      run = { count, top };
    }
    runs.push(run);
  }
  const tops = runs.flatMap(({ count, top }) =>
    Array.from({ length: count }, (_, i) => top + i * PITCH),
  );
  return cards.map((card, i) => {
    const lowest = camera.height - FOOT - (cards.length - i) * PITCH;
    return { ...card, left, start: left + edge, top: clamp(tops[i], MARGIN + i * PITCH, lowest) };
  });
}

function isAside(mark) {
  return shown.selected !== undefined && !shown.related.has(mark);
}

function drawCard({ mark, left, top }) {
  // The same element stays, so that a click which began on it can end on it.
  mark.card ??= html("div", { class: "callout", "data-node": mark.node }, synopsis(mark));
  mark.card.classList.toggle("chosen", mark === shown.selected);
  mark.card.classList.toggle("aside", isAside(mark));
  const box = { left, top, width: WIDTH, height: HEIGHT };
  for (const [name, pixels] of Object.entries(box))
    mark.card.style[name] = `${Math.round(pixels)}px`;
  return mark.card;
}

function drawLeader({ mark, x, y, r, start, top }) {
  const [kneeX, kneeY] = [start + Math.sign(x - start) * 14, top + HEIGHT / 2];
  const short = (r * 1.25) / Math.hypot(x - kneeX, y - kneeY);
  const end = `${x + (kneeX - x) * short} ${y + (kneeY - y) * short}`;
  return svg("path", {
    class: isAside(mark) ? "aside" : "",
    d: `M${start} ${kneeY}H${kneeX}L${end}`,
  });
}
