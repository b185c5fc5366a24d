/** A grid of cells to fill and clear: by click, by dragging, or with the arrow keys and Space. */

import { defineComponent, ref, watch } from "vue";
import { arrowOf, clamp } from "/static/js/surface.js";

export default defineComponent({
  props: {
    rows: { type: Number, required: true },
    columns: { type: Number, required: true },
    values: { type: /** @type {import("vue").PropType<number[]>} */ (Array), required: true },
  },
  emits: ["draw"],
  template: `
    <div ref="root" class="cell-grid" role="group" aria-label="Drawing grid" :style="{ '--across': columns, '--down': rows }"
      @pointerdown="press" @pointermove="drag" @keydown="move">
      <button v-for="(value, at) in cells" :key="at" :data-at="at" :aria-pressed="value >= 0.5" :style="{ '--fill': value }"
        :aria-label="'Row ' + (Math.floor(at / columns) + 1) + ', column ' + (at % columns + 1)"
        :tabindex="at === current ? 0 : -1" @focus="current = at" @click="$event.detail || put(at, +(value < 0.5))"></button>
    </div>`,
  setup(props, { emit }) {
    const root = ref();
    const cells = ref([...props.values]);
    const current = ref(0);
    let ink = 1;
    /** @type {string[]} drawings that were sent and have not come back yet */
    let sent = [];

    watch(
      () => String(props.values),
      (values) => {
        const echo = sent.indexOf(values);
        sent = echo < 0 ? [] : sent.slice(echo + 1);
        if (!sent.length) cells.value = [...props.values];
      },
    );

    /** @param {number} at @param {number} value */
    function put(at, value) {
      if (Number.isNaN(at) || cells.value[at] === value) return;
      cells.value[at] = value;
      sent.push(String(cells.value));
      emit("draw", [...cells.value]);
    }

    /** @param {PointerEvent} event */
    const cellOf = (event) =>
      Number(document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-at") ?? NaN);

    return {
      root,
      cells,
      current,
      put,
      /** @param {PointerEvent} event */
      press(event) {
        ink = Number(cells.value[cellOf(event)] < 0.5);
        put(cellOf(event), ink);
      },
      drag: (/** @type {PointerEvent} */ event) => event.buttons && put(cellOf(event), ink),
      /** @param {KeyboardEvent} event */
      move(event) {
        const step = arrowOf(event);
        if (!step) return;
        const column = clamp((current.value % props.columns) + step[0], 0, props.columns - 1);
        const row = clamp(Math.floor(current.value / props.columns) + step[1], 0, props.rows - 1);
        root.value.children[row * props.columns + column].focus();
      },
    };
  },
});
