/** The network drawing, with its controls on the things that they change. */

import { computed, defineComponent, nextTick, onUnmounted, ref, shallowRef, watch } from "vue";
import Inspector from "/static/js/inspector.js";
import LayerHeads from "/static/js/layer_heads.js";
import { useFeed } from "/static/js/live.js";
import { drawNetwork } from "/static/js/network_drawing.js";
import { layOut, listWires, margins, squareAt, wireAt } from "/static/js/network_layout.js";
import { brief } from "/static/js/palette.js";
import { pointedNeuron } from "/static/js/pointing.js";
import { arrowOf, clamp, placeOf, useLook, useSurface } from "/static/js/surface.js";

/** @typedef {import("/static/js/network_drawing.js").Scene} Scene */

const template = `
  <div class="network">
    <div class="scroll-x"><div class="network-body" :style="sizing">
      <LayerHeads :columns="columns" :blocks="blocks" :resizable="allows('neurons')" :editable="allows('activation')"
        @neurons="(layer, step) => $emit('neurons', layer, step)" @layer="(layer) => $emit('layer', layer)" />
      <div ref="stage" class="surface" role="group" aria-label="Neurons. Arrow keys move, Enter opens or switches."
        @pointermove="hover" @pointerleave="leave" @click="click" @keydown="move" :class="{ pointing: hoveredWire }">
        <canvas ref="canvas" role="img" :aria-label="description" data-picture="network"></canvas>
        <button v-for="target in targets" :key="target.key" class="neuron" :style="target.style" :data-key="target.key"
          :aria-label="titleOf(target.at, target.index ?? current[1] * (current[0] === target.at))" :aria-pressed="target.on"
          :tabindex="target.key === keyOf(current) ? 0 : -1" @focus="enter(target)" @blur="leave"></button>
        <p v-if="tip" class="wire-tip small number" :style="tipPlace">{{ tip }}</p>
      </div>
    </div></div>
    <Inspector v-if="opened" :class="{ left: roomierLeft }"
      :layer="opened[0] - 1" :neuron="opened[1]" :from="opened[2]" :count="columns[opened[0]].count"
      :heading="titleOf(opened[0], opened[1])" @close="close" @move="moveOpened" @select="select"
      :with-maths="allows('maths')" @chain="(from) => $emit('chain', opened[0] - 1, from, opened[1])"
      @weight="edit" />
  </div>`;

export default defineComponent({
  components: { Inspector, LayerHeads },
  props: {
    locked: { type: Array, default: () => [] },
    lit: { type: /** @type {import("vue").PropType<number[][]>} */ (Array), default: () => [] },
  },
  emits: ["neurons", "layer", "feature", "weight", "select", "wire", "chain"],
  template,
  setup(props, { emit }) {
    /** @type {import("vue").ShallowRef<Scene["columns"]>} */
    const columns = shallowRef([]);
    /** @type {Pick<Scene, "wires" | "pictures" | "lights">} */
    const live = { wires: [], pictures: [], lights: null };
    const stage = ref();
    const room = shallowRef([0, 0]);
    const current = shallowRef([0, 0]); // [column, square]: where the keyboard is
    const pointed = shallowRef(); // [column, square]
    const opened = shallowRef(); // [column, square, the incoming wire to start on]
    const selectedWire = shallowRef(); // [layer, from, to]
    const hoveredWire = shallowRef();
    const tipPlace = shallowRef();
    const tip = ref("");
    const editing = ref(false);
    const allows = (/** @type {string} */ control) => !props.locked.includes(control);
    const exists = (/** @type {number[] | null} */ place) => place && columns.value[place[0]]?.count > place[1];
    const blocks = computed(() =>
      columns.value.length && room.value[0] ? layOut(columns.value, room.value[0], room.value[1]) : [],
    );

    const { canvas, redraw } = useSurface((pen) => {
      if (!blocks.value.length) return;
      const litWires = [...props.lit, hoveredWire.value ?? selectedWire.value].filter(Boolean);
      drawNetwork(pen, {
        ...live,
        columns: columns.value,
        blocks: blocks.value,
        litWires,
        cursor: pointed.value ?? opened.value,
      });
      tip.value = hoveredWire.value ? `Weight ${brief(weightOf(hoveredWire.value))}. Click to edit.` : "";
    });
    useLook(stage, () => (room.value = [stage.value?.clientWidth ?? 0, stage.value?.clientHeight ?? 0]));
    watch([blocks, pointed, opened, selectedWire, hoveredWire, () => props.lit], redraw);

    useFeed(
      () => ({ feed: "shape" }),
      (shape) => {
        columns.value = shape.columns;
        if (!exists(current.value)) current.value = [0, 0];
        if (!exists(opened.value)) opened.value = selectedWire.value = null;
      },
    );
    for (const feed of /** @type {const} */ (["wires", "pictures", "lights"])) {
      useFeed(
        () => ({ feed }),
        (data) => {
          live[feed] = data;
          redraw();
        },
      );
    }

    /** @param {number[]} wire */
    const weightOf = ([layer, from, to]) =>
      live.wires[layer] &&
      listWires(live.wires[layer], columns.value[layer + 1].count).find((w) => w[0] === from && w[1] === to)?.[2];

    /** @param {number} at @param {number} index */
    function titleOf(at, index) {
      const { title, names, count } = columns.value[at];
      return names?.[index]
        ? `${title} ${names[index]}`
        : count > 1
          ? `${title}${at ? ", neuron" : ""} ${index + 1}`
          : title;
    }

    /** @param {number[]} place */
    const keyOf = ([at, index]) => (columns.value[at]?.folded ? `${at}` : `${at}-${index}`);

    /** One button over each neuron, or over a whole folded layer. */
    const targets = computed(() =>
      blocks.value.flatMap((block, at) => {
        const { folded, used } = columns.value[at];
        const boxes = folded ? [block] : block.squares.map(({ x, y, size }) => ({ x, y, width: size, height: size }));
        return boxes.map(({ x, y, width, height }, index) => ({
          at,
          index: folded ? null : index,
          key: keyOf([at, index]),
          on: used?.includes(index),
          style: { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` },
        }));
      }),
    );

    // An opened neuron stays on the map, until a weight is clicked or edited: then it is the result that matters.
    watch([pointed, opened, columns, editing], () => {
      const place = pointed.value ?? (editing.value ? null : opened.value);
      pointedNeuron.value = exists(place)
        ? { neuron: [place[0] - 1, place[1]], title: titleOf(place[0], place[1]) }
        : null;
    });
    onUnmounted(() => (pointedNeuron.value = null));

    /** The neuron under a pointer or behind a key press. @param {MouseEvent} event */
    function neuronOf(event) {
      const key = /** @type {HTMLElement} */ (event.target).dataset.key;
      if (!key) return null;
      const [at, index] = key.split("-").map(Number);
      const [x, y] = placeOf(event);
      return [
        at,
        index ?? (event.type === "click" && !event.detail ? current.value[1] : squareAt(blocks.value[at], x, y)),
      ];
    }

    /** @param {MouseEvent} event */
    function wireOf(event) {
      const [x, y] = placeOf(event);
      tipPlace.value = { left: `${clamp(x - 80, 0, room.value[0] - 190)}px`, top: `${y > 40 ? y - 36 : y + 16}px` };
      return allows("weights") ? wireAt(columns.value, blocks.value, live.wires, x, y) : null;
    }

    /** @param {PointerEvent} event */
    function hover(event) {
      const neuron = neuronOf(event);
      if (String(neuron) !== String(pointed.value)) pointed.value = neuron;
      hoveredWire.value = neuron ? null : wireOf(event);
    }

    /** @param {MouseEvent} event */
    function click(event) {
      const neuron = neuronOf(event);
      const wire = neuron ? null : wireOf(event);
      if (neuron) current.value = neuron;
      editing.value = Boolean(wire);
      if (neuron?.[0] === 0 && columns.value[0].used && allows("features")) emit("feature", neuron[1]);
      if (wire) emit("wire", ...wire.slice(0, 3));
      if (wire) opened.value = [wire[0] + 1, wire[2], wire[1]];
      else opened.value = neuron?.[0] && allows("weights") ? [...neuron, 0] : null;
      if (!opened.value) selectedWire.value = null;
    }

    const focusCurrent = () =>
      nextTick().then(() => stage.value.querySelector(`[data-key="${keyOf(current.value)}"]`)?.focus());

    /** @param {KeyboardEvent} event */
    function move(event) {
      const step = arrowOf(event);
      if (!step) return;
      const at = clamp(current.value[0] + step[0], 0, columns.value.length - 1);
      pointed.value = current.value = [at, clamp(current.value[1] + step[1], 0, columns.value[at].count - 1)];
      focusCurrent();
    }

    return {
      columns,
      blocks,
      targets,
      stage,
      canvas,
      current,
      opened,
      hoveredWire,
      tip,
      tipPlace,
      allows,
      titleOf,
      keyOf,
      hover,
      click,
      move,
      description: computed(
        () => `A network of ${columns.value.map((column) => column.used?.length ?? column.count).join(", ")} neurons`,
      ),
      /** The inspector takes the side where it hides less of the opened neuron and its wires. */
      roomierLeft: computed(() => {
        const [before, block] = blocks.value.slice(opened.value[0] - 1);
        const { clientWidth, scrollLeft } = stage.value.closest(".scroll-x");
        return (before.x + before.width + block.x + block.width) / 2 - scrollLeft > clientWidth / 2;
      }),
      sizing: computed(() => ({
        "--columns": columns.value.length,
        "--rows": Math.max(4, ...columns.value.map((column) => (column.folded ? 6 : column.count))),
        "--labels": `${columns.value.length && margins(columns.value).reduce((left, right) => left + right)}px`,
      })),
      /** @param {{at: number, index: number | null}} target */
      enter({ at, index }) {
        pointed.value = current.value = [at, index ?? (current.value[0] === at ? current.value[1] : 0)];
      },
      leave() {
        pointed.value = hoveredWire.value = null;
      },
      /** @param {number} from */
      select(from) {
        selectedWire.value = from < 0 ? null : [opened.value[0] - 1, from, opened.value[1]];
        emit("select", opened.value[0] - 1, from, opened.value[1]);
      },
      /** @param {number} from @param {number} value */
      edit(from, value) {
        editing.value = true;
        pointed.value = null;
        emit("weight", opened.value[0] - 1, from, opened.value[1], value);
      },
      /** @param {number} step */
      moveOpened(step) {
        const [at, index, from] = opened.value;
        const { count } = columns.value[at];
        opened.value = [at, (index + step + count) % count, from];
        selectedWire.value = null;
      },
      close() {
        current.value = opened.value.slice(0, 2);
        opened.value = selectedWire.value = null;
        focusCurrent();
      },
    };
  },
});
