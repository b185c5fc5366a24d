/** The perceptron rule's work, one row per item, with the newest in view. */

import { defineComponent, nextTick, ref, watch } from "vue";

export default defineComponent({
  props: { rows: { type: /** @type {import("vue").PropType<any[]>} */ (Array), default: () => [] } },
  template: `
    <div ref="frame" class="corrections" tabindex="0" role="group" aria-label="Corrections">
      <p v-if="!rows.length" class="empty">Press “Next item”. Each correction is written out here.</p>
      <table v-else class="grid-table">
        <thead><tr><th v-for="name in ['Epoch', 'Item', 'Sum', 'Output', 'Target', 'Correction']">{{ name }}</th></tr></thead>
        <tbody>
          <tr v-for="row in rows" :class="{ opens: row.epoch }">
            <td v-for="name in ['epoch', 'item', 'sum', 'output', 'target']">{{ row[name] }}</td>
            <td>
              <div v-if="row.changes.length" class="changes"><p v-for="change in row.changes">{{ change }}</p></div>
              <span v-else class="soft">Right: no change</span>
            </td>
          </tr>
        </tbody>
      </table>
    </div>`,
  setup(props) {
    const frame = ref();
    const toNewest = () => nextTick().then(() => frame.value?.scrollTo(0, frame.value.scrollHeight));
    watch(() => props.rows, toNewest, { immediate: true });
    return { frame };
  },
});
