/** A step's goal beside the Lab's present state. The server does the checking. */

import { defineComponent, onMounted, shallowRef, watch } from "vue";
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

/** On a phone, the data and the network are behind a tab. @param {string} part */
function bringIntoView(part, focus = false) {
  for (const tab of document.querySelectorAll(".tab-list .phone-only")) {
    if (tab instanceof HTMLElement && tab.checkVisibility() && tab.textContent?.toLowerCase() === part) tab.click();
  }
  setTimeout(() => {
    const target = document.querySelector(PARTS[part]);
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
    const sheet = matchMedia("(max-width: 1100px)").matches;
    target?.scrollIntoView({ block: sheet ? "start" : "nearest", behavior });
    const first = [...(target?.querySelectorAll("button, input, select") ?? [])].find((control) =>
      control.checkVisibility(),
    );
    if (focus && first instanceof HTMLElement) first.focus({ preventScroll: true });
  }, 400);
}

export default defineComponent({
  props: { ask: Object, look: String },
  emits: ["reached"],
  template: `
    <table class="goal" aria-label="Goal">
      <thead><tr>
        <td><button type="button" class="btn quiet chip" data-help="Go to the part of the Lab that this task is about."
          @click="bringIntoView(look, true)">Take me there</button></td>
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
    watch(met, () => props.look === "tabs" && bringIntoView("comparison"), { once: true });
    onMounted(() => props.look && bringIntoView(props.look));
    return { rows, bringIntoView };
  },
});
