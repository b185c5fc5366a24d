/** The theme's colours for canvases: one diverging scale, and a colour and a shape for each class. */

const MORE_CLASSES = ["#0f9d76", "#cc5f9f", "#b8a100", "#3db5e6", "#8d5a3b", "#8467d7"];
const SHAPES = ["●", "■", "▲", "◆", "▼", "✚", "✖", "★"];

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {number[]} from @param {number[]} to @param {number} share */
export const blend = (from, to, share) => from.map((value, i) => value + (to[i] - value) * share);

function read() {
  const style = getComputedStyle(document.documentElement);
  const named = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const [negative, zero, positive] = ["negative", "zero", "positive"].map((name) => channels(named(name)));
  const classes = [named("negative"), named("positive"), ...MORE_CLASSES];
  const size = parseFloat(style.fontSize);
  return {
    named,
    classes,
    zero,
    classChannels: classes.map(channels),
    accentChannels: channels(named("accent")),
    font: `${size * 0.82}px ${getComputedStyle(document.body).fontFamily}`,
    lineHeight: size * 0.93,
    ink: named("ink"),
    soft: named("soft"),
    line: named("line"),
    card: named("card"),
    accent: named("accent"),
    /** The channels for levels -127 to 127, at position level + 127. */
    scale: Array.from({ length: 255 }, (_, i) => blend(zero, i < 127 ? negative : positive, Math.abs(i - 127) / 127)),
  };
}

/** @type {ReturnType<typeof read> | undefined} */
let current;
for (const change of ["theme", "resize"]) addEventListener(change, () => (current = undefined)); // wide windows have larger type

export const palette = () => (current ??= read());

/** A theme colour by name, or a class's colour by position. @param {string | number} key */
export const colourOf = (key) => (typeof key === "number" ? palette().classes[key % 8] : palette().named(key));

/** The scale's colour for a level from -127 to 127. @param {number} level */
export const levelColour = (level) => `rgb(${palette().scale[Math.round(level) + 127].join(" ")})`;

/** The character that looks like a class's marker. @param {number} index */
export const shapeOf = (index) => SHAPES[index % SHAPES.length];

/** Corners of each marker after the circle: how many, the first one's turn, and every second one's radius. */
const POLYGONS = [
  [4, 0.125, 1],
  [3, 0, 1],
  [4, 0, 1],
  [3, 0.5, 1],
  [8, 0, 0.4],
  [8, 0.125, 0.4],
  [10, 0, 0.5],
];

/**
 * Add a class's marker to the current path.
 * @param {CanvasRenderingContext2D} pen @param {number} index @param {number} x @param {number} y @param {number} radius
 */
export function marker(pen, index, x, y, radius) {
  if (index % 8 === 0) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  const [corners, turn, inner] = POLYGONS[(index % 8) - 1];
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    const reach = radius * (inner < 1 ? 1.6 : 1.3) * (corner % 2 ? inner : 1);
    pen[corner ? "lineTo" : "moveTo"](x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
}

/** A number as a person would write it. @param {number | null | undefined} value */
export function brief(value, digits = 4) {
  if (value == null || !Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e9) return Math.round(value).toLocaleString("en");
  if (size && (size < 1e-4 || size >= 1e9)) return value.toExponential(Math.min(2, digits - 1));
  return String(Number(value.toPrecision(digits)));
}
