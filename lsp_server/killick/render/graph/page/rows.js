/** The pieces that the panel's two pages share. */

import { button, html } from "./dom.js";
import { synopsis } from "./shapes.js";
import { visit } from "./state.js";

export function markRow(mark) {
  return html(
    "li",
    {},
    button({ class: "row", "data-row": mark.node }, () => visit(mark), synopsis(mark)),
  );
}

export function placeButton(area, name = area.label) {
  return button({ class: `place ${area.type}` }, () => visit(area), name);
}

/** Nothing, when there are no items. */
export function section(title, items) {
  return items.length > 0 && html("section", {}, html("h3", {}, title), html("ul", {}, items));
}

/** `checkout has Cart`, with each end leading to its place. */
export function linkSentence({ from, to, label }) {
  const relation = html("em", {}, ` ${label.replaceAll("_", " ")} `);
  return html("p", {}, placeButton(from), relation, placeButton(to));
}
