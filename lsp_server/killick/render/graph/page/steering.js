/** Where the camera goes after each change. */

import { calloutPlan, keepClearOf } from "./callouts.js";
import { camera, flyTo, framing, jumpTo, measureStage, onScreen } from "./camera.js";
import { areas, marks, otherEnd } from "./model.js";
import { shown } from "./state.js";

const CLEAR_MARK = 6;
const islands = areas.filter((area) => !area.around);

/** The view that was left for a memory, to come back to. */
let earlier;

export function refit() {
  measureStage();
  camera.least = framing(islands).scale / 2;
  earlier = undefined;
  jumpTo(viewOf(overview()));
  if (shown.selected && !areClear(shown.related)) jumpTo(viewOf(surroundings(shown.related)));
}

export function steer(changes) {
  const only = (key) => Object.keys(changes).join() === key;
  if (only("hiddenLines")) return jumpTo({});
  if (shown.selected) {
    earlier ??= { x: camera.x, y: camera.y, scale: camera.scale };
    return areClear(shown.related) ? jumpTo({}) : flyTo(viewOf(surroundings(shown.related)));
  }
  const view = viewOf(overview());
  flyTo((only("selected") && earlier) || view);
  earlier = undefined;
}

/** The place entered, or what the filters leave of a large map, or all of it. */
function overview() {
  const { scope, listed } = shown;
  if (scope?.type === "subject") {
    return surroundings([scope, ...scope.edges.map((edge) => otherEnd(edge, scope))]);
  }
  if (scope) return [scope];
  const isNarrowed = listed.length > 0 && listed.length < marks.length;
  return isNarrowed && viewOf(islands).scale < CLEAR_MARK ? surroundings(listed) : islands;
}

/** A mark or a declaration is shown with its whole file. */
function surroundings(some) {
  const isWhole = ({ type }) => type !== "mark" && type !== "declaration";
  return [...some].map((body) => body.lineage.findLast(isWhole));
}

/** Large enough, in view, and under no callout. */
function areClear(some) {
  const { left, right } = calloutPlan();
  const isInView = ({ x, y }) => x > left && x < camera.width - right && y > 0 && y < camera.height;
  return camera.scale >= CLEAR_MARK && [...some].map(onScreen).every(isInView);
}

function viewOf(circles) {
  const { left, right } = calloutPlan();
  keepClearOf(circles);
  return framing(circles, left, right);
}
