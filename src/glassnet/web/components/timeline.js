/** A slider over the moments that were kept of this run. */

import { computed, defineComponent, ref, shallowRef, useId } from "vue";
import { useFeed } from "/static/js/live.js";

export default defineComponent({
  emits: ["scrub"],
  template: `
    <div class="timeline control inline" data-help="Drag back through the run. Play goes on from there.">
      <label :for="id">Timeline</label>
      <input :id="id" type="range" :max="Math.max(0, line.epochs.length - 1)" :value="position" :disabled="line.epochs.length < 2"
        :aria-valuetext="'Epoch ' + (line.epochs[position] ?? 0)" @input="scrub" @change="release" />
      <button v-if="line.best !== null" class="btn chip" @click="line.reachable && $emit('scrub', line.best)" :aria-disabled="!line.reachable"
        :data-help="line.reachable ? 'Go to the epoch with the lowest validation loss.'
          : 'The epoch with the lowest validation loss. It lies before this timeline, so its weights are gone.'">Best: {{ line.best }}</button>
    </div>`,
  setup(_, { emit }) {
    /** @type {import("vue").ShallowRef<{epochs: number[], at: number, best: number | null, reachable?: boolean}>} */
    const line = shallowRef({ epochs: [], at: 0, best: null });
    const held = ref();
    let releasing = 0;
    useFeed(
      () => ({ feed: "timeline" }),
      (data) => (line.value = data),
    );
    return {
      line,
      id: useId(),
      position: computed(() => held.value ?? line.value.at),
      /** @param {Event} event */
      scrub(event) {
        clearTimeout(releasing);
        held.value = /** @type {HTMLInputElement} */ (event.target).valueAsNumber;
        emit("scrub", line.value.epochs[held.value]);
      },
      release: () => (releasing = window.setTimeout(() => (held.value = undefined), 400)),
    };
  },
});
