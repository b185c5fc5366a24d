/** A button that saves a drawing as PNG: its canvases, captions and legend, on the card's colour. */

import { defineComponent } from "vue";
import { palette } from "/static/js/palette.js";
import { drawings } from "/static/js/surface.js";

const MARGIN = 12;
const SHARP = 3; // pixels for each CSS pixel
const PEN_STYLES = /** @type {const} */ ([
  "strokeStyle",
  "fillStyle",
  "lineWidth",
  "lineJoin",
  "lineCap",
  "font",
  "textAlign",
  "textBaseline",
]);

/**
 * Have a chart drawn again on a canvas of another size, by the next microtask.
 * uPlot has no setting for its sharpness, and counts on its pen keeping the styles that a new size resets.
 * @param {HTMLCanvasElement} canvas @param {{ width: number, height: number }} size @param {number} zoom
 */
function redrawChart(canvas, { width, height }, zoom) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [styles, dash] = [Object.fromEntries(PEN_STYLES.map((name) => [name, pen[name]])), pen.getLineDash()];
  Object.assign(canvas, { width: width * zoom, height: height * zoom });
  Object.assign(pen, styles).setLineDash(dash);
  pen.scale(zoom, zoom);
  dispatchEvent(new Event("theme"));
}

/** @param {CanvasRenderingContext2D} pen @param {HTMLCanvasElement} canvas */
function paintCanvas(pen, canvas) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const draw = drawings.get(canvas);
  pen.save();
  pen.translate(left, top);
  if (draw) draw(pen, canvas.clientWidth, canvas.clientHeight);
  else pen.drawImage(canvas, 0, 0, width, height);
  pen.restore();
}

/** A legend's line, or its colour scale. @param {CanvasRenderingContext2D} pen @param {Element} key */
function paintKey(pen, key) {
  const { left, right, top, width, height } = key.getBoundingClientRect();
  const style = getComputedStyle(key);
  const scale = pen.createLinearGradient(left, 0, right, 0);
  for (const [i, name] of ["negative", "zero", "positive"].entries()) {
    scale.addColorStop(i / 2, palette().named(name));
  }
  pen.strokeStyle = key.matches(".scale") ? scale : style.borderTopColor;
  pen.lineWidth = height;
  pen.setLineDash(style.borderTopStyle === "dashed" ? [5, 4] : []);
  pen.stroke(new Path2D(`M${left} ${top + height / 2}h${width}`));
}

/** Text where the page shows it, squeezed to fit where the page cuts it short. @param {CanvasRenderingContext2D} pen @param {Element} holder */
function paintText(pen, holder) {
  const { font, fontWeight, fontSize, fontFamily, color } = getComputedStyle(holder);
  Object.assign(pen, {
    font: font || `${fontWeight} ${fontSize} ${fontFamily}`,
    fillStyle: color,
    textAlign: "center",
    textBaseline: "middle",
  });
  const room = holder.getBoundingClientRect();
  for (const node of holder.childNodes) {
    if (!(node instanceof Text) || !node.data.trim()) continue;
    const range = new Range();
    range.selectNode(node);
    const { left, right, top, height } = range.getBoundingClientRect();
    const end = Math.min(right, room.right);
    pen.fillText(node.data.trim(), (left + end) / 2, top + height / 2, end - left + 1);
  }
}

/** @param {Element} drawing */
function pictureOf(drawing) {
  const { left, top, width, height } = drawing.getBoundingClientRect();
  const picture = Object.assign(document.createElement("canvas"), {
    width: (width + 2 * MARGIN) * SHARP,
    height: (height + 2 * MARGIN) * SHARP,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  pen.fillStyle = palette().card;
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.scale(SHARP, SHARP);
  pen.translate(MARGIN - left, MARGIN - top);
  for (const canvas of drawing.querySelectorAll("canvas")) paintCanvas(pen, canvas);
  for (const key of drawing.querySelectorAll(".legend i")) paintKey(pen, key);
  for (const holder of drawing.querySelectorAll(".legend *, .layer-head *, .empty")) paintText(pen, holder);
  return picture;
}

/** @param {Element} drawing */
async function sharpPictureOf(drawing) {
  const chart = drawing.querySelector(".uplot canvas");
  if (!(chart instanceof HTMLCanvasElement)) return pictureOf(drawing);
  const size = { width: chart.width, height: chart.height };
  redrawChart(chart, size, SHARP / devicePixelRatio);
  await Promise.resolve();
  const picture = pictureOf(drawing);
  redrawChart(chart, size, 1);
  return picture;
}

export default defineComponent({
  props: { name: { type: String, required: true }, selector: { type: String, required: true } },
  template: `
    <button type="button" class="btn quiet bare icon-picture save-picture" :aria-label="'Save the ' + name + ' as a picture'"
      :data-help="'Save the ' + name + ' as a PNG picture, for a report.'" @click="save"></button>`,
  setup(props) {
    /** @param {MouseEvent} event */
    async function save(event) {
      const around = /** @type {Element} */ (event.currentTarget).closest(`:has(${props.selector})`);
      const drawing = around?.querySelector(props.selector);
      if (drawing)
        Object.assign(document.createElement("a"), {
          href: (await sharpPictureOf(drawing)).toDataURL(),
          download: `${props.name}.png`,
        }).click();
    }
    return { save };
  },
});
