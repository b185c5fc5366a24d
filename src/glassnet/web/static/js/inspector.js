/** One neuron opened up: every weight and its bias, live and editable, and the sum that they make. */

import { defineComponent, nextTick, ref, shallowRef, watch } from "vue";
import { useFeed } from "./live.js";
import { brief } from "./palette.js";
import Picture from "./picture.js";

const PAGE = 28;

export default defineComponent({
  components: { Picture },
  props: {
    layer: { type: Number, required: true },
    neuron: { type: Number, required: true },
    /** The incoming wire to start on. */
    from: { type: Number, default: 0 },
    count: { type: Number, required: true },
    heading: String,
    withMaths: Boolean,
  },
  emits: ["weight", "select", "chain", "move", "close"],
  template: `
    <section ref="root" class="inspector" role="dialog" :aria-label="heading" @keydown.esc="$emit('close')">
      <div class="line">
        <h3 class="grow">{{ heading }}</h3>
        <template v-if="count > 1">
          <button class="btn quiet bare icon-left" aria-label="Previous neuron" @click="$emit('move', -1)"></button>
          <button class="btn quiet bare icon-right" aria-label="Next neuron" @click="$emit('move', 1)"></button>
        </template>
        <button class="btn quiet bare icon-close" aria-label="Close" @click="$emit('close')"></button>
      </div>
      <div v-if="shown" class="inside">
        <Picture v-if="shown.picture" :levels="shown.picture" :columns="shown.columns" label="This neuron's weights" />
        <table class="grid-table">
          <thead><tr><th>From</th><th>Value</th><th>× weight</th></tr></thead>
          <tbody>
            <tr v-for="row in shown.rows" :key="row.from" :class="{ bias: row.from < 0 }">
              <th scope="row">{{ row.name }}</th>
              <td>{{ brief(row.value) }}</td>
              <td>
                <input class="entry" type="number" step="0.1" :data-from="row.from"
                  :aria-label="row.from < 0 ? 'Bias' : 'Weight from ' + row.name"
                  :value="typing?.from === row.from ? typing.text : brief(row.weight, 5).replaceAll(',', '')"
                  @focus="$emit('select', (chosen = row.from))" @pointerdown="hold(row.from, $event)" @keydown="hold(row.from, $event)"
                  @input="type(row.from, $event)" @change="release" @keydown.enter="release" @blur="typing = null" />
              </td>
            </tr>
          </tbody>
        </table>
        <div v-if="shown.inputs > PAGE" class="line small">
          <button class="btn bare icon-left" aria-label="Earlier weights" @click="turn(-1)"></button>
          {{ first + 1 }}–{{ Math.min(first + PAGE, shown.inputs) }} of {{ shown.inputs }}
          <button class="btn bare icon-right" aria-label="Later weights" @click="turn(1)"></button>
        </div>
      </div>
      <p v-if="shown" class="small number">
        Sum <b>{{ brief(shown.sum) }}</b> → {{ shown.activation }} → <b>{{ brief(shown.output) }}</b>
        <span class="soft"> for {{ shown.item }}</span>
      </p>
      <button v-if="withMaths" class="btn chip" @click="$emit('chain', chosen)"
        data-help="Work out the selected weight's gradient in the Maths tab.">Show the chain rule</button>
    </section>`,
  setup(props, { emit }) {
    const root = ref();
    const shown = shallowRef();
    const typing = ref();
    const first = ref(0);
    const chosen = ref(0);
    let focusing = false;
    let releasing = 0;

    watch(
      () => [props.layer, props.from],
      () => {
        first.value = Math.floor(props.from / PAGE) * PAGE;
        chosen.value = props.from;
        focusing = true;
      },
      { immediate: true },
    );
    useFeed(
      () => ({
        feed: "neuron",
        layer: props.layer,
        neuron: props.neuron,
        first: first.value,
        rows: PAGE,
        from: props.from,
      }),
      async (neuron) => {
        shown.value = neuron;
        await nextTick();
        // On a touch screen, focusing a field would raise the keyboard over what was just opened.
        const target = matchMedia("(pointer: coarse)").matches ? "button" : `[data-from="${props.from}"]`;
        if (focusing) root.value?.querySelector(target)?.focus();
        focusing = false;
        // Training rewrites the field. It stays selected, so that typing replaces the number and does not add to it.
        if (!typing.value) root.value?.querySelector("input:focus")?.select();
      },
    );

    /** Keep training from rewriting a field that is being edited. @param {number} from @param {Event} event */
    function hold(from, event) {
      clearTimeout(releasing);
      typing.value = { from, text: /** @type {HTMLInputElement} */ (event.target).value };
    }

    function release() {
      clearTimeout(releasing);
      releasing = window.setTimeout(() => (typing.value = null), 600);
    }

    /** @param {number} from @param {Event} event */
    function type(from, event) {
      const { valueAsNumber } = /** @type {HTMLInputElement} */ (event.target);
      hold(from, event);
      if (Number.isFinite(valueAsNumber)) emit("weight", from, valueAsNumber);
    }

    /** @param {number} step */
    function turn(step) {
      const pages = Math.ceil(shown.value.inputs / PAGE);
      first.value = ((first.value / PAGE + step + pages) % pages) * PAGE;
    }
    return { root, shown, typing, first, chosen, hold, release, type, turn, brief, PAGE };
  },
});
