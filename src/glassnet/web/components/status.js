/** Why training stopped, and what the numbers say is wrong. */

import { defineComponent, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";

export default defineComponent({
  template: `
    <div class="status" role="status">
      <p v-if="status.finding" class="note warn"><b>{{ status.finding.what }}</b> {{ status.finding.advice }}</p>
      <p :class="status.failed ? 'note bad' : 'soft'">{{ status.text }}</p>
    </div>`,
  setup() {
    const status = shallowRef({ text: "" });
    useFeed(
      () => ({ feed: "status" }),
      (data) => (status.value = data),
    );
    return { status };
  },
});
