/** A small grid of values from -1 to 1 on the diverging scale. */

import { defineComponent, ref, watch } from "vue";
import { levelBitmap } from "./bitmaps.js";
import { useLook } from "./surface.js";

export default defineComponent({
  props: {
    levels: { type: /** @type {import("vue").PropType<ArrayLike<number>>} */ (Object), required: true },
    columns: { type: Number, required: true },
    label: String,
  },
  template: `<canvas ref="canvas" class="picture" role="img" :aria-label="label"></canvas>`,
  setup(props) {
    const canvas = ref();
    function draw() {
      const bitmap = levelBitmap(props.levels, props.columns);
      if (!canvas.value) return;
      Object.assign(canvas.value, { width: bitmap.width, height: bitmap.height });
      canvas.value.getContext("2d").drawImage(bitmap, 0, 0);
    }
    watch(() => props.levels, draw);
    useLook(canvas, draw);
    return { canvas };
  },
});
