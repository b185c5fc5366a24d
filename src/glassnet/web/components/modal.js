/** The browser's own modal dialog, which keeps focus inside and gives it back. */

import { defineComponent, onBeforeUnmount, onMounted, ref } from "vue";

export default defineComponent({
  props: { heading: String },
  emits: ["dismiss"],
  template: `
    <dialog ref="dialog" class="modal" :aria-label="heading" @close="$emit('dismiss')" @pointerdown.self="dialog.close()">
      <div class="stack">
        <div class="line">
          <h2 class="grow">{{ heading }}</h2>
          <button class="btn quiet bare icon-close" aria-label="Close" @click="dialog.close()"></button>
        </div>
        <slot />
      </div>
    </dialog>`,
  setup() {
    /** @type {import("vue").Ref<HTMLDialogElement | undefined>} */
    const dialog = ref();
    onMounted(() => dialog.value?.showModal());
    onBeforeUnmount(() => dialog.value?.close());
    return { dialog };
  },
});
