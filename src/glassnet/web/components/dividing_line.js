/** The line where a neuron's sum is zero, among the items, with three handles to move it by. */

import { computed, defineComponent, ref, shallowRef, watch } from "vue";
import { useFeed } from "/static/js/live.js";
import { colourOf, palette } from "/static/js/palette.js";
import { clipTo, drawAxes, drawCrosshair, drawPoints, frameOf, pixelOf } from "/static/js/plane_drawing.js";
import { arrowOf, clamp, useLook, useSurface } from "/static/js/surface.js";

/** Each handle moves one end of the line, or both. */
const HANDLES = [
  { label: "Turn the line by its first handle", ends: [0] },
  { label: "Shift the line", ends: [0, 1] },
  { label: "Turn the line by its second handle", ends: [1] },
];
const SPARE_LINE = [
  [0.3, 0.7],
  [0.7, 0.3],
]; // to take hold of when the true one is out of sight
const KEY_STEP = 0.025;
const FAR = 10_000;

/** @param {CanvasRenderingContext2D} pen @param {number[][]} pixels the line's two ends */
function drawSides(pen, [[x0, y0], [x1, y1]]) {
  pen.save();
  pen.translate(x0, y0);
  pen.rotate(Math.atan2(y1 - y0, x1 - x0));
  pen.globalAlpha = 0.18;
  pen.fillStyle = colourOf("positive");
  pen.fillRect(-FAR, -FAR, 2 * FAR, FAR);
  pen.fillStyle = colourOf("negative");
  pen.fillRect(-FAR, 0, 2 * FAR, FAR);
  pen.globalAlpha = 1;
  pen.fillStyle = palette().ink;
  pen.fillRect(-FAR, -1, 2 * FAR, 2);
  pen.restore();
}

export default defineComponent({
  props: { neuron: Array },
  emits: ["line"],
  template: `
    <div class="stack dividing-line">
      <div ref="stage" class="surface square">
        <canvas ref="canvas" role="img" :aria-label="'The items and the dividing line. ' + shown?.caption" data-picture="line"></canvas>
        <button v-for="handle in HANDLES" class="handle" :class="{ middle: handle.ends.length > 1 }" :style="placeOf(handle)"
          :aria-label="handle.label" :data-help="handle.label + ': drag it, or use the arrow keys.'"
          @pointerdown="grab" @pointermove="drag(handle, $event)" @keydown="key(handle, $event)" @lostpointercapture="letGo"></button>
      </div>
      <p class="soft small">{{ shown?.caption }}</p>
    </div>`,
  setup(props, { emit }) {
    const [shown, held] = [shallowRef(), shallowRef()];
    const stage = ref();
    const frame = shallowRef(frameOf(0, 0));
    /** @type {import("vue").ComputedRef<number[][]>} */
    const ends = computed(() => held.value ?? (shown.value?.in_sight ? shown.value.line : SPARE_LINE));
    let pointer = [0, 0];
    let lettingGo = 0;

    const { canvas, redraw } = useSurface((pen) => {
      if (!shown.value) return;
      pen.save();
      clipTo(pen, frame.value);
      const line = shown.value.line;
      if (line)
        drawSides(
          pen,
          line.map((/** @type {number[]} */ [across, up]) => pixelOf(frame.value, across, up)),
        );
      drawPoints(pen, frame.value, shown.value.places, shown.value);
      drawCrosshair(pen, frame.value, shown.value.probe);
      pen.restore();
      drawAxes(pen, frame.value, shown.value.axes);
    });
    useLook(stage, () => (frame.value = frameOf(stage.value?.clientWidth ?? 0, stage.value?.clientHeight ?? 0)));
    useFeed(
      () => ({ feed: "neuron-line", neuron: props.neuron }),
      (data) => (shown.value = data),
    );
    watch([shown, frame], redraw);

    /** @param {{ends: number[]}} handle @param {number} right @param {number} up */
    function move(handle, right, up) {
      clearTimeout(lettingGo);
      held.value = ends.value.map((end, at) => (handle.ends.includes(at) ? [end[0] + right, end[1] + up] : end));
      emit("line", ...held.value);
    }

    const letGo = () => (lettingGo = window.setTimeout(() => (held.value = null), 600));

    return {
      HANDLES,
      shown,
      stage,
      canvas,
      letGo,
      /** @param {{ends: number[]}} handle */
      placeOf(handle) {
        const mean = (/** @type {number} */ axis) =>
          handle.ends.reduce((sum, at) => sum + ends.value[at][axis], 0) / handle.ends.length;
        const [x, y] = pixelOf(frame.value, clamp(mean(0), 0, 1), clamp(mean(1), 0, 1));
        return { left: `${x}px`, top: `${y}px` };
      },
      /** @param {PointerEvent} event */
      grab(event) {
        /** @type {HTMLElement} */ (event.target).setPointerCapture(event.pointerId);
        pointer = [event.clientX, event.clientY];
      },
      /** @param {{ends: number[]}} handle @param {PointerEvent} event */
      drag(handle, event) {
        if (!(/** @type {HTMLElement} */ (event.target).hasPointerCapture(event.pointerId))) return;
        move(handle, (event.clientX - pointer[0]) / frame.value.side, (pointer[1] - event.clientY) / frame.value.side);
        pointer = [event.clientX, event.clientY];
      },
      /** @param {{ends: number[]}} handle @param {KeyboardEvent} event */
      key(handle, event) {
        const step = arrowOf(event);
        if (!step) return;
        move(handle, step[0] * KEY_STEP, -step[1] * KEY_STEP);
        letGo();
      },
    };
  },
});
