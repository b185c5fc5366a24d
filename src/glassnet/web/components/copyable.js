/** An address to pass on, with a button that copies it. */

import { defineComponent, ref } from "vue";

export default defineComponent({
  props: { address: String },
  template: `
    <div class="line">
      <input ref="field" class="entry grow" readonly aria-label="Address" :value="address" @focus="field.select()" />
      <button type="button" class="btn primary" :class="copied ? 'icon-check' : 'icon-copy'" autofocus aria-live="polite"
        data-help="Copy the address, to paste it into a message." @click="copy">{{ copied ? "Copied" : "Copy" }}</button>
    </div>`,
  setup() {
    const field = ref();
    const copied = ref(false);

    /** navigator.clipboard does not exist on a classroom's plain HTTP. This way works everywhere. */
    function copy() {
      field.value.select();
      copied.value = document.execCommand("copy");
    }
    return { field, copied, copy };
  },
});
