/** A confusion matrix. Each count is a button, and the arrow keys move between them. */

import { computed, defineComponent, ref } from "vue";
import { arrowOf } from "/static/js/surface.js";

export default defineComponent({
  props: {
    classes: { type: /** @type {import("vue").PropType<[number, string][]>} */ (Array), required: true },
    counts: { type: /** @type {import("vue").PropType<number[][]>} */ (Array), required: true },
    chosen: Array,
  },
  emits: ["choose"],
  template: `
    <div class="confusion scroll-x" :class="{ dense: classes.length > 12 }">
      <table ref="table" aria-label="Confusion matrix" @keydown="move">
        <thead>
          <tr><td></td><th :colspan="classes.length">Predicted</th></tr>
          <tr><th>Actual</th><th v-for="[, name] in classes" scope="col" :title="name">{{ name }}</th></tr>
        </thead>
        <tbody>
          <tr v-for="([actual, name], row) in classes">
            <th scope="row" :title="name">{{ name }}</th>
            <td v-for="([predicted, other], column) in classes">
              <button :class="row === column ? 'right' : 'wrong'" :style="{ '--share': Math.sqrt(counts[row][column] / totals[row]) }"
                :aria-label="name + ' predicted as ' + other + ': ' + counts[row][column]"
                :aria-pressed="chosen?.[0] === actual && chosen?.[1] === predicted"
                :tabindex="row * classes.length + column === current % classes.length ** 2 ? 0 : -1"
                @focus="current = row * classes.length + column" @click="$emit('choose', actual, predicted)"
              >{{ counts[row][column] || "" }}</button>
            </td>
          </tr>
        </tbody>
      </table>
    </div>`,
  setup(props) {
    const table = ref();
    const current = ref(0);
    const totals = computed(() => props.counts.map((row) => row.reduce((sum, count) => sum + count) || 1));

    /** @param {KeyboardEvent} event */
    function move(event) {
      const step = arrowOf(event);
      if (step)
        table.value.querySelectorAll("button")[current.value + step[0] + step[1] * props.classes.length]?.focus();
    }
    return { table, current, totals, move };
  },
});
