/** Small fields of levels, as the server quantises them, turned into bitmaps that a canvas can stretch. */

import { blend, palette } from "./palette.js";

/** @param {number} width @param {number} height @param {(pixel: number) => number[]} channelsAt */
function bitmap(width, height, channelsAt) {
  const image = new ImageData(width, height);
  for (let pixel = 0, at = 0; pixel < width * height; pixel++) {
    const channels = channelsAt(pixel);
    image.data[at++] = channels[0];
    image.data[at++] = channels[1];
    image.data[at++] = channels[2];
    image.data[at++] = 255;
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * Levels from -127 to 127, row by row, on the diverging scale.
 * @param {ArrayLike<number>} levels @param {number} width @param {number} strength 1 is the full colour
 */
export function levelBitmap(levels, width, strength = 1) {
  const { scale } = palette();
  return bitmap(width, levels.length / width, (pixel) => scale[Math.round(levels[pixel] * strength) + 127]);
}

/** Stretch a square field smoothly, so that an edge cut from it is not jagged.
 * @param {ArrayLike<number>} levels @param {number} start @param {number} size @param {number} finer */
function stretched(levels, start, size, finer) {
  const result = new Float32Array(finer * finer);
  const step = (size - 1) / finer;
  for (let row = 0; row < finer; row++) {
    const y = (row + 0.5) * step;
    const down = y % 1;
    for (let column = 0; column < finer; column++) {
      const x = (column + 0.5) * step;
      const right = x % 1;
      const at = start + Math.floor(y) * size + Math.floor(x);
      const top = levels[at] + (levels[at + 1] - levels[at]) * right;
      const bottom = levels[at + size] + (levels[at + size + 1] - levels[at + size]) * right;
      result[row * finer + column] = top + (bottom - top) * down;
    }
  }
  return result;
}

const BANDS = 16;

/** Heights from 0 to 1 over a square, in bands like a walker's map. The deepest are the strongest.
 * @param {ArrayLike<number>} heights @param {number} size */
export function heightBitmap(heights, size) {
  const { zero, accentChannels } = palette();
  const finer = 480;
  const field = stretched(heights, 0, size, finer);
  const bands = Array.from({ length: BANDS + 1 }, (_, band) => blend(accentChannels, zero, 0.3 + (0.7 * band) / BANDS));
  return bitmap(finer, finer, (pixel) => bands[Math.floor(field[pixel] * BANDS)]);
}

const WASH = 0.48; // maps stay paler than the points on them

/**
 * A map: one field on the diverging scale, or one field per class, where the strongest gives the colour.
 * @param {ArrayLike<number>} levels @param {number} size @param {boolean} discrete
 */
export function mapBitmap(levels, size, discrete) {
  const { scale, zero, classChannels } = palette();
  const count = levels.length / size ** 2;
  const finer = size > 60 ? 320 : count === 1 && !discrete ? 100 : 160;
  const fields = Array.from({ length: count }, (_, k) => stretched(levels, k * size ** 2, size, finer));
  if (count === 1) {
    const level = (/** @type {number} */ value) => (discrete ? (value >= 0 ? 127 : -127) : value);
    return bitmap(finer, finer, (pixel) => scale[Math.round(level(fields[0][pixel]) * WASH) + 127]);
  }
  const shades = classChannels.map((full) =>
    Array.from({ length: 128 }, (_, i) => blend(zero, full, (WASH * i) / 127)),
  );
  return bitmap(finer, finer, (pixel) => {
    let [best, first, second] = [0, -128, -128];
    for (let k = 0; k < count; k++) {
      const value = fields[k][pixel];
      if (value > first) [best, first, second] = [k, value, first];
      else if (value > second) second = value;
    }
    return shades[best % 8][discrete ? 127 : Math.min(127, Math.round(first - second))];
  });
}
