/** Pointing at a place in a framed square, by pointer or by arrow keys. Places run from 0 to 1, across and up. */

import { frameOf } from "./plane_drawing.js";
import { arrowOf, clamp, placeOf } from "./surface.js";

const KEY_STEP = 1 / 24;

/** The place under a pointer, or null outside the square. @param {MouseEvent} event */
export function placeInFrame(event) {
  const { clientWidth, clientHeight } = /** @type {HTMLElement} */ (event.currentTarget);
  const { left, top, side } = frameOf(clientWidth, clientHeight);
  const [x, y] = placeOf(event);
  const place = [(x - left) / side, 1 - (y - top) / side];
  return place.every((share) => share >= 0 && share <= 1) ? place : null;
}

/**
 * Let an arrow key move the cursor, which starts in the middle. Returns its place.
 * @param {import("vue").ShallowRef<number[] | null | undefined>} cursor @param {KeyboardEvent} event
 */
export function steer(cursor, event) {
  const step = arrowOf(event);
  const [across, up] = cursor.value ?? [0.5, 0.5];
  if (step) cursor.value = [clamp(across + step[0] * KEY_STEP, 0, 1), clamp(up - step[1] * KEY_STEP, 0, 1)];
  return cursor.value ?? [across, up];
}
