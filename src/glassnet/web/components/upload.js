/** A button or a drop zone for files, with progress and the server's refusal in place. */

import { defineComponent, ref } from "vue";
import { senderProps, useSender } from "/static/js/sending.js";

export default defineComponent({
  props: {
    ...senderProps,
    label: String,
    help: String,
    hint: String,
    accept: String,
    capture: String,
    multiple: Boolean,
    look: String,
    icon: { type: String, default: "upload" },
  },
  template: `
    <div class="upload" :class="{ zone: hint, over }" @dragover.prevent="over = true" @dragleave="over = false"
      @drop.prevent="over = false; take($event.dataTransfer.files)">
      <button type="button" class="btn" :class="[look, 'icon-' + icon]" :data-help="help" :aria-disabled="Boolean(busy)"
        @click="busy || chooser.click()">{{ label }}</button>
      <input ref="chooser" type="file" hidden :aria-label="label" :accept="accept" :capture="capture" :multiple="multiple"
        @change="take(chooser.files); chooser.value = ''" />
      <div v-if="busy" role="status" class="soft small">
        {{ busy }}<progress aria-label="Progress" v-bind="share < 1 ? { value: share } : {}"></progress>
      </div>
      <p v-else-if="hint" class="soft small">{{ hint }}</p>
      <p v-if="error" class="note bad small" role="alert">{{ error }}</p>
    </div>`,
  setup(props) {
    const { send, busy, share, error } = useSender(props);

    /** @param {FileList} files */
    function take(files) {
      if (files.length > 1 && !props.multiple) error.value = `These are ${files.length} files. Choose one.`;
      else if (files.length) send([...files]);
    }
    return { chooser: ref(), over: ref(false), take, busy, share, error };
  },
});
