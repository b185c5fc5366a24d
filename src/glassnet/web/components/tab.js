/** Ties a browser tab to its run: remembers which one it is, keeps the address current, and hears shortcuts. */

import { defineComponent, onMounted, watch } from "vue";
import { connect } from "/static/js/live.js";

export default defineComponent({
  props: { bench: String, fragment: String, remembered: Boolean },
  emits: ["arrive", "address", "undo", "redo"],
  template: `<span hidden></span>`,
  setup(props, { emit }) {
    watch(
      () => props.bench,
      (bench) => bench && connect(bench),
      { immediate: true },
    );
    if (!props.remembered) return;

    onMounted(() => {
      // A duplicated tab inherits this storage while the original is still open.
      const duplicate = sessionStorage.getItem("open") === "yes";
      const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
      const fragment = location.hash.slice(1);
      const known = visit?.type === "reload" || fragment === sessionStorage.getItem("fragment");
      const bench = sessionStorage.getItem("bench");
      sessionStorage.setItem("open", "yes");
      emit("arrive", { bench, duplicate, fragment, known: known && Boolean(bench) });
    });
    addEventListener("pagehide", () => sessionStorage.removeItem("open"));

    function remember() {
      if (!props.bench) return;
      history.replaceState(null, "", `/#${props.fragment}`);
      sessionStorage.setItem("bench", props.bench);
      sessionStorage.setItem("fragment", location.hash.slice(1));
    }
    watch(() => [props.bench, props.fragment].join(), remember);
    addEventListener("hashchange", () => {
      if (location.hash) emit("address", location.hash.slice(1));
      remember();
    });

    const typing = (/** @type {Event} */ event) =>
      event.target instanceof Element && event.target.closest(".entry:not(select), dialog");
    addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!typing(event) && /^\S*#\S+=\S+$/.test(text.trim())) emit("address", text);
    });
    addEventListener("keydown", (event) => {
      const key = event.key?.toLowerCase();
      if (typing(event) || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      event.preventDefault();
      emit(key === "y" || event.shiftKey ? "redo" : "undo");
    });
  },
});
