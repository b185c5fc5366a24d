/** Paints the network: wires first, then a live picture or a light in every neuron. */

import { levelBitmap } from "./bitmaps.js";
import { NAME_GAP, linesBeside, listWires, wireEnds } from "./network_layout.js";
import { levelColour, palette } from "./palette.js";

/**
 * @typedef {import("./network_layout.js").Column} Column
 * @typedef {import("./network_layout.js").Block} Block
 * @typedef {import("./network_layout.js").Square} Square
 * @typedef {{levels: Int8Array, width: number, height: number, blocky?: boolean, bitmap?: OffscreenCanvas, theme?: object}} Pictures
 * @typedef {object} Scene
 * @property {Column[]} columns
 * @property {Block[]} blocks
 * @property {import("./network_layout.js").Wires[]} wires
 * @property {(Pictures | null)[]} pictures of each column, one below the other
 * @property {{levels: Int8Array[], outputs: number[], winner: number | null, chosen: boolean} | null} lights
 * @property {number[][]} litWires
 * @property {number[] | null} cursor [column, square]
 */

/** @param {CanvasRenderingContext2D} pen @param {number[]} ends */
function strokeWire(pen, [x0, y0, x1, y1]) {
  const third = (x1 - x0) / 3;
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.bezierCurveTo(x0 + third, y0, x1 - third, y1, x1, y1);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
function drawWires(pen, { columns, blocks, wires, litWires }) {
  const colours = [levelColour(-127), levelColour(127)];
  for (const [layer, layerWires] of wires.entries()) {
    const widest = layerWires.weights.length > 40 ? 3 : 7;
    for (const [from, to, weight] of listWires(layerWires, columns[layer + 1].count)) {
      const size = Math.abs(weight) / layerWires.unit;
      const share = size / (size + 2);
      pen.strokeStyle = weight ? colours[Number(weight > 0)] : palette().soft;
      pen.lineWidth = 0.7 + widest * share;
      pen.globalAlpha = (litWires.length > 1 ? 0.4 : 1) * Math.min(0.85, 0.35 + 1.1 * share);
      strokeWire(pen, wireEnds(columns, blocks, layer, from, to));
    }
  }
  pen.globalAlpha = 1;
  pen.strokeStyle = palette().ink;
  pen.lineWidth = 3;
  pen.setLineDash([7, 4]);
  for (const [layer, from, to] of litWires) {
    const ends = wireEnds(columns, blocks, layer, from, to);
    if (ends) strokeWire(pen, ends);
  }
  pen.setLineDash([]);
}

/** With one input a neuron's picture is its curve, else a map or an image.
 * @param {CanvasRenderingContext2D} pen @param {Pictures} pictures @param {number} index @param {Square} square */
function drawPicture(pen, pictures, index, { x, y, size }) {
  const { levels, width, height } = pictures;
  if (height > 1) {
    if (pictures.theme !== palette()) Object.assign(pictures, { theme: palette(), bitmap: levelBitmap(levels, width) });
    const rim = pictures.blocky ? 0 : 0.5; // left out of a smoothed picture, so that no neighbour bleeds in
    pen.imageSmoothingEnabled = !pictures.blocky;
    if (pictures.bitmap)
      pen.drawImage(pictures.bitmap, rim, index * height + rim, width - 2 * rim, height - 2 * rim, x, y, size, size);
    return;
  }
  pen.beginPath();
  for (let i = 0; i < width; i++)
    pen.lineTo(x + (size * i) / (width - 1), y + size * (0.5 - levels[index * width + i] / 300));
  pen.strokeStyle = palette().accent;
  pen.lineWidth = 1.5;
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Square} square @param {string} colour @param {number} width */
function outline(pen, { x, y, size }, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.strokeRect(x, y, size, size);
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {number} at the column */
function drawSquares(pen, { columns, blocks, pictures, lights }, at) {
  const { folded, used } = columns[at];
  const picture = pictures[at];
  for (const [i, square] of blocks[at].squares.entries()) {
    const { x, y, size } = square;
    const neuron = used ? used.indexOf(i) : i;
    const level = lights?.levels[at]?.[neuron] ?? 0;
    const lit = Boolean(lights?.chosen) && neuron >= 0;
    pen.fillStyle = levelColour(picture ? 0 : level);
    pen.fillRect(x, y, size + (size < 7 ? 0.5 : 0), size + (size < 7 ? 0.5 : 0));
    pen.globalAlpha = neuron < 0 ? 0.3 : 1;
    if (picture) drawPicture(pen, picture, i, square);
    if (picture && lit && folded) {
      pen.fillStyle = levelColour(level);
      pen.globalAlpha = Math.min(0.85, Math.abs(level) / 100);
      pen.fillRect(x, y, size, size);
    }
    pen.globalAlpha = 1;
    if (size > 8) outline(pen, square, folded || neuron < 0 ? palette().line : palette().soft, 1);
    if (picture && lit && !folded) {
      pen.beginPath();
      pen.arc(x + size - 4, y + size - 4, 6, 0, 2 * Math.PI);
      pen.fillStyle = levelColour(level);
      pen.fill();
      pen.stroke();
    }
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {number} at the first or the last column */
function drawNames(pen, { columns, blocks, lights }, at) {
  const { names, folded, used } = columns[at];
  pen.textBaseline = "middle";
  pen.textAlign = folded ? "center" : at ? "left" : "right";
  for (const [i, { x, y, size }] of blocks[at].squares.entries()) {
    const name = names?.[i] ?? "";
    const value = at && lights && !folded ? lights.outputs[i]?.toFixed(2) : "";
    const lines = linesBeside(name, value);
    pen.fillStyle = used && !used.includes(i) ? palette().soft : palette().ink;
    pen.font = (at && lights?.winner === i ? "bold " : "") + palette().font;
    if (folded && name.length <= 2 && size > 12) pen.fillText(name, x + size / 2, y + size / 2 + 1);
    if (folded) continue;
    for (const [row, line] of lines.entries()) {
      pen.fillText(
        line,
        at ? x + size + NAME_GAP : x - NAME_GAP,
        y + size / 2 + palette().lineHeight * (row - (lines.length - 1) / 2),
      );
    }
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
export function drawNetwork(pen, scene) {
  const { blocks, lights, cursor } = scene;
  const last = blocks.length - 1;
  drawWires(pen, scene);
  for (const at of blocks.keys()) drawSquares(pen, scene, at);
  for (const at of [0, last]) drawNames(pen, scene, at);
  const winner = blocks[last].squares[lights?.winner ?? -1];
  if (winner) outline(pen, winner, palette().ink, 3);
  const pointed = cursor && blocks[cursor[0]]?.squares[cursor[1]];
  if (pointed) outline(pen, pointed, palette().accent, 3);
}
