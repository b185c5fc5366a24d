/** One neuron's inputs, weights and bias, which can be set, and the sum and output that follow. */

import { defineComponent, reactive, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";
import { brief } from "/static/js/palette.js";

const BIAS = -1;

export default defineComponent({
  props: { neuron: Array, threshold: Boolean },
  emits: ["weight", "slide"],
  template: `
    <table v-if="shown" class="grid-table neuron-sum" :class="{ wordy: shown.rows.some((row) => row.name.length > 9) }"
      aria-label="The neuron's sum">
      <thead><tr><th>Input</th><th>Value</th><th colspan="2">× Weight</th><th>= Term</th></tr></thead>
      <tbody>
        <tr v-for="row in shown.rows" :key="row.from">
          <th scope="row">{{ row.name }}</th>
          <td>{{ row.from === BIAS ? "" : brief(row.input) }}</td>
          <td><input class="entry" type="number" step="any" :aria-label="labelOf(row)" :value="held[row.from] ?? round(row.weight)"
            :data-help="helpOf(row)" @input="set(row, $event)" @blur="delete held[row.from]" /></td>
          <td><input type="range" :min="-shown.reach" :max="shown.reach" :step="shown.reach / 40" :aria-label="labelOf(row) + ', slider'"
            :value="held[row.from] ?? round(row.weight)" @input="set(row, $event)" @change="release(row)" /></td>
          <td>{{ brief(row.term) }}</td>
        </tr>
        <tr v-if="shown.others"><td colspan="4" class="soft">{{ shown.others.count }} more inputs</td><td>{{ brief(shown.others.sum) }}</td></tr>
        <tr class="total"><th scope="row" colspan="4">Sum</th><td><output aria-label="Sum" aria-live="off">{{ brief(shown.sum) }}</output></td></tr>
        <tr class="total">
          <th scope="row" colspan="4">Output <span class="soft small">{{ shown.remark }}</span></th>
          <td><output aria-label="Neuron's output" aria-live="off">{{ brief(shown.output) }}</output></td>
        </tr>
      </tbody>
    </table>`,
  setup(props, { emit }) {
    const shown = shallowRef();
    /** What is being typed or slid, by input, which the server's value must not overwrite. @type {Record<number, string>} */
    const held = reactive({});
    let typedAt = 0;
    useFeed(
      () => ({ feed: "neuron-sum", neuron: props.neuron, threshold: props.threshold }),
      (data) => {
        const moved = (/** @type {any} */ row) => held[row.from] && round(Number(held[row.from])) !== round(row.weight);
        if (performance.now() - typedAt > 1000) for (const row of data?.rows.filter(moved) ?? []) delete held[row.from];
        shown.value = data;
      },
    );
    const round = (/** @type {number} */ value) => Number(Number(value).toPrecision(4));

    return {
      shown,
      held,
      brief,
      round,
      BIAS,
      labelOf: (/** @type {any} */ row) => (row.from === BIAS ? row.name : `Weight of ${row.name}`),
      helpOf: (/** @type {any} */ row) =>
        row.from === BIAS ? "Shifts the sum, whatever the inputs are." : "How much this input counts.",
      /** @param {any} row @param {Event} event */
      set(row, event) {
        const { type, value, valueAsNumber } = /** @type {HTMLInputElement} */ (event.target);
        held[row.from] = value;
        typedAt = performance.now();
        if (Number.isFinite(valueAsNumber)) emit(type === "range" ? "slide" : "weight", row.from, valueAsNumber);
      },
      release: (/** @type {any} */ row) =>
        setTimeout(() => performance.now() - typedAt > 400 && delete held[row.from], 500),
    };
  },
});
