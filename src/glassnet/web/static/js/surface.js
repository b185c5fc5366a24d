/** A canvas that follows its size, the screen's sharpness and the theme. */

import { onMounted, onUnmounted, ref } from "vue";

/**
 * Call `changed` whenever the element is resized or the theme is switched.
 * @param {import("vue").Ref<HTMLElement | undefined>} element @param {() => void} changed
 */
export function useLook(element, changed) {
  const observer = new ResizeObserver(changed);
  onMounted(() => {
    if (element.value) observer.observe(element.value);
    addEventListener("theme", changed);
  });
  onUnmounted(() => {
    observer.disconnect();
    removeEventListener("theme", changed);
  });
}

/** @type {WeakMap<HTMLCanvasElement, Parameters<typeof useSurface>[0]>} how each canvas is drawn, for saving it sharper */
export const drawings = new WeakMap();

/**
 * Bind the returned `canvas` in the template. `redraw` draws once before the next paint, however often it is called.
 * @param {(pen: CanvasRenderingContext2D, width: number, height: number) => void} draw works in CSS pixels
 */
export function useSurface(draw) {
  /** @type {import("vue").Ref<HTMLCanvasElement | undefined>} */
  const canvas = ref();
  let waiting = false;
  let [width, height] = [0, 0];

  function paint() {
    waiting = false;
    const pen = canvas.value?.getContext("2d");
    if (!pen || !width || !height) return;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (pen.canvas.width !== across || pen.canvas.height !== down)
      Object.assign(pen.canvas, { width: across, height: down });
    drawings.set(pen.canvas, draw);
    pen.reset();
    pen.scale(across / width, down / height);
    draw(pen, width, height);
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(paint);
    waiting = true;
  }

  useLook(canvas, () => {
    [width, height] = [canvas.value?.clientWidth ?? 0, canvas.value?.clientHeight ?? 0];
    redraw();
  });
  return { canvas, redraw };
}

/** Where an event happened, in the CSS pixels of the element that listens. @param {MouseEvent} event */
export function placeOf(event) {
  const box = /** @type {HTMLElement} */ (event.currentTarget).getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** The step that an arrow key stands for, as [right, down]. @param {KeyboardEvent} event @returns {number[] | undefined} */
export function arrowOf(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (step) event.preventDefault();
  return step;
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
