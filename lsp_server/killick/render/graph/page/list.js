/** The panel's page for a place, or for the whole project. It reaches all that the map shows. */

import { button, counted, html } from "./dom.js";
import { areas, bodies, data, marks } from "./model.js";
import { linkSentence, markRow, placeButton, section } from "./rows.js";
import { clearFilters, shown, state, visit } from "./state.js";

const ROWS_AT_ONCE = 100;
const PLACES_AT_ONCE = 12;

export function list() {
  const { scope, listed } = shown;
  const links = scope?.edges.filter((edge) => edge.type === "link") ?? [];
  const isFiltered = shown.matching.size < marks.length;
  return html(
    "div",
    {},
    html(
      "nav",
      { "aria-label": "Where you are" },
      button({ class: "place" }, () => visit(), data.name),
      scope?.lineage.map((area) => [" › ", placeButton(area)]),
    ),
    scope && html("p", { class: "muted" }, describe(scope)),
    placesToEnter(),
    section("Links", links.map(citedLink)),
    html(
      "h2",
      { class: "tally", tabindex: -1 },
      tally(),
      isFiltered && button({ class: "open" }, clearFilters, "Clear filters"),
    ),
    inPortions(html("ul", { class: "rows" }), listed, markRow, ROWS_AT_ONCE),
    listed.length === 0 &&
      scope &&
      shown.matching.size > 0 &&
      button({ class: "more" }, () => visit(), "Look in the whole project"),
  );
}

export function tally() {
  const gaps = shown.listed.filter((mark) => !mark.memory).length;
  const memories = shown.listed.length - gaps;
  const parts = [memories && counted(memories, "memory", "memories"), gaps && counted(gaps, "gap")];
  return parts.filter(Boolean).join(", ") || "Nothing found";
}

function describe({ place, meaning }) {
  if (!place) return meaning;
  return (
    (place.kind || place.type) + (place.aliases.length ? `, also ${place.aliases.join(", ")}` : "")
  );
}

/** Those one step down or, during a search, those that it names. */
function placesToEnter() {
  const query = state.query.trim().toLowerCase();
  const isNamed = ({ label, place }) =>
    [label, ...(place?.aliases ?? [])].some((name) => name.toLowerCase().includes(query));
  const offered = areas.filter((area) =>
    query ? isNamed(area) && area !== shown.scope : area.around === shown.scope && !area.isOut,
  );
  const item = (area) => html("li", {}, placeButton(area));
  const frame = html("ul", { class: "places", "aria-label": "Places" });
  return offered.length > 0 && inPortions(frame, offered, item, PLACES_AT_ONCE);
}

function citedLink(edge) {
  const cited = bodies.get(edge.memory);
  const why = button({ class: "open", title: cited.words }, () => visit(cited), cited.memory.id);
  return html("li", { class: "cited" }, linkSentence(edge), why);
}

/** Fills a list, with a button at its end for as long as there is more. */
function inPortions(frame, items, draw, portion) {
  const [now, later] = [items.slice(0, portion), items.slice(portion)];
  frame.append(...now.map(draw));
  if (later.length === 0) return frame;
  const more = html(
    "li",
    {},
    button({ class: "more" }, extend, `${later.length.toLocaleString("en")} more…`),
  );
  function extend() {
    const last = more.previousElementSibling;
    more.remove();
    inPortions(frame, later, draw, ROWS_AT_ONCE);
    last.nextElementSibling.firstChild.focus();
  }
  frame.append(more);
  return frame;
}
