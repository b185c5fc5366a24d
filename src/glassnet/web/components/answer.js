/** The model's live answer for the input that is being tried. */

import { defineComponent, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";
import { brief } from "/static/js/palette.js";
import Picture from "/static/js/picture.js";

/** Outputs that are no probabilities line up best with three decimals. @param {number} value */
const outputText = (value) => (Math.abs(value) < 10 ? value.toFixed(3) : brief(value, 3));

export default defineComponent({
  components: { Picture },
  props: { compact: Boolean },
  template: `
    <div class="answer" :class="{ compact }" v-if="answer" role="group" aria-label="Prediction">
      <figure v-if="answer.picture">
        <Picture :levels="answer.picture" :columns="answer.columns" label="The prepared image" />
        <figcaption class="soft small">As the network sees it</figcaption>
      </figure>
      <p><b class="verdict">{{ answer.verdict }}</b> <span class="soft small">{{ answer.detail }}</span></p>
      <div v-if="!compact && answer.bars" class="bars small number">
        <div v-for="bar in answer.bars" class="bar">
          <span>{{ bar.name }}</span><i><i :style="{ width: 100 * bar.share + '%' }"></i></i>
          <span>{{ answer.probabilities ? (100 * bar.value).toFixed(1) + "%" : outputText(bar.value) }}</span>
        </div>
      </div>
      <p v-for="note in answer.notes" class="note warn small">{{ note }}</p>
    </div>`,
  setup() {
    const answer = shallowRef();
    useFeed(
      () => ({ feed: "answer" }),
      (data) => (answer.value = data),
    );
    return { answer, outputText };
  },
});
