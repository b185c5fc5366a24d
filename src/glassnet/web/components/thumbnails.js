/** Datasets to choose from, each as a small picture of its points. */

import { defineComponent, toRaw } from "vue";
import { colourOf, levelColour } from "/static/js/palette.js";
import { useSurface } from "/static/js/surface.js";

const Dots = defineComponent({
  props: { dots: { type: Object, required: true } },
  template: `<span class="surface" :class="{ unpictured: !dots.places.length }"><canvas ref="canvas" aria-hidden="true"></canvas></span>`,
  setup(props) {
    return useSurface((pen, width, height) => {
      const { places, classes, levels, size } = toRaw(props.dots);
      for (let i = 0; i < places.length / 2; i++) {
        pen.fillStyle = classes ? colourOf(classes[i]) : levelColour(levels[i]);
        const side = size * width;
        pen.fillRect(
          (places[2 * i] / 100) * width - side / 2,
          (1 - places[2 * i + 1] / 100) * height - side / 2,
          side,
          side,
        );
      }
    });
  },
});

export default defineComponent({
  components: { Dots },
  props: { sets: Array, chosen: String, titled: Boolean },
  emits: ["choose"],
  template: `
    <div class="thumbnails" :class="{ titled }">
      <button v-for="set in sets" :key="set.name" :aria-label="set.title" :aria-pressed="set.name === chosen"
        :data-help="set.title + '. ' + set.summary" @click="$emit('choose', set.name)">
        <Dots :dots="set.dots" /><span v-if="titled" class="small">{{ set.title }}</span>
        <span v-if="set.detail" class="soft small">{{ set.detail }}</span>
      </button>
    </div>`,
});
