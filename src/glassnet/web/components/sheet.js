/** A page of items, to read, to choose from or to edit. What is being typed is never overwritten. */

import { defineComponent, reactive, watch } from "vue";
import Picture from "/static/js/picture.js";

export default defineComponent({
  components: { Picture },
  props: {
    label: String,
    columns: { type: Array, default: () => [] },
    rows: { type: Array, default: () => [] },
    selected: Number,
    selectable: Boolean,
    editable: Boolean,
    renamable: Boolean,
  },
  emits: ["choose", "edit", "rename", "remove", "add"],
  template: `
    <div class="scroll-x item-sheet" :class="{ selectable, editable }" tabindex="0" role="group" :aria-label="label">
      <table class="grid-table">
        <thead><tr>
          <th>Item</th>
          <th v-for="(column, at) in columns">
            <input v-if="renamable" class="entry" autocomplete="off" :aria-label="'Name of column ' + (at + 1)"
              :data-cell="['name', at]" :value="typed.get(String(['name', at])) ?? column.name"
              @input="typed.set(String(['name', at]), $event.target.value)" @change="$emit('rename', at, $event.target.value)"
              @blur="typed.delete(String(['name', at]))" />
            <template v-else>{{ column.name }}</template>
          </th>
          <td v-if="editable"></td>
        </tr></thead>
        <tbody>
          <tr v-for="row in rows" :key="row.id" :class="{ wrong: row.wrong, selected: row.id === selected }"
            @click="selectable && !editable && $emit('choose', row.id)">
            <th scope="row">
              <component :is="selectable ? 'button' : 'span'" class="item" :aria-label="selectable ? 'Item ' + row.name : null"
                :aria-pressed="selectable ? row.id === selected : null" @click="selectable && editable && $emit('choose', row.id)">
                <Picture v-if="row.picture" v-bind="row.picture" :label="'Picture of item ' + row.name" />{{ row.name }}
              </component>
            </th>
            <td v-for="(cell, at) in row.cells">
              <template v-if="!editable">{{ cell }}</template>
              <select v-else-if="columns[at].options" class="entry" :value="cell" :aria-label="nameOf(row, columns[at])"
                @change="$emit('edit', row.id, at, $event.target.value)">
                <option v-for="option in columns[at].options" :value="option">{{ option }}</option>
              </select>
              <input v-else class="entry" autocomplete="off" :aria-label="nameOf(row, columns[at])" :data-cell="[row.id, at]"
                :value="typed.get(String([row.id, at])) ?? cell" :aria-invalid="row.faults?.includes(at)"
                @input="typed.set(String([row.id, at]), $event.target.value)" @change="$emit('edit', row.id, at, $event.target.value)" />
            </td>
            <td v-if="editable">
              <button v-if="row.fresh" class="btn" data-help="Add this row to the items." @click="$emit('add')">Add</button>
              <button v-else class="btn quiet bare icon-delete" :aria-label="'Remove item ' + row.name" @click="$emit('remove', row.id)"></button>
            </td>
          </tr>
        </tbody>
      </table>
    </div>`,
  setup(props) {
    /** @type {Map<string, string>} what was typed into each cell since the server last spoke */
    const typed = reactive(new Map());
    watch(
      () => JSON.stringify(props.rows),
      () => {
        const focused = document.activeElement?.getAttribute("data-cell");
        for (const cell of [...typed.keys()]) if (cell !== focused) typed.delete(cell);
      },
    );
    /** @param {{ name: string }} row @param {{ name: string }} column */
    const nameOf = (row, column) => `Item ${row.name}, ${column.name}`;
    return { typed, nameOf };
  },
});
