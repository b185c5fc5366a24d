/** A labelled input of any kind. What is being typed is never overwritten, and an error shows in place. */

import { computed, defineComponent, ref, useId, watch } from "vue";

export default defineComponent({
  props: {
    kind: { type: String, required: true },
    label: String,
    value: { type: [String, Number, Boolean], default: "" },
    /** [value, text, group] for a select, [value, text] for the stops of a range, values to suggest otherwise */
    options: { type: /** @type {import("vue").PropType<any[]>} */ (Array), default: () => [] },
    help: String,
    formula: String,
    error: String,
    placeholder: String,
    step: Number,
    autocomplete: { type: String, default: "off" },
    unlabelled: Boolean,
    eager: Boolean,
  },
  emits: ["commit"],
  template: `
    <div class="control" :class="kind" :data-help="help" :data-formula="formula">
      <label v-if="kind === 'checkbox'">
        <input type="checkbox" v-model="typed" v-bind="described" @change="commit" />{{ label }}
      </label>
      <template v-else>
        <label :for="id" :class="{ unseen: unlabelled }">{{ label }}</label>
        <span v-if="kind === 'range'" class="reading" aria-hidden="true">{{ options[+typed]?.[1] }}</span>
        <select v-if="kind === 'select'" :id="id" class="entry" v-model="typed" v-bind="described" @change="commit">
          <template v-for="[group, members] in groups">
            <optgroup v-if="group" :label="group"><option v-for="o in members" :value="o[0]">{{ o[1] }}</option></optgroup>
            <option v-else v-for="o in members" :value="o[0]">{{ o[1] }}</option>
          </template>
        </select>
        <input v-else-if="kind === 'range'" :id="id" type="range" :max="options.length - 1" v-model.number="typed"
          v-bind="described" :aria-valuetext="options[+typed]?.[1]" @input="commit" @change="commit" />
        <component v-else :is="kind === 'textarea' ? 'textarea' : 'input'" :id="id" class="entry" :value="typed"
          :type="kind === 'password' || step ? kind : undefined" :step="step"
          :placeholder="placeholder" :autocomplete="autocomplete" :spellcheck="kind === 'textarea'" v-bind="described"
          @input="type" @change="commit" />
        <select v-if="kind === 'number' && options.length" class="entry usual" aria-label="Usual values" :value="typed" @change="pick">
          <option v-for="option in options">{{ option }}</option>
        </select>
      </template>
      <p v-if="error" :id="id + '-error'" class="error" role="alert">{{ error }}</p>
    </div>`,
  setup(props, { emit }) {
    const id = useId();
    const typed = ref(props.value);
    let touchedAt = -Infinity;
    let unsent = false;
    let catchingUp = 0;

    /** Show the server's value, but not over text that is unsent or refused, nor over a slider in motion. */
    function catchUp() {
      clearTimeout(catchingUp);
      if (unsent || (props.error && !["select", "checkbox", "range"].includes(props.kind))) return;
      const wait = touchedAt + 500 - performance.now();
      if (wait > 0) catchingUp = window.setTimeout(catchUp, wait);
      else if (!(props.eager && document.activeElement?.id === id)) typed.value = props.value;
    }
    watch(() => [props.value, props.error], catchUp);

    function commit() {
      unsent = false;
      touchedAt = performance.now();
      emit("commit", typed.value);
    }

    /** @param {Event} event */
    function type(event) {
      typed.value = /** @type {HTMLInputElement} */ (event.target).value;
      unsent = true;
      if (props.eager) commit();
    }

    /** @param {Event} event */
    function pick(event) {
      type(event);
      commit();
    }

    const groups = computed(() => Map.groupBy(props.options, (option) => option[2]));
    const described = computed(() => ({
      "aria-description": props.help,
      "aria-invalid": Boolean(props.error),
      "aria-errormessage": props.error ? `${id}-error` : undefined,
    }));
    return { id, typed, groups, described, commit, type, pick };
  },
});
