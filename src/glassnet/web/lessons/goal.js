/** A step's goal beside the Lab's present state. The server does the checking. */

import { defineComponent, onMounted, onUnmounted, shallowRef, watch } from "vue";
import { useFeed } from "/static/js/live.js";

/** @type {Record<string, string>} */
const PARTS = {
  data: ".part.data",
  network: ".part.net",
  result: ".part.result",
  tabs: ".tab-panel",
  line: ".dividing-line",
  rule: ".rule",
  comparison: ".runs-layout",
};

/** Press the tab of this name, if it is there and closed. @param {string | undefined} name */
function openTab(name) {
  const closed = [...document.querySelectorAll(".tab-bar button:not([aria-pressed=true])")];
  const tab = closed.find((tab) => tab.checkVisibility() && tab.textContent === name);
  if (tab instanceof HTMLElement) tab.click();
}

/**
 * A part's tab may still be opening, and its contents arriving. So it is scrolled to whenever the layout changes,
 * until the student does something. Returns a function that ends this sooner.
 * @param {string} part @param {boolean} focus whether its first control gets the focus
 */
function keepInView(part, focus) {
  const layout = new ResizeObserver(() => {
    const target = document.querySelector(PARTS[part]);
    if (!target?.checkVisibility()) return;
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
    const sheet = matchMedia("(max-width: 1100px)").matches;
    target.scrollIntoView({ block: sheet ? "start" : "nearest", behavior });
    const first = [...target.querySelectorAll("button, input, select")].find((control) => control.checkVisibility());
    if (focus && first instanceof HTMLElement && !target.matches(":focus-within")) first.focus({ preventScroll: true });
  });
  for (const box of document.querySelectorAll(".rail, .part, .tab-panel")) layout.observe(box);
  const listening = new AbortController();
  function stop() {
    layout.disconnect();
    listening.abort();
  }
  for (const event of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(event, stop, { capture: true, passive: true, signal: listening.signal });
  }
  return stop;
}

export default defineComponent({
  props: { ask: Object, look: { type: String, required: true }, tab: String },
  emits: ["reached"],
  template: `
    <table class="goal" aria-label="Goal">
      <thead><tr>
        <td><button type="button" class="btn quiet chip" data-help="Go to the part of the Lab that this task is about."
          @click="goThere(true)">Take me there</button></td>
        <th>Goal</th><th>Now</th></tr></thead>
      <tbody>
        <tr v-for="row in rows" :class="{ met: row.met }">
          <th scope="row">{{ row.label }}</th>
          <td>{{ row.wanted }}</td>
          <td><b :class="{ 'icon-check': row.met }">{{ row.now }}</b><span v-if="row.met" class="unseen">, met</span></td>
        </tr>
      </tbody>
    </table>`,
  setup(props, { emit }) {
    const rows = shallowRef([]);
    const met = shallowRef(false);
    useFeed(
      () => /** @type {any} */ (props.ask),
      (goal) => {
        rows.value = goal.rows;
        met.value = goal.met;
      },
    );
    watch(met, (isMet) => isMet && emit("reached"));

    let stop = () => {};
    /** @param {string} part */
    function show(part, focus = false) {
      stop();
      stop = keepInView(part, focus);
    }
    function goThere(focus = false) {
      openTab(props.tab);
      show(props.look, focus);
    }
    watch(met, () => props.look === "tabs" && props.tab === "Runs" && show("comparison"), { once: true });
    onMounted(goThere);
    onUnmounted(() => stop());
    return { rows, goThere };
  },
});
