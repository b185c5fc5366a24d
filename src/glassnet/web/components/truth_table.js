/** What one neuron makes of each training item. */

import { defineComponent, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";
import { brief } from "/static/js/palette.js";

export default defineComponent({
  props: { neuron: Array },
  emits: ["try"],
  template: `
    <div v-if="shown" class="stack truth-table">
      <div class="scroll-x"><table class="grid-table" aria-label="Truth table">
        <thead><tr><th v-for="name in ['Item', ...shown.header]">{{ name }}</th><td v-if="shown.judged"></td></tr></thead>
        <tbody>
          <tr v-for="(row, at) in shown.rows">
            <td><button class="btn chip" :aria-label="'Try item ' + row.item" :aria-pressed="row.tried"
              data-help="Put this item into the network." @click="$emit('try', at)">{{ row.item }}</button></td>
            <td v-for="cell in row.cells">{{ brief(cell, 3) }}</td>
            <td v-if="shown.judged" :class="row.right ? 'right' : 'wrong'">{{ row.right ? "✓ right" : "✗ wrong" }}</td>
          </tr>
        </tbody>
      </table></div>
      <p class="soft small">{{ shown.summary }}</p>
    </div>`,
  setup(props) {
    const shown = shallowRef();
    useFeed(
      () => ({ feed: "neuron-table", neuron: props.neuron }),
      (data) => (shown.value = data),
    );
    return { shown, brief };
  },
});
