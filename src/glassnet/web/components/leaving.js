/** Asks before the page is left with unsaved work, and leaves without asking once there is a `destination`. */

import { defineComponent, onUnmounted, watch } from "vue";

export default defineComponent({
  props: { unsaved: Boolean, destination: String },
  template: `<span hidden></span>`,
  setup(props) {
    let typed = false; // the server may not have heard of it yet
    const gone = new AbortController();
    const { signal } = gone;
    addEventListener("input", ({ target }) => (typed ||= target instanceof Element && !target.closest(".pager")), {
      signal,
    });
    addEventListener(
      "beforeunload",
      (event) => (typed || props.unsaved) && !props.destination && event.preventDefault(),
      { signal },
    );
    onUnmounted(() => gone.abort());
    watch(
      () => props.destination,
      (address) => address && location.assign(address),
    );
  },
});
