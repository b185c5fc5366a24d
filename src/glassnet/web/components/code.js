/** Python code from the feed, in colour. */

import { computed, defineComponent, ref } from "vue";
import { useFeed } from "/static/js/live.js";

const KEYWORDS = "import|from|as|def|class|return|for|in|if|elif|else|or|is|not|break";
const PIECES = new RegExp(
  `(?<text>"""[^]*?"""|"(?:\\\\.|[^"\\\\])*"|'(?:\\\\.|[^'\\\\])*')|(?<remark>#.*)|\\b(?<keyword>${KEYWORDS})\\b|\\w+|[^\\w"'#]+|.`,
  "g",
);

export default defineComponent({
  props: { pytorch: Boolean },
  template: `
    <pre class="code" tabindex="0" role="group" :aria-label="pytorch ? 'PyTorch code' : 'NumPy code'"
      ><code><span v-for="piece in pieces" :class="piece.kind">{{ piece.text }}</span></code></pre>`,
  setup(props) {
    const code = ref("# Writing the code…");
    useFeed(
      () => ({ feed: "code", pytorch: props.pytorch }),
      (text) => (code.value = text),
    );

    const pieces = computed(() =>
      Array.from(code.value.matchAll(PIECES), ({ 0: text, groups = {} }) => ({
        text,
        kind: Object.keys(groups).find((kind) => groups[kind]),
      })),
    );

    /** By way of the copy command, since navigator.clipboard does not exist on plain HTTP. @param {string} text */
    function copy(text) {
      const supply = (/** @type {ClipboardEvent} */ event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", supply);
      const copied = document.execCommand("copy");
      document.removeEventListener("copy", supply);
      /** @type {any} */ (window).glassnet.toast(
        copied ? "Copied the whole script." : "The browser refused to copy. Use Download.",
        copied ? "good" : "bad",
      );
    }
    return { pieces, copy };
  },
});
