/** The loss along one weight or over two, with the way that training took and the rolls from each click. */

import { computed, defineComponent, shallowRef, toRaw, watch } from "vue";
import { heightBitmap } from "/static/js/bitmaps.js";
import { useFeed } from "/static/js/live.js";
import { brief, colourOf, palette } from "/static/js/palette.js";
import { clipTo, drawAxes, drawCrosshair, drawCurve, frameOf, pixelOf } from "/static/js/plane_drawing.js";
import { placeInFrame, steer } from "/static/js/plane_input.js";
import { clamp, useSurface } from "/static/js/surface.js";

/** @typedef {import("/static/js/plane_drawing.js").Frame} Frame */

/** @param {CanvasRenderingContext2D} pen @param {[number, number]} pixel @param {number} radius @param {string} fill @param {string} rim */
function drawDot(pen, pixel, radius, fill, rim) {
  pen.beginPath();
  pen.arc(...pixel, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 2 });
  pen.fill();
  pen.stroke();
}

/** A path from a hollow dot to a full one. @param {CanvasRenderingContext2D} pen @param {[number, number][]} pixels @param {string} colour */
function drawPath(pen, pixels, colour) {
  for (const [strokeStyle, lineWidth] of [
    [palette().card, 4],
    [colour, 2],
  ]) {
    pen.beginPath();
    for (const pixel of pixels) pen.lineTo(...pixel);
    Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" });
    pen.stroke();
  }
  drawDot(pen, pixels[0], 4, palette().card, colour);
  drawDot(pen, pixels[pixels.length - 1], 5, colour, palette().card);
}

export default defineComponent({
  props: { ground: Object },
  emits: ["start"],
  template: `
    <div class="plane landscape-picture">
      <div class="surface square" tabindex="0" role="application" data-picture="landscape" :aria-label="description"
        @click="click" @keydown="key" @blur="cursor = null">
        <canvas ref="under" aria-hidden="true"></canvas><canvas ref="over" aria-hidden="true"></canvas>
        <p v-if="!ground" class="empty" role="status">Measuring the loss…</p>
      </div>
      <div v-if="ground" class="legend">
        <span v-if="ground.size">Loss {{ brief(ground.lowest, 3) }} <i class="scale depth"></i>{{ brief(ground.highest, 3) }}</span>
        <span><i style="color: var(--ink)"></i>Training</span>
        <span v-if="ground.rolls.length"><i style="color: var(--negative)"></i>Rolled alone</span>
        <span>○ start ● now</span>
      </div>
    </div>`,
  setup(props, { emit }) {
    const [trail, cursor] = [shallowRef(), shallowRef()];
    const ground = () => /** @type {any} */ (toRaw(props.ground));

    /** A point in the weights' own units, on the map or on the curve. @param {Frame} frame @param {number[]} point */
    function pixelAt(frame, point) {
      const { ranges, heights } = ground();
      const [across, up] = point.map((value, at) => (value - ranges[at][0]) / (ranges[at][1] - ranges[at][0]));
      return pixelOf(frame, across, up ?? heights[Math.round(clamp(across, 0, 1) * (heights.length - 1))]);
    }

    const under = useSurface((pen, width, height) => {
      if (!props.ground) return;
      const frame = frameOf(width, height);
      const { size, heights, axes } = ground();
      if (size) pen.drawImage(heightBitmap(heights, size), frame.left, frame.top, frame.side, frame.side);
      drawAxes(pen, frame, axes);
      if (!size) drawCurve(pen, frame, heights);
    });

    const over = useSurface((pen, width, height) => {
      if (!props.ground) return;
      const frame = frameOf(width, height);
      const draw = (/** @type {number[][]} */ path, /** @type {string} */ colour) =>
        drawPath(
          pen,
          path.map((point) => pixelAt(frame, point)),
          colour,
        );
      clipTo(pen, frame);
      for (const path of ground().rolls) draw(path, colourOf("negative"));
      if (trail.value?.[0].length === ground().ranges.length) draw(trail.value, palette().ink);
      if (cursor.value) drawCrosshair(pen, frame, cursor.value);
    });

    useFeed(
      () => (props.ground ? { feed: "weights-path", ...props.ground.path } : null),
      (path) => (trail.value = path),
    );
    watch(() => props.ground, under.redraw);
    watch([() => props.ground, trail, cursor], over.redraw);

    return {
      cursor,
      brief,
      under: under.canvas,
      over: over.canvas,
      description: computed(
        () =>
          `The loss, from ${brief(props.ground?.lowest)} to ${brief(props.ground?.highest)}. Arrow keys move a cursor, Enter starts there.`,
      ),
      /** @param {MouseEvent} event */
      click(event) {
        const place = placeInFrame(event);
        if (place) emit("start", ...place);
      },
      /** @param {KeyboardEvent} event */
      key(event) {
        const [across, up] = steer(cursor, event);
        if (event.key === "Enter") emit("start", across, up);
      },
    };
  },
});
