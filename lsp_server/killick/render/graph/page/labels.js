/** The names on the map. They keep their size, so each view has those that find room in it. */

import { camera, onScreen } from "./camera.js";
import { byId, clamp, svg } from "./dom.js";
import { lines } from "./lines.js";
import { areas } from "./model.js";
import { shown } from "./state.js";

const MOST_LABELS = 140;
const MOST_NAMED_LINES = 12;
const SMALLEST_NAMED_RADIUS = 14;
const SMALLEST_SCALE_FOR_FILES = 4.5;
/** How much of a rim a name may take, in radians. */
const WIDEST_ARC = 3.1;
/** The width of a letter of the monospaced font, as a share of its size. */
const LETTER = 0.605;
const LONGEST_TAG = 28;

export function drawLabels() {
  const taken = [];
  const drawn = [];
  const isFree = (box) => !taken.some((other) => collide(box, other));
  function offer(...choices) {
    const label = choices.find((each) => each?.boxes.some(isOnStage) && each.boxes.every(isFree));
    if (!label || drawn.length >= MOST_LABELS) return;
    taken.push(...label.boxes);
    drawn.push(label.draw(drawn.length));
  }
  const linked = lines.filter((line) => line.isShown && line.label);
  const ends = linked.filter((line) => line.isBold).flatMap(({ from, to }) => [from, to]);
  const first = [
    shown.scope,
    shown.selected?.lineage.find(isFile),
    ...shown.related,
    ...ends,
  ].filter((body) => body?.label);
  for (const area of new Set(first)) offer(rimLabel(area), ...tags(area));
  for (const line of linked) if (line.isBold) offer(lineLabel(line));
  for (const area of areas) {
    if ((area.isOut && area.around) || first.includes(area)) continue;
    const hasTag =
      !area.around && (area.type !== "file" || camera.scale >= SMALLEST_SCALE_FOR_FILES);
    offer(rimLabel(area), ...(hasTag ? tags(area) : []));
  }
  if (linked.length <= MOST_NAMED_LINES && !shown.selected) {
    for (const line of linked) if (!line.isBold) offer(lineLabel(line));
  }
  byId("labels").replaceChildren(...drawn);
}

/** Along the top of the circle. */
function rimLabel(area) {
  const { x, y, r } = onScreen(area);
  // From afar, a file's name would cover its marks.
  const isFar = camera.scale < SMALLEST_SCALE_FOR_FILES && area.around;
  const least = SMALLEST_NAMED_RADIUS * (isFar ? (area.type === "folder" ? 2 : 3) : 1);
  if (area.type === "subject" || r < least) return undefined;
  const size = clamp(9.5 + r / 40, 10.5, area.type === "folder" ? 15 : 13);
  const room = Math.floor((r * WIDEST_ARC) / (size * LETTER));
  if (room < Math.min(columns(area.label), 16)) return undefined;
  const words = shortened(area.label, room);
  const arc = (columns(words) * size * LETTER) / r;
  const steps = Math.ceil((arc * r) / size);
  const boxes = Array.from({ length: steps }, (_, step) => {
    const angle = ((step + 0.5) / steps - 0.5) * arc;
    return { x: x + r * Math.sin(angle), y: y - r * Math.cos(angle), w: size, h: size - 1 };
  });
  const draw = (number) => {
    const rim = `M${x} ${y + r}a${r} ${r} 0 0 1 0 ${-2 * r}a${r} ${r} 0 0 1 0 ${2 * r}`;
    const [across, up] = [r * Math.sin(arc / 2), r * Math.cos(arc / 2)];
    const ribbon = `M${x - across} ${y - up}A${r} ${r} 0 0 1 ${x + across} ${y - up}`;
    const along = svg("textPath", { href: `#rim-${number}`, startOffset: "50%" }, words);
    return svg(
      "g",
      { class: `name ${styleOf(area)}`, "data-node": area.node },
      svg("path", { id: `rim-${number}`, d: rim }),
      svg("path", { class: "ribbon", d: ribbon, "stroke-width": size + 3 }),
      svg("text", { "font-size": size }, along),
    );
  };
  return { boxes, draw };
}

/** A subject wears its name on a tag, and so does an island too small for it. */
function tags(area) {
  const { x, y, r } = onScreen(area);
  const words = shortened(area.label, LONGEST_TAG);
  const size = r < 24 ? 10.5 : 12;
  const attributes = { class: `tag ${styleOf(area)}`, "data-node": area.node };
  const rim = r < 30 ? r + 6 : r;
  return [...(area.isEmpty ? [0] : []), -rim, rim].map((down) => {
    const box = { x, y: y + down, w: columns(words) * size * LETTER + 14, h: size + 7 };
    return { boxes: [box], draw: () => plate(box, size, words, attributes) };
  });
}

function isFile({ type }) {
  return type === "file";
}

function styleOf({ type, isOut }) {
  return isOut ? `${type} out` : type;
}

function lineLabel({ middle, length, label, isBold }) {
  const words = label.replaceAll("_", " ");
  const box = { ...onScreen({ ...middle, r: 0 }), w: columns(words) * 10.5 * LETTER + 8, h: 15 };
  if (!isBold && length * camera.scale < box.w + 10) return undefined;
  return { boxes: [box], draw: () => plate(box, 10.5, words, { class: "relation" }) };
}

function plate({ x, y, w, h }, size, words, attributes) {
  return svg(
    "g",
    attributes,
    svg("rect", { x: x - w / 2, y: y - h / 2, width: w, height: h, rx: h / 2 }),
    svg("text", { x, y, "font-size": size }, words),
  );
}

/** Chinese and the like take two. */
function columns(words) {
  return words.length + (words.match(/[\u2e80-\ud7a3]/g)?.length ?? 0);
}

/** The end of a path tells more than its start. */
function shortened(words, room) {
  return columns(words) <= room ? words : `…${[...words].slice(1 - room).join("")}`;
}

function isOnStage({ x, y }) {
  return x > 0 && x < camera.width && y > 0 && y < camera.height;
}

function collide(a, b) {
  return Math.abs(a.x - b.x) * 2 < a.w + b.w && Math.abs(a.y - b.y) * 2 < a.h + b.h;
}
