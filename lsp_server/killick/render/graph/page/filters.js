/** The search and the filters, which are the legend too. */

import { button, byId, counted, html, svg } from "./dom.js";
import { lines } from "./lines.js";
import { data, marks, MEANINGS } from "./model.js";
import { icon } from "./shapes.js";
import { change, FACETS, onChange, shown, state, toggled } from "./state.js";

const LINE_NAMES = {
  support: "supports",
  tension: "tensions",
  link: "links",
  subject: "subject of",
};

export function drawFilters() {
  const count = (type) => data.places.filter((place) => place.type === type).length;
  byId("summary").textContent = [
    counted(data.memories.length, "memory", "memories"),
    count("file") && counted(count("file"), "file"),
    count("subject") && counted(count("subject"), "subject"),
  ]
    .filter(Boolean)
    .join(" · ");

  const search = byId("search");
  search.addEventListener("input", () => filter({ query: search.value }));
  onChange(() => {
    if (search.value !== state.query) search.value = state.query;
  });
  const flags = Object.keys(MEANINGS).filter((flag) => having(marks, flag) || isChosen(flag));
  byId("conditions").append(...flags.map(conditionChip));
  byId("facets").append(...Object.keys(FACETS).flatMap(facetMenu));
  byId("health").append(...Object.keys(data.conditions).map(healthBar));
  const types = Object.keys(LINE_NAMES).filter((type) => lines.some((line) => line.type === type));
  byId("lines").append(...types.map(lineSwitch));
}

function filter(changes) {
  change({ ...changes, selected: null });
}

function having(some, flag) {
  return some.filter((mark) => mark.condition === flag).length;
}

function isChosen(flag) {
  return state.conditions.includes(flag);
}

function conditionChip(flag) {
  const count = html("span", { class: "count" });
  const toggle = () => filter({ conditions: toggled(state.conditions, flag) });
  const chip = button(
    { class: `chip ${flag}`, title: MEANINGS[flag] },
    toggle,
    icon(flag),
    flag,
    " ",
    count,
  );
  onChange(() => {
    count.textContent = having(shown.found, flag).toLocaleString("en");
    chip.setAttribute("aria-pressed", isChosen(flag));
  });
  return chip;
}

/** There is none where it would not narrow anything down. */
function facetMenu(facet) {
  const each = data.memories.map(FACETS[facet]);
  const chosen = state.facets[facet];
  const values = [...new Set([...each.flat(), ...(chosen ? [chosen] : [])])].sort();
  if (values.every((value) => each.every((own) => own.includes(value)))) return [];
  const menu = html(
    "select",
    { "aria-label": facet },
    html("option", { value: "" }, `any ${facet}`),
    values.map((value) => html("option", { value }, value)),
  );
  menu.addEventListener("change", () =>
    filter({ facets: { ...state.facets, [facet]: menu.value } }),
  );
  onChange(() => (menu.value = state.facets[facet] ?? ""));
  return [menu];
}

function healthBar(condition) {
  const bar = html("span", { class: condition });
  bar.style.flexGrow = having(marks, condition);
  return bar;
}

function lineSwitch(type) {
  const sample = svg(
    "svg",
    { class: `line ${type}`, viewBox: "0 0 24 8", "aria-hidden": true },
    svg("path", { d: "M0 4h22" }),
    (type === "support" || type === "link") && svg("path", { class: "arrow", d: "M24 4l-7-3v6z" }),
  );
  const toggle = () => change({ hiddenLines: toggled(state.hiddenLines, type) });
  const element = button({}, toggle, sample, LINE_NAMES[type]);
  onChange(() => element.setAttribute("aria-pressed", !state.hiddenLines.includes(type)));
  return element;
}
