/** The pointer and the keyboard on the map. */

import { camera, panBy, zoomBy } from "./camera.js";
import { byId, clamp, html } from "./dom.js";
import { bodies } from "./model.js";
import { synopsis } from "./shapes.js";
import { shown, stepBack, visit } from "./state.js";

const LONGEST_CLICK = 5;
const STEP = 60;
const ZOOM = 1.4;

export function listenToGestures(fit) {
  const [stage, map] = [byId("stage"), byId("map")];
  listenToDrags(map);
  map.addEventListener("pointermove", showTip);
  map.addEventListener("pointerleave", hideTip);
  byId("callouts").addEventListener("click", (event) => visit(bodyUnder(event)));
  stage.addEventListener("wheel", zoomByWheel, { passive: false });

  const [closer, farther] = [() => zoomBy(ZOOM), () => zoomBy(1 / ZOOM)];
  for (const [id, action] of Object.entries({ closer, farther, fit })) {
    byId(id).addEventListener("click", action);
  }
  const keys = {
    ArrowLeft: () => panBy(STEP, 0),
    ArrowRight: () => panBy(-STEP, 0),
    ArrowUp: () => panBy(0, STEP),
    ArrowDown: () => panBy(0, -STEP),
    "+": closer,
    "=": closer,
    "-": farther,
    0: fit,
  };
  stage.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/** One pointer pans, two pinch, and one that hardly moved has clicked. */
function listenToDrags(map) {
  const pointers = new Map();
  let travelled, pressed;
  map.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, pointOf(event));
    [travelled, pressed] = [pointers.size > 1 ? Infinity : 0, bodyUnder(event)];
    map.setPointerCapture(event.pointerId);
  });
  map.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before) return;
    const other = [...pointers.values()].find((each) => each !== before);
    pointers.set(event.pointerId, now);
    travelled += distance(before, now);
    if (other) zoomBy(distance(now, other) / (distance(before, other) || 1), other.x, other.y);
    else if (travelled > LONGEST_CLICK) panBy(now.x - before.x, now.y - before.y);
  });
  map.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || travelled > LONGEST_CLICK) return;
    hideTip();
    if (pressed && pressed !== shown.scope) visit(pressed);
    else if (shown.selected || shown.scope) stepBack();
  });
  map.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}

function zoomByWheel(event) {
  event.preventDefault();
  hideTip();
  const { x, y } = pointOf(event);
  // A pinch on a touchpad comes as small steps of the wheel, with Ctrl.
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
  zoomBy(Math.exp(-clamp(pixels, -150, 150) / 400), x, y);
}

function showTip(event) {
  const [body, tip] = [bodyUnder(event), byId("tip")];
  if (!body || event.buttons || body.card?.isConnected) return hideTip();
  const name = body.place ? body.node.replace(/^\w+:/, "") : body.label;
  tip.replaceChildren(...(body.words ? synopsis(body) : [html("code", { class: "path" }, name)]));
  tip.hidden = false;
  const { x, y } = pointOf(event);
  const below = y + 18 + tip.offsetHeight < camera.height;
  tip.style.left = `${clamp(x + 12, 0, camera.width - tip.offsetWidth - 8)}px`;
  tip.style.top = `${below ? y + 18 : y - 12 - tip.offsetHeight}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}

function bodyUnder(event) {
  return bodies.get(event.target.closest("[data-node]")?.dataset.node);
}

function pointOf(event) {
  const { left, top } = byId("stage").getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
