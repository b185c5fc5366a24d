/** A table whose rows each have a chart's colour, a button and perhaps a checkbox. listing.py describes a row. */

import { defineComponent } from "vue";
import { colourOf } from "/static/js/palette.js";

export default defineComponent({
  props: { label: String, header: Array, hints: Object, rows: Array, action: String, actionHelp: String },
  emits: ["act", "pick"],
  template: `
    <div class="listing" tabindex="0" role="group" :aria-label="label">
      <table class="grid-table">
        <thead>
          <tr><th v-for="heading in header" :data-help="hints?.[heading]">{{ heading }}</th><td></td></tr>
        </thead>
        <tbody>
          <tr v-for="row in rows" :key="row.key">
            <th scope="row">
              <component :is="'picked' in row ? 'label' : 'span'">
                <input v-if="'picked' in row" type="checkbox" :checked="row.picked" :aria-label="'Plot ' + row.name"
                  @change="$emit('pick', row.key, $event.target.checked)" />
                <i :style="line(row)"></i>{{ row.cells[0] }}
              </component>
            </th>
            <td v-for="cell in row.cells.slice(1)">{{ cell }}</td>
            <td>
              <button v-if="!row.fixed" type="button" class="btn chip" :aria-label="action + ' ' + row.name"
                :data-help="actionHelp" @click="$emit('act', row.key)">{{ action }}</button>
            </td>
          </tr>
        </tbody>
      </table>
    </div>`,
  setup() {
    /** @param {{colour: string | number | null, dashed?: boolean}} row */
    const line = ({ colour, dashed }) => ({
      borderColor: colour === null ? "transparent" : typeof colour === "number" ? colourOf(colour) : `var(--${colour})`,
      borderTopStyle: dashed ? "dashed" : "solid",
    });
    return { line };
  },
});
