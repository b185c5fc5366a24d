/** A large text field whose content goes to the server as a file. The text stays, whatever the server says. */

import { defineComponent, onBeforeUnmount, ref } from "vue";
import { senderProps, useSender } from "/static/js/sending.js";

const CHECKED_AS_TYPED = 300_000; // characters

export default defineComponent({
  props: { ...senderProps, label: String, start: String, placeholder: String, checking: Boolean },
  template: `
    <div class="stack typing">
      <textarea ref="field" class="entry" wrap="off" spellcheck="false" autocapitalize="off" autofocus :aria-label="label"
        :placeholder="placeholder" :aria-invalid="Boolean(error)" v-model="typed" @input="checkSoon" @keyup="locate" @click="locate"></textarea>
      <p v-if="error" class="note bad" role="alert">{{ error }}</p>
      <p class="soft small number">{{ busy || place }}&nbsp;</p>
    </div>`,
  setup(props) {
    const { send, busy, error } = useSender(props);
    const field = ref();
    const typed = ref(props.start ?? "");
    const place = ref("");
    let accepted = props.start;
    let latest = Promise.resolve(true);
    let waiting = 0;

    /** Resolves to whether the server took the text as it now stands. */
    function submit() {
      clearTimeout(waiting);
      latest = latest.then(async () => {
        const text = typed.value;
        if (text === accepted && !error.value) return true;
        const taken = await send([new File([text], props.label ?? "text")]);
        if (taken) accepted = text;
        return taken;
      });
      return latest;
    }

    function checkSoon() {
      clearTimeout(waiting);
      if (props.checking && typed.value.length < CHECKED_AS_TYPED) waiting = window.setTimeout(submit, 900);
    }

    function locate() {
      const lines = typed.value.slice(0, field.value.selectionStart).split("\n");
      place.value = `Line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    }

    onBeforeUnmount(() => clearTimeout(waiting));
    return { field, typed, place, busy, error, submit, checkSoon, locate };
  },
});
