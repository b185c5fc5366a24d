/** The epoch counter. */

import { defineComponent, shallowRef, useId } from "vue";
import { useFeed } from "/static/js/live.js";

export default defineComponent({
  template: `
    <div class="counter" data-help="An epoch is one pass over all the training items. A step is one update, on one batch.">
      <span class="soft small"><label :for="id">Epoch</label><span v-if="clock.step"> + {{ clock.step }}</span></span>
      <output :id="id" aria-label="Epoch" aria-live="off">{{ clock.epoch }}</output>
    </div>`,
  setup() {
    const clock = shallowRef({ epoch: 0, step: "" });
    useFeed(
      () => ({ feed: "clock" }),
      (data) => (clock.value = data),
    );
    return { clock, id: useId() };
  },
});
