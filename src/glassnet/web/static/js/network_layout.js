/** Where each neuron of the drawing sits, and what lies under a pointer. */

import { clamp } from "./surface.js";

/**
 * @typedef {object} Column as the feed "shape" describes it
 * @property {number} count how many squares are drawn
 * @property {number} neurons how many there are
 * @property {string} title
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

export const MIN_PITCH = 62;

/** The room that a column's names need beside it. @param {Column} column */
export const labelRoom = (column) =>
  column.names && !column.folded ? clamp(14 + 6.5 * Math.max(...column.names.map((name) => name.length)), 30, 120) : 4;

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
  const left = labelRoom(columns[0]);
  const free = width - left - Math.max(labelRoom(columns[columns.length - 1]), 52);
  const pitch = Math.min(64, height / Math.max(1, ...columns.map((column) => (column.folded ? 0 : column.count))));
  const blocks = columns.map((column) =>
    block(column, Math.min(170, (0.72 * free) / columns.length), height - 4, pitch),
  );
  const gap = (free - blocks.reduce((sum, { width }) => sum + width, 0)) / (columns.length - 1);
  let x = left;
  for (const placed of blocks) {
    placed.x = x;
    placed.y += 2;
    for (const square of placed.squares) Object.assign(square, { x: square.x + x, y: square.y + 2 });
    x += placed.width + gap;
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
