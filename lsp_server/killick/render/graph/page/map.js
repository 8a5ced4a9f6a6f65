/** The places, lines and marks. They are drawn once; a change only dims or highlights them. */

import { camera } from "./camera.js";
import { byId, clamp, svg } from "./dom.js";
import { drawLine, lines } from "./lines.js";
import { areas, marks } from "./model.js";
import { shape } from "./shapes.js";
import { shown, state } from "./state.js";

const MOST_BOLD_LINES = 40;
const SMALLEST_MARK_WITH_SIGN = 5.5;
const halo = svg("circle", { class: "halo", r: 1.6 });

export function drawMap() {
  const shallows = areas.filter((area) => !area.around && area.node.startsWith("code:"));
  byId("world").append(
    svg("g", { class: "shallows" }, shallows.map(circleOf)),
    svg("g", {}, areas.map(drawArea)),
    svg("g", { id: "curves" }, lines.map(drawLine)),
    halo,
    svg("g", {}, marks.toReversed().map(drawMark)),
  );
}

export function highlightMap() {
  const { selected, scope, matching, related } = shown;
  const focus = selected ?? scope;
  const listed = new Set(shown.listed);
  const lit = selected ? related : listed;
  const tied = focus?.edges.flatMap(({ from, to }) => [from, to]) ?? [];
  const occupied = new Set([...matching, ...tied].flatMap((body) => body.lineage));
  for (const mark of marks) {
    const isOut = !matching.has(mark) && !related.has(mark);
    mark.element.classList.toggle("out", isOut);
    mark.element.classList.toggle("aside", !isOut && !lit.has(mark));
  }
  for (const area of areas) {
    area.isOut = matching.size < marks.length && !occupied.has(area);
    area.element.classList.toggle("out", area.isOut);
    area.element.classList.toggle("chosen", area === focus || related.has(area));
  }
  for (const line of lines) {
    const ends = [line.from, line.to];
    line.isBold = ends.includes(focus) || (selected !== undefined && line.memory === selected.node);
    const [hasStart, hasEnd] = ends.map((end) => listed.has(end) || isListedArea(end));
    const isWanted = line.type === "subject" ? hasStart : hasStart || hasEnd;
    const isSwitchedOn = line.type !== "anchor" && !state.hiddenLines.includes(line.type);
    line.isShown = line.isBold || (isWanted && isSwitchedOn);
    line.element.classList.toggle("bold", line.isBold);
    line.element.classList.toggle("leaving", !(hasStart && hasEnd));
    line.element.classList.toggle("hidden", !line.isShown);
  }
  const isBusy = lines.filter((line) => line.isShown).length > MOST_BOLD_LINES;
  byId("curves").classList.toggle("faint", isBusy || selected !== undefined);
  halo.classList.toggle("hidden", !selected);
  if (selected) halo.setAttribute("transform", `translate(${selected.x} ${selected.y})`);
}

export function moveMap() {
  const { x, y, scale, width, height } = camera;
  const [left, top] = [width / 2 - x * scale, height / 2 - y * scale];
  const world = byId("world");
  world.setAttribute("transform", `translate(${left} ${top}) scale(${scale})`);
  world.classList.toggle("far", scale < SMALLEST_MARK_WITH_SIGN);
  byId("curves").style.setProperty("--arrow", clamp(Math.round(14 / scale), 1, 8));
}

function isListedArea(body) {
  return (
    body.type !== "mark" && !body.isOut && (!shown.scope || body.lineage.includes(shown.scope))
  );
}

function circleOf({ x, y, r }) {
  return svg("circle", { cx: x, cy: y, r });
}

function drawArea(area) {
  area.element = circleOf(area);
  area.element.classList.add("area", area.type);
  area.element.classList.toggle("island", !area.around);
  area.element.dataset.node = area.node;
  return area.element;
}

function drawMark(mark) {
  mark.element = svg(
    "g",
    { class: "mark", "data-node": mark.node, transform: `translate(${mark.x} ${mark.y})` },
    svg("circle", { class: mark.memory?.tensions.length ? "reach tense" : "reach", r: 1.35 }),
    shape(mark.condition),
  );
  return mark.element;
}
