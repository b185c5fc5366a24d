/** The loss and accuracy of each part of the data, as they stand. */

import { defineComponent, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";
import { brief } from "/static/js/palette.js";

export default defineComponent({
  template: `
    <table class="grid-table scores" v-if="scores" aria-label="Scores">
      <thead><tr><td></td><th>Loss</th><th>{{ scores.measure }}</th></tr></thead>
      <tbody>
        <tr v-for="row in scores.rows"><th scope="row">{{ row.name }}</th><td>{{ brief(row.loss) }}</td><td>{{ row.score }}</td></tr>
      </tbody>
    </table>`,
  setup() {
    const scores = shallowRef();
    useFeed(
      () => ({ feed: "scores" }),
      (data) => (scores.value = data),
    );
    return { scores, brief };
  },
});
