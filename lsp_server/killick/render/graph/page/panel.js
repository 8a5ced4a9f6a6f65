/** The panel beside the map, and the keyboard's way through it. */

import { details } from "./details.js";
import { byId } from "./dom.js";
import { list, tally } from "./list.js";
import { shown, stepBack } from "./state.js";

const panel = byId("panel");
/** The list waits behind a memory, as it was left. */
let listPage, listScroll, listRow;

export function drawPanel(changes) {
  const hadFocus = panel.contains(document.activeElement);
  if (listPage?.isConnected) [listScroll, listRow] = [panel.scrollTop, document.activeElement];
  const isSameList = listPage && Object.keys(changes).every((key) => key === "selected");
  if (!isSameList) [listPage, listScroll, listRow] = [list(), 0, undefined];

  panel.replaceChildren(shown.selected ? details(shown.selected) : listPage);
  panel.scrollTop = shown.selected ? 0 : listScroll;
  if (hadFocus) {
    const target = panel.contains(listRow) ? listRow : panel.querySelector("h2");
    target.focus({ preventScroll: true });
  }
  byId("status").textContent = shown.selected ? "" : tally();
}

export function listenToKeys() {
  const search = byId("search");
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTyping = event.target === search;
    const isInList = isTyping || panel.contains(event.target);
    const rows = [...panel.querySelectorAll(".row")];
    const at = rows.indexOf(event.target);
    if (event.key === "/" && !isTyping) search.select();
    else if (event.key === "Escape" && !(isTyping && search.value)) stepBack();
    else if (event.key === "Enter" && isTyping) enter(rows[0]);
    else if (event.key === "ArrowDown" && isInList && rows[at + 1]) rows[at + 1].focus();
    else if (event.key === "ArrowUp" && at >= 0) (rows[at - 1] ?? search).focus();
    else return;
    event.preventDefault();
  });
}

function enter(row) {
  row?.focus();
  row?.click();
}
