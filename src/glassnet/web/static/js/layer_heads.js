/** Above each column of the network drawing: its size and its activation, as controls or as plain text. */

import { defineComponent } from "vue";

const FEATURES_HELP = "What the network is told about each point. Click one to switch it on or off.";

export default defineComponent({
  props: { columns: Array, blocks: Array, resizable: Boolean, editable: Boolean },
  emits: ["neurons", "layer"],
  template: `
    <div class="layer-heads">
      <div v-for="(block, at) in blocks" :key="at" class="layer-head" :style="{ left: block.x + block.width / 2 + 'px' }">
        <div v-if="at && at < blocks.length - 1 && resizable" class="stepper">
          <button class="btn quiet bare icon-minus" :aria-label="'Remove a neuron from ' + columns[at].title"
            :aria-disabled="columns[at].count === 1" @click="$emit('neurons', at - 1, -1)"></button>
          <b>{{ columns[at].neurons }}</b>
          <button class="btn quiet bare icon-plus" :aria-label="'Add a neuron to ' + columns[at].title"
            @click="$emit('neurons', at - 1, 1)"></button>
        </div>
        <span v-else class="soft small" :data-help="columns[at].used && FEATURES_HELP">{{ columns[at].caption }}</span>
        <button v-if="at && editable" class="btn chip" @click="$emit('layer', at - 1)"
          :aria-label="columns[at].title + ': ' + columns[at].activation"
          data-help="Change this layer's activation, size and bias.">{{ columns[at].activation }}</button>
        <span v-else class="soft small">{{ columns[at].activation }}</span>
      </div>
    </div>`,
  setup: () => ({ FEATURES_HELP }),
});
