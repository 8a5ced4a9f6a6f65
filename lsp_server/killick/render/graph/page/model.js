/** The project's data, joined up. A body is whatever the map draws: a mark, or a place. */

import { byId } from "./dom.js";

export const data = JSON.parse(byId("data").textContent);
export const MEANINGS = {
  ...data.conditions,
  gap: "A question that keeps finding nothing.",
};

const ISLANDS = {
  loose: "These have no anchor in the code and no subject.",
  gaps: "Questions that keep finding nothing.",
};
const places = new Map(data.places.map((place) => [place.node, place]));

export const bodies = new Map(data.bodies.map((each) => [each.node, { ...each, edges: [] }]));
for (const body of bodies.values()) {
  body.around = bodies.get(body.around);
  body.isEmpty = true;
  if (body.around) body.around.isEmpty = false;
  body.lineage = [...(body.around?.lineage ?? []), body];
  body.place = places.get(body.node);
  body.type = body.place?.type ?? (Object.hasOwn(ISLANDS, body.node) ? body.node : "mark");
  body.meaning = ISLANDS[body.type];
}

/** An edge to a place that has no circle of its own ends at the nearest that has. */
export const edges = data.edges
  .map((edge) => ({ ...edge, from: bodyAt(edge.source), to: bodyAt(edge.target) }))
  .filter(({ from, to }) => from !== to);
for (const edge of edges) for (const end of [edge.from, edge.to]) end.edges.push(edge);

const urgency = Object.keys(MEANINGS);

/** Memories and gaps, the most urgent first. */
export const marks = [...data.memories.map(memoryMark), ...data.gaps.map(gapMark)].sort(
  (a, b) => a.rank - b.rank,
);
/** The outer ones first, and among equals the largest. */
export const areas = [...bodies.values()]
  .filter((body) => body.type !== "mark")
  .sort((a, b) => a.lineage.length - b.lineage.length || b.r - a.r);

export const otherEnd = (edge, body) => (edge.from === body ? edge.to : edge.from);

/** Whether a mark lies in a place, or has evidence or its subject there. */
export function belongsTo(mark, area) {
  const ties = mark.edges.filter(leadsToPlace).map((edge) => edge.to);
  return [mark, ...ties].some((each) => each.lineage.includes(area));
}

function leadsToPlace({ type }) {
  return type === "anchor" || type === "subject";
}

function bodyAt(node) {
  return bodies.get(node) ?? bodyAt(places.get(node).parent);
}

/** `cart.py › Cart.total` */
function shortName(node) {
  const { type, name, parent } = places.get(node);
  if (type !== "declaration") return name;
  return shortName(parent) + (places.get(parent).type === "declaration" ? "." : " › ") + name;
}

function memoryMark(memory) {
  const mark = bodies.get(memory.node);
  const home = mark.edges.find(leadsToPlace)?.target;
  const { id, claim, body, tags, subject, key, value, author, kind, condition } = memory;
  const names = mark.edges.flatMap(({ to }) => (to.place ? to.place.aliases : []));
  const paths = memory.anchors.flatMap((anchor) => [anchor.path, anchor.symbol]);
  return Object.assign(mark, {
    memory,
    condition,
    words: claim,
    where: home ? shortName(home) : "",
    rank: urgency.indexOf(condition),
    haystack: [id, claim, body, tags, subject, key, value, author, kind, condition, names, paths]
      .join(" ")
      .toLowerCase(),
  });
}

function gapMark({ node, question }) {
  return Object.assign(bodies.get(node), {
    condition: "gap",
    words: question,
    where: "",
    rank: urgency.length,
    haystack: `gap ${question.toLowerCase()}`,
  });
}
