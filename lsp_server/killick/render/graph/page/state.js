/** What the reader has chosen, and what follows from it. */

import { editor } from "./host.js";
import { areas, belongsTo, bodies, marks, otherEnd } from "./model.js";

export const state = {
  query: "",
  conditions: [],
  facets: {},
  hiddenLines: [],
  scope: null,
  selected: null,
  // The editor loads the page anew whenever a verdict changes.
  ...editor?.getState(),
};
/** Worked out from `state` after each change. */
export const shown = {};

export const FACETS = {
  kind: (memory) => [memory.kind, ...(memory.locked ? ["locked"] : [])],
  tag: (memory) => memory.tags,
  author: (memory) => (memory.author ? [memory.author] : []),
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function change(changes) {
  Object.assign(state, changes);
  editor?.setState(state);
  const words = state.query.toLowerCase().split(/\s+/);
  const found = marks.filter((mark) => isFound(mark, words));
  const scope = areas.find((area) => area.node === state.scope);
  const selected = bodies.get(state.selected);
  const matching = found.filter(hasCondition);
  Object.assign(shown, {
    scope,
    selected,
    found,
    matching: new Set(matching),
    listed: scope ? matching.filter((mark) => belongsTo(mark, scope)) : matching,
    related: new Set(selected && [selected, ...selected.edges.map((e) => otherEnd(e, selected))]),
  });
  for (const listener of listeners) listener(changes);
}

/** Opens a mark or enters a place. Without a body, it shows the whole project. */
export function visit(body) {
  change(
    body?.type === "mark" ? { selected: body.node } : { scope: body?.node ?? null, selected: null },
  );
}

export function stepBack() {
  if (shown.selected) change({ selected: null });
  else if (shown.scope) visit(shown.scope.around);
  else clearFilters();
}

export function clearFilters() {
  change({ query: "", conditions: [], facets: {} });
}

export function toggled(list, item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

function isFound({ haystack, memory }, words) {
  const fits = ([facet, value]) => !value || (memory && FACETS[facet](memory).includes(value));
  return words.every((word) => haystack.includes(word)) && Object.entries(state.facets).every(fits);
}

function hasCondition({ condition }) {
  return state.conditions.length === 0 || state.conditions.includes(condition);
}
