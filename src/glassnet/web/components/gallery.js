/** Misread pictures, each with what it is and what it was taken for. */

import { defineComponent } from "vue";
import Picture from "/static/js/picture.js";

export default defineComponent({
  components: { Picture },
  props: { items: Array, selected: Number },
  emits: ["choose"],
  template: `
    <div class="gallery" role="group" aria-label="Most confident mistakes">
      <button v-for="item in items" :key="item.id" :aria-pressed="item.id === selected" @click="$emit('choose', item.id)">
        <Picture v-bind="item.picture" label="Picture" />
        <span class="small"><b>{{ item.actual }}</b> read as <b>{{ item.predicted }}</b></span>
        <span class="soft small">{{ item.confidence }}</span>
      </button>
    </div>`,
});
