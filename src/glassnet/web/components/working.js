/** A sheet of working. All its MathML is made by the server from Glassnet's own formulas; names stay text. */

import { defineComponent, ref, watch } from "vue";

export default defineComponent({
  props: { sheet: Object, verdict: String },
  emits: ["light", "unfold", "answer", "reveal"],
  template: `
    <p v-if="!sheet" class="empty" role="status">Working it out…</p>
    <div v-else class="working stack">
      <p class="soft">{{ sheet.explanation }}</p>
      <div v-if="sheet.rules.length" class="rules"><span v-for="rule in sheet.rules" v-html="rule"></span></div>
      <ol v-if="sheet.lines.length" class="lines" tabindex="0" aria-label="Working">
        <li v-for="(line, row) in sheet.lines" :key="row" :class="{ named: line.label }">
          <span class="soft small name">{{ line.label }}</span>
          <span class="symbol" v-html="line.symbol"></span>
          <div class="pieces">
            <span v-for="(piece, at) in line.pieces" class="jointed">
              <span class="joint">{{ at ? piece.joint : "=" }}</span>
              <component :is="acts(piece) ? 'button' : 'span'" class="piece" :class="{ fold: piece.fold }"
                :aria-pressed="acts(piece) && !piece.fold ? isChosen(row, at) : undefined" :aria-description="piece.meaning || undefined"
                :data-help="piece.fold ? 'The smaller terms, added up. Select to write out more of them, or fewer.' : undefined"
                @click="acts(piece) && select(piece, row, at)">
                <span v-if="piece.symbol" class="letters" v-html="piece.symbol"></span><span v-html="piece.html"></span>
              </component>
            </span>
            <span v-if="line.value" class="jointed"><span class="joint">=</span><b class="piece value" v-html="line.value"></b></span>
            <form v-else class="line blank" @submit.prevent="$emit('answer', typed)">
              =<input ref="field" v-model="typed" class="entry" aria-label="Your answer" autocomplete="off" :aria-invalid="Boolean(verdict)" />
              <button class="btn primary" data-help="Three significant digits are enough.">Check</button>
              <button class="btn quiet" type="button" data-help="Fill in this value and go on." @click="$emit('reveal')">Show me</button>
            </form>
          </div>
          <p v-if="chosen?.row === row" class="note small meaning" role="status">{{ chosen.meaning }}.</p>
          <p v-if="!line.value && verdict" class="note warn small meaning" role="alert">{{ verdict }}</p>
        </li>
      </ol>
      <p v-if="sheet.note" class="note" role="status">{{ sheet.note }}</p>
    </div>`,
  setup(props, { emit }) {
    const chosen = ref();
    const typed = ref("");
    const field = ref();
    const isChosen = (/** @type {number} */ row, /** @type {number} */ at) =>
      chosen.value?.row === row && chosen.value.at === at;

    // The page sends equal sheets again with any other change of props, and those must disturb nothing.
    watch(
      () => JSON.stringify(props.sheet),
      () => {
        if (chosen.value) emit("light", []);
        if (typed.value) requestAnimationFrame(() => field.value?.[0]?.focus());
        chosen.value = undefined;
        typed.value = "";
      },
    );

    return {
      chosen,
      typed,
      field,
      isChosen,
      acts: (/** @type {any} */ piece) => Boolean(piece.fold || piece.meaning),
      /** @param {any} piece @param {number} row @param {number} at */
      select(piece, row, at) {
        if (piece.fold) return emit("unfold", row);
        chosen.value = isChosen(row, at) ? undefined : { ...piece, row, at };
        emit("light", chosen.value?.wires ?? []);
      },
    };
  },
});
