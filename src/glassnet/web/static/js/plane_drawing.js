/** Paints what lies on the result's square: axes, points, a fitted curve, a bent grid. Places run from 0 to 1. */

import { brief, colourOf, levelColour, marker, palette } from "./palette.js";

/** @typedef {{left: number, top: number, side: number}} Frame */

/** The square inside the axes. @param {number} width @param {number} height @returns {Frame} */
export function frameOf(width, height) {
  const side = Math.max(10, Math.min(width - 36, height - 26));
  return { left: 30 + (width - 36 - side) / 2, top: 7, side };
}

/** @param {Frame} frame @param {number} across @param {number} up @returns {[number, number]} */
export const pixelOf = ({ left, top, side }, across, up) => [left + across * side, top + (1 - up) * side];

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame */
export function clipTo(pen, { left, top, side }) {
  pen.beginPath();
  pen.rect(left, top, side, side);
  pen.clip();
}

/** An axis's name lies among the points, so it gets a rim.
 * @param {CanvasRenderingContext2D} pen @param {string} name @param {number} x @param {number} y */
function drawName(pen, name, x, y) {
  pen.save();
  Object.assign(pen, { fillStyle: palette().ink, strokeStyle: palette().card, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(name, x, y);
  pen.fillText(name, x, y);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {{name: string, ticks: number[][]}[]} axes */
export function drawAxes(pen, frame, [across, up]) {
  const { left, top, side } = frame;
  pen.strokeStyle = palette().line;
  pen.strokeRect(left, top, side, side);
  pen.font = palette().font;
  pen.fillStyle = palette().soft;
  pen.textBaseline = "middle";
  pen.textAlign = "center";
  for (const [place, value] of across.ticks)
    pen.fillText(brief(value, 3), pixelOf(frame, place, 0)[0], top + side + 11);
  pen.textAlign = "right";
  for (const [place, value] of up.ticks) pen.fillText(brief(value, 3), left - 4, pixelOf(frame, 0, place)[1], 28);
  drawName(pen, across.name, left + side - 5, top + side - 10);
  pen.textAlign = "left";
  drawName(pen, up.name, left + 5, top + 11);
}

/**
 * Training points have a light rim, and held-out points a dark one.
 * @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {ArrayLike<number>} places x, y, x, y…
 * @param {{classes?: Uint8Array, levels?: Int8Array, training: number}} points
 */
export function drawPoints(pen, frame, places, { classes, levels, training }) {
  const count = places.length / 2;
  const radius = Math.max(2, frame.side / 300) * (count < 40 ? 3 : count < 700 ? 1.55 : 1.1);
  for (let i = 0; i < count; i++) {
    pen.beginPath();
    marker(pen, classes?.[i] ?? 0, ...pixelOf(frame, places[2 * i], places[2 * i + 1]), radius);
    pen.fillStyle = classes ? colourOf(classes[i]) : levelColour(levels?.[i] ?? 127);
    pen.strokeStyle = i >= training ? palette().ink : levels ? palette().soft : palette().card;
    pen.lineWidth = i >= training ? 1.3 : levels ? 0.4 : 0.8;
    pen.fill();
    pen.stroke();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {ArrayLike<number>} heights evenly spaced */
export function drawCurve(pen, frame, heights) {
  pen.beginPath();
  for (let i = 0; i < heights.length; i++) pen.lineTo(...pixelOf(frame, i / (heights.length - 1), heights[i]));
  pen.strokeStyle = palette().accent;
  pen.lineWidth = 3;
  pen.stroke();
}

/** A square grid after a layer has bent it.
 * @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {ArrayLike<number>} places @param {number} rows */
export function drawMesh(pen, frame, places, rows) {
  const columns = places.length / 2 / rows;
  const to = (/** @type {number} */ node) => pixelOf(frame, places[2 * node], places[2 * node + 1]);
  pen.beginPath();
  for (let row = 0; row < rows; row += 2) {
    pen.moveTo(...to(row * columns));
    for (let column = 1; column < columns; column++) pen.lineTo(...to(row * columns + column));
  }
  for (let column = 0; column < columns; column += 2) {
    pen.moveTo(...to(column));
    for (let row = 1; row < rows; row++) pen.lineTo(...to(row * columns + column));
  }
  pen.strokeStyle = palette().soft;
  pen.globalAlpha = 0.4;
  pen.lineWidth = 0.8;
  pen.stroke();
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {number[]} place */
export function drawCrosshair(pen, frame, [across, up]) {
  const [x, y] = pixelOf(frame, across, up);
  pen.beginPath();
  pen.arc(x, y, 6, 0, 2 * Math.PI);
  for (const [right, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    pen.moveTo(x + 6 * right, y + 6 * down);
    pen.lineTo(x + 12 * right, y + 12 * down);
  }
  pen.strokeStyle = palette().ink;
  pen.lineWidth = 2;
  pen.stroke();
}
