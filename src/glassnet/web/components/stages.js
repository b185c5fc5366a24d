/** A photo or a drawing at each stage of its preparation, in true greys. */

import { defineComponent, shallowRef } from "vue";
import { useFeed } from "/static/js/live.js";

/** @param {HTMLCanvasElement | null} canvas @param {{ greys: Uint8Array, columns: number }} stage */
function paint(canvas, { greys, columns }) {
  if (!canvas) return;
  const image = new ImageData(columns, greys.length / columns);
  for (const [pixel, grey] of greys.entries()) image.data.set([grey, grey, grey, 255], 4 * pixel);
  Object.assign(canvas, { width: image.width, height: image.height }).getContext("2d")?.putImageData(image, 0, 0);
}

export default defineComponent({
  template: `
    <div class="stages" v-if="stages.length" role="group" aria-label="Preparation stages">
      <figure v-for="stage in stages">
        <canvas :ref="(canvas) => paint(canvas, stage)" role="img" :aria-label="stage.title"></canvas>
        <figcaption class="soft" aria-hidden="true">{{ stage.title }}</figcaption>
      </figure>
    </div>`,
  setup() {
    const stages = shallowRef([]);
    useFeed(
      () => ({ feed: "stages" }),
      (data) => (stages.value = data.stages),
    );
    return { stages, paint };
  },
});
