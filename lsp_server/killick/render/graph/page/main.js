/** The wiring. */

import { drawCallouts } from "./callouts.js";
import { onMove } from "./camera.js";
import { byId } from "./dom.js";
import { drawFilters } from "./filters.js";
import { listenToGestures } from "./gestures.js";
import { editor } from "./host.js";
import { drawLabels } from "./labels.js";
import { drawMap, highlightMap, moveMap } from "./map.js";
import { data, marks } from "./model.js";
import { drawPanel, listenToKeys } from "./panel.js";
import { change, onChange, visit } from "./state.js";
import { refit, steer } from "./steering.js";

document.title = `${data.name} · killick`;
byId("name").textContent = data.name;
byId("theme").hidden = editor !== undefined;
byId("theme").addEventListener("click", switchTheme);
document.body.classList.toggle("is-empty", marks.length === 0);
if (marks.length === 0) byId("empty").hidden = false;
else start();

function start() {
  drawMap();
  drawFilters();
  listenToKeys();
  listenToGestures(() => visit());
  onMove(() => {
    moveMap();
    drawLabels();
    drawCallouts();
  });
  onChange(highlightMap);
  onChange(drawPanel);
  change({});
  onChange(steer);
  new ResizeObserver(refit).observe(byId("stage"));
}

function switchTheme() {
  const { dataset } = document.body;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}
