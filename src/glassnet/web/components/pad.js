/** A freehand pad. It reports its pixels as one draws; the server brings them to the data's form. */

import { defineComponent, ref, shallowRef, watch } from "vue";
import { palette } from "/static/js/palette.js";
import { arrowOf, clamp, placeOf, useSurface } from "/static/js/surface.js";

const PEN = 0.07; // of the pad's side

export default defineComponent({
  props: { size: { type: Number, required: true }, wiped: Number },
  emits: ["draw"],
  template: `
    <div class="pad surface" tabindex="0" role="application" @pointerdown="press" @pointermove="drag" @keydown="key"
      aria-label="Drawing pad. Arrow keys move the pen, Space lowers and lifts it." @blur="cursor = null">
      <canvas ref="canvas" aria-hidden="true"></canvas>
      <p v-if="blank" class="soft">Draw here</p>
    </div>`,
  setup(props, { emit }) {
    /** @type {number[][][]} */
    let strokes = [];
    const blank = ref(true);
    const cursor = shallowRef();
    let penDown = false;

    /** @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen @param {number} side */
    function trace(pen, side) {
      Object.assign(pen, { lineWidth: PEN * side, lineCap: "round", lineJoin: "round", strokeStyle: palette().ink });
      pen.beginPath();
      for (const stroke of strokes) {
        pen.moveTo(stroke[0][0] * side, stroke[0][1] * side + 0.01);
        for (const [x, y] of stroke) pen.lineTo(x * side, y * side);
      }
      pen.stroke();
    }

    const { canvas, redraw } = useSurface((pen, side) => {
      trace(pen, side);
      if (!cursor.value) return;
      Object.assign(pen, { lineWidth: 2, strokeStyle: palette().accent });
      pen.strokeRect(cursor.value[0] * side - 8, cursor.value[1] * side - 8, 16, 16);
    });
    watch(cursor, redraw);
    watch(
      () => props.wiped,
      () => {
        strokes = [];
        blank.value = true;
        penDown = false;
        redraw();
      },
    );

    /** @param {number[]} place @param {boolean} anew */
    function extend(place, anew) {
      if (anew || !strokes.length) strokes.push([]);
      strokes[strokes.length - 1].push(place);
      blank.value = false;
      redraw();
      const pen = new OffscreenCanvas(props.size, props.size).getContext("2d", { willReadFrequently: true });
      if (!pen) return;
      trace(pen, props.size);
      const ink = pen.getImageData(0, 0, props.size, props.size).data.filter((_, at) => at % 4 === 3);
      emit("draw", btoa(String.fromCharCode(...ink)));
    }

    /** @param {PointerEvent} event */
    const shareOf = (event) => placeOf(event).map((pixels) => pixels / (canvas.value?.clientWidth ?? 1));

    return {
      canvas,
      blank,
      cursor,
      /** @param {PointerEvent} event */
      press(event) {
        /** @type {HTMLElement} */ (event.currentTarget).setPointerCapture(event.pointerId);
        extend(shareOf(event), true);
      },
      /** @param {PointerEvent} event */
      drag(event) {
        if (/** @type {HTMLElement} */ (event.currentTarget).hasPointerCapture(event.pointerId))
          extend(shareOf(event), false);
      },
      /** @param {KeyboardEvent} event */
      key(event) {
        const step = arrowOf(event);
        if (!step && event.key !== " ") return;
        event.preventDefault();
        cursor.value = (cursor.value ?? [0.5, 0.5]).map((/** @type {number} */ share, /** @type {number} */ axis) =>
          clamp(share + (step?.[axis] ?? 0) / 14, 0, 1),
        );
        if (!step) penDown = !penDown;
        if (penDown) extend(cursor.value, !step);
      },
    };
  },
});
