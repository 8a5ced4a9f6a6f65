/** Which part of the map is in view. */

import { byId, clamp } from "./dom.js";

const FLIGHT_MS = 380;
const LARGEST_FITTED_MARK = 19;
const LARGEST_MARK = 40;

/** `x` and `y` are at the middle of the stage, and `scale` is a mark's radius in pixels. */
export const camera = { x: 0, y: 0, scale: 1, width: 0, height: 0, least: 0 };

let draw, flight;

export function onMove(listener) {
  draw = listener;
}

export function measureStage() {
  const { width, height } = byId("stage").getBoundingClientRect();
  Object.assign(camera, { width, height });
}

export function onScreen({ x, y, r }) {
  const { scale, width, height } = camera;
  return {
    x: (x - camera.x) * scale + width / 2,
    y: (y - camera.y) * scale + height / 2,
    r: r * scale,
  };
}

export function extentOf(circles) {
  const most = (measure) => circles.reduce((best, c) => Math.max(best, measure(c)), -Infinity);
  return {
    left: -most(({ x, r }) => r - x),
    right: most(({ x, r }) => x + r),
    top: -most(({ y, r }) => r - y),
    bottom: most(({ y, r }) => y + r),
  };
}

/** The view that holds these circles, with some pixels kept free on either side. */
export function framing(circles, freeLeft = 0, freeRight = 0) {
  const { left, right, top, bottom } = extentOf(circles);
  const across = (camera.width - freeLeft - freeRight - 48) / (right - left);
  const scale = clamp(
    Math.min(across, (camera.height - 84) / (bottom - top)),
    0.01,
    LARGEST_FITTED_MARK,
  );
  const x = (left + right) / 2 + (freeRight - freeLeft) / 2 / scale;
  return { x, y: (top + bottom) / 2 + 10 / scale, scale };
}

export function jumpTo(view) {
  cancelAnimationFrame(flight);
  Object.assign(camera, view);
  flight = requestAnimationFrame(() => draw());
}

export function flyTo(view) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return jumpTo(view);
  const from = { ...camera };
  const start = performance.now();
  function step() {
    const done = Math.min(1, (performance.now() - start) / FLIGHT_MS);
    const between = (a, b) => a + (b - a) * done * done * (3 - 2 * done);
    camera.x = between(from.x, view.x);
    camera.y = between(from.y, view.y);
    camera.scale = 1 / between(1 / from.scale, 1 / view.scale);
    draw();
    if (done < 1) flight = requestAnimationFrame(step);
  }
  cancelAnimationFrame(flight);
  flight = requestAnimationFrame(step);
}

export function panBy(right, down) {
  jumpTo({ x: camera.x - right / camera.scale, y: camera.y - down / camera.scale });
}

/** What is under the point stays there. */
export function zoomBy(factor, x = camera.width / 2, y = camera.height / 2) {
  const scale = clamp(camera.scale * factor, Math.min(camera.least, camera.scale), LARGEST_MARK);
  const shift = 1 / camera.scale - 1 / scale;
  jumpTo({
    scale,
    x: camera.x + (x - camera.width / 2) * shift,
    y: camera.y + (y - camera.height / 2) * shift,
  });
}
