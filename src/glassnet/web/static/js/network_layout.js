/** Where each neuron of the drawing sits, and what lies under a pointer. */

import { palette } from "./palette.js";

/**
 * @typedef {object} Column as the feed "shape" describes it
 * @property {number} count how many squares are drawn
 * @property {number} neurons how many there are
 * @property {string} title
 * @property {string} caption
 * @property {string} activation
 * @property {boolean} folded drawn as a block of tiles
 * @property {number | null} across tiles per row, where the data says
 * @property {string[] | null} names
 * @property {number[] | null} used which squares the network listens to, where features can be switched off
 *
 * @typedef {{x: number, y: number, size: number}} Square
 * @typedef {{x: number, y: number, width: number, height: number, squares: Square[]}} Block
 * @typedef {{weights: ArrayLike<number>, from?: ArrayLike<number>, to?: ArrayLike<number>, unit: number}} Wires
 */

export const NAME_GAP = 7;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** Two touch targets side by side, as in lab.css. */
const stepperWidth = () => (matchMedia("(pointer: coarse)").matches ? 88 : 0);

/** A long name loses its middle, since names often differ only at one end. @param {string} name */
const shortened = (name) => (name.length > 18 ? `${name.slice(0, 7)}…${name.slice(-9)}` : name);

/** The lines of text beside a neuron. @param {string} name @param {string} value */
export const linesBeside = (name = "", value = "") =>
  (name.length <= 2 && name && value ? [`${name}: ${value}`] : [shortened(name), value]).filter(Boolean);

/** The room that a column's names need beside it. An output also has a value, and is bold when it wins.
 * @param {Column} column @param {boolean} isOutput */
function labelRoom({ names, folded }, isOutput) {
  ruler.font = (isOutput ? "bold " : "") + palette().font;
  const lines = folded ? [] : (names ?? [""]).flatMap((name) => linesBeside(name, isOutput ? "-0.00" : ""));
  return 4 + Math.max(0, ...lines.map((line) => NAME_GAP + ruler.measureText(line).width));
}

/** The room left and right of the neurons. The output's activation button needs some too. @param {Column[]} columns */
export const margins = (columns) => [
  labelRoom(columns[0], false),
  Math.max(labelRoom(columns[columns.length - 1], true), 52),
];

/** @param {Column} column @param {number} room @param {number} height @param {number} pitch @returns {Block} */
function block(column, room, height, pitch) {
  const { count, folded } = column;
  let across = column.across ?? 1;
  while (folded && !column.across && Math.ceil(count / across) * Math.min(34, room / across) > height) across++;
  const down = Math.ceil(count / across);
  const step = folded ? Math.min(34, room / across, height / down) : pitch;
  const size = folded ? step - (step > 18 ? 3 : step > 8 ? 1.5 : 0) : Math.min(50, step - 4, step * 0.88);
  const y = (height - down * step + step - size) / 2;
  const squares = Array.from({ length: count }, (_, i) => ({
    x: (i % across) * step,
    y: y + Math.floor(i / across) * step,
    size,
  }));
  return { x: 0, y, width: (across - 1) * step + size, height: (down - 1) * step + size, squares };
}

/** @param {Column[]} columns @param {number} width @param {number} height @returns {Block[]} */
export function layOut(columns, width, height) {
  const [left, right] = margins(columns);
  const free = width - left - right;
  const pitch = Math.min(64, height / Math.max(1, ...columns.map((column) => (column.folded ? 0 : column.count))));
  const blocks = columns.map((column) =>
    block(column, Math.min(170, (0.72 * free) / columns.length), height - 4, pitch),
  );
  const spare = free - blocks.reduce((sum, { width }) => sum + width, 0);
  // Where room is short, the hidden layers stay a stepper's width apart, and the first and last gaps give way.
  const hidden = blocks.slice(1, -1);
  const inner = Math.max(spare / (columns.length - 1), ...hidden.map(({ width }) => stepperWidth() - width));
  const outer = hidden.length ? (spare - inner * (hidden.length - 1)) / 2 : spare;
  let x = left;
  for (const [at, placed] of blocks.entries()) {
    placed.x = x;
    placed.y += 2;
    for (const square of placed.squares) Object.assign(square, { x: square.x + x, y: square.y + 2 });
    x += placed.width + (at && at < hidden.length ? inner : outer);
  }
  return blocks;
}

/** The two ends of a wire into `layer`. @param {Column[]} columns @param {Block[]} blocks
 * @param {number} layer @param {number} from @param {number} to */
export function wireEnds(columns, blocks, layer, from, to) {
  const [before, after] = [blocks[layer], blocks[layer + 1]];
  const start = before?.squares[columns[layer].used?.[from] ?? from];
  const end = after?.squares[to];
  return start && end && [before.x + before.width, start.y + start.size / 2, after.x, end.y + end.size / 2];
}

/** Each drawn wire of a layer as [from, to, weight]. A wide layer sends only its strongest.
 * @param {Wires} wires @param {number} neurons */
export const listWires = ({ weights, from, to }, neurons) =>
  Array.from(weights, (weight, i) => [from ? from[i] : Math.floor(i / neurons), to ? to[i] : i % neurons, weight]);

/** The wire nearest to a point, as [layer, from, to].
 * @param {Column[]} columns @param {Block[]} blocks @param {Wires[]} layers @param {number} x @param {number} y */
export function wireAt(columns, blocks, layers, x, y, reach = 7) {
  const layer = blocks.findLastIndex((placed) => placed.x + placed.width < x);
  if (!layers[layer] || x > blocks[layer + 1].x) return null;
  let nearest = null;
  for (const [from, to] of listWires(layers[layer], columns[layer + 1].count)) {
    const [x0, y0, x1, y1] = wireEnds(columns, blocks, layer, from, to);
    const along = (x - x0) / (x1 - x0);
    const distance = Math.abs(y0 + (y1 - y0) * along * along * (3 - 2 * along) - y);
    if (distance < reach) [reach, nearest] = [distance, [layer, from, to]];
  }
  return nearest;
}

/** The position of the square nearest to a point. @param {Block} placed @param {number} x @param {number} y */
export function squareAt({ squares }, x, y) {
  const distances = squares.map((square) => Math.hypot(square.x + square.size / 2 - x, square.y + square.size / 2 - y));
  return distances.indexOf(Math.min(...distances));
}
