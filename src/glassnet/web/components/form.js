/** A real form: Enter submits it and password managers know it. It is sent to the page, or posted to `post`. */

import { defineComponent, onMounted, reactive, ref, useId, watch } from "vue";
import { changingAccount, leave } from "/static/js/reloading.js";

/** @typedef {{name: string, label: string, value?: string | boolean, type?: string, autocomplete?: string, hint?: string}} Field */

export default defineComponent({
  props: {
    fields: { type: /** @type {import("vue").PropType<Field[]>} */ (Array), required: true },
    /** [label, classes] of each button. Enter presses the first. */
    buttons: { type: Array, required: true },
    post: String,
    /** The page's reply to the last submission. */
    reply: Object,
  },
  emits: ["send"],
  template: `
    <form ref="form" class="stack" method="post" @submit.prevent="submit">
      <div v-for="field in fields" :key="field.name" class="control" :class="{ checkbox: field.type === 'checkbox' }">
        <label v-if="field.type === 'checkbox'"><input type="checkbox" v-model="values[field.name]" />{{ field.label }}</label>
        <label v-else :for="id + field.name">{{ field.label }}</label>
        <input v-if="field.type !== 'checkbox'" :id="id + field.name" class="entry" :name="field.name" :type="field.type ?? 'text'" required
          :autocomplete="field.autocomplete ?? 'off'" autocapitalize="none" spellcheck="false"
          :aria-describedby="field.hint && id + field.name + '-hint'" v-model="values[field.name]" />
        <p v-if="field.hint" :id="id + field.name + '-hint'" class="soft small">{{ field.hint }}</p>
      </div>
      <p v-if="error" class="note bad" role="alert">{{ error }}</p>
      <div class="line">
        <button v-for="[label, classes] in buttons" class="btn" :class="classes" :value="label" :aria-disabled="busy">{{ label }}</button>
        <slot />
      </div>
    </form>`,
  setup(props, { emit }) {
    const values = reactive(Object.fromEntries(props.fields.map((field) => [field.name, field.value ?? ""])));
    const form = ref();
    const error = ref("");
    const busy = ref(false);

    /** @param {string} refusal */
    function finish(refusal) {
      error.value = refusal;
      busy.value = false;
    }
    watch(
      () => props.reply?.number,
      () => finish(props.reply?.error),
    );

    /** @param {string} address */
    async function post(address) {
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
      try {
        const answer = await changingAccount(() => fetch(address, request));
        if (answer.ok || answer.status === 401) leave();
        else finish(answer.status === 413 ? await answer.text() : (await answer.json()).error);
      } catch {
        finish("The server did not answer. Check the connection and try again.");
      }
    }

    /** @param {SubmitEvent} event */
    function submit(event) {
      if (busy.value) return;
      busy.value = true;
      if (props.post) post(props.post);
      else emit("send", { button: /** @type {HTMLButtonElement} */ (event.submitter).value, values });
    }

    // A dialog takes the focus as it opens, which is after its content is mounted.
    onMounted(() =>
      queueMicrotask(() => {
        const first = form.value?.querySelector("input");
        first?.focus();
        first?.select();
      }),
    );
    return { id: useId(), form, values, error, busy, submit };
  },
});
