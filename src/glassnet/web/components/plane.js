/** The result for one or two inputs: the network's map or curve under the points, or a hidden layer's view of them. */

import { computed, defineComponent, shallowRef, watch } from "vue";
import { mapBitmap } from "/static/js/bitmaps.js";
import { useFeed } from "/static/js/live.js";
import { brief, colourOf, shapeOf } from "/static/js/palette.js";
import { clipTo, drawAxes, drawCrosshair, drawCurve, drawMesh, drawPoints, frameOf } from "/static/js/plane_drawing.js";
import { pointedNeuron } from "/static/js/pointing.js";
import { placeInFrame, steer } from "/static/js/plane_input.js";
import { useSurface } from "/static/js/surface.js";

const BRUSH_SPACING = 0.03;

export default defineComponent({
  props: { heldOut: Boolean, discrete: Boolean, wide: Boolean, painting: Boolean, hiddenLayer: Number },
  emits: ["touch"],
  template: `
    <div class="plane">
      <div class="surface" :class="{ painting }" tabindex="0" role="application" data-picture="map" :aria-label="description"
        @pointerdown="press" @pointermove="drag" @keydown="key" @blur="cursor = null">
        <canvas ref="under" aria-hidden="true"></canvas><canvas ref="over" aria-hidden="true"></canvas>
        <p v-if="caption" class="caption small">{{ caption }}</p>
      </div>
      <div class="legend" v-if="points">
        <span v-for="(name, index) in points.class_names">
          <span aria-hidden="true" :style="{ color: colourOf(index) }">{{ shapeOf(index) }}</span> {{ name }}
        </span>
        <span v-if="points.range">{{ brief(points.range[0], 3) }} <i class="scale"></i>{{ brief(points.range[1], 3) }}</span>
        <span v-if="points.training < points.places.length / 2">○ held out</span>
      </div>
    </div>`,
  setup(props, { emit }) {
    const points = shallowRef();
    const cursor = shallowRef();
    /** @type {any} */
    let field = null;
    /** @type {number[]} */
    let lastTouch = [];
    const inside = computed(() => props.hiddenLayer != null);
    const neuron = computed(() => (inside.value ? null : pointedNeuron.value));

    const under = useSurface((pen, width, height) => {
      const frame = frameOf(width, height);
      if (!field || !points.value) return;
      if (field.mesh) drawAxes(pen, frame, field.axes);
      clipTo(pen, frame);
      if (field.levels)
        pen.drawImage(
          mapBitmap(field.levels, field.size, props.discrete),
          frame.left,
          frame.top,
          frame.side,
          frame.side,
        );
      if (field.curve) drawCurve(pen, frame, field.curve);
      if (field.mesh) drawMesh(pen, frame, field.mesh, field.rows);
      if (field.mesh) drawPoints(pen, frame, field.places, points.value);
    });

    // Points stand still while the map moves, so they have a canvas of their own.
    const over = useSurface((pen, width, height) => {
      const frame = frameOf(width, height);
      if (inside.value || !points.value) return;
      pen.save();
      clipTo(pen, frame);
      drawPoints(pen, frame, points.value.places, points.value);
      for (const place of [points.value.probe, cursor.value]) if (place) drawCrosshair(pen, frame, place);
      pen.restore();
      drawAxes(pen, frame, points.value.axes);
    });

    const view = () => ({ wide: props.wide, held_out: props.heldOut });
    useFeed(
      () => ({ feed: "points", ...view() }),
      (data) => (points.value = data),
    );
    useFeed(
      () =>
        inside.value
          ? { feed: "hidden", layer: props.hiddenLayer, ...view() }
          : { feed: "map", wide: props.wide, neuron: neuron.value?.neuron },
      (data) => {
        field = data;
        under.redraw();
      },
    );
    watch([points, cursor, inside], over.redraw);
    watch([points, () => props.discrete], under.redraw);

    /** @param {PointerEvent} event */
    function touch(event, spacing = 0) {
      const place = placeInFrame(event);
      if (inside.value || !place) return;
      if (Math.hypot(place[0] - lastTouch[0], place[1] - lastTouch[1]) < spacing) return;
      lastTouch = place;
      emit("touch", ...place);
    }

    return {
      points,
      cursor,
      brief,
      colourOf,
      shapeOf,
      under: under.canvas,
      over: over.canvas,
      caption: computed(() => neuron.value?.title),
      description: computed(
        () =>
          `The network's answers under ${(points.value?.places.length ?? 0) / 2} points. Arrow keys move a cursor, Enter tries or paints there.`,
      ),
      press: (/** @type {PointerEvent} */ event) => touch(event),
      drag: (/** @type {PointerEvent} */ event) =>
        event.buttons && touch(event, props.painting ? BRUSH_SPACING : 0.012),
      /** @param {KeyboardEvent} event */
      key(event) {
        const [across, up] = steer(cursor, event);
        if (event.key === "Enter" && !inside.value) emit("touch", across, up);
      },
    };
  },
});
