/** A button that saves a drawing as PNG: its canvases, captions and legend, on the card's colour. */

import { defineComponent } from "vue";
import { palette } from "/static/js/palette.js";
import { drawings } from "/static/js/surface.js";

const MARGIN = 12;
const SHARP = 3; // pixels for each CSS pixel, where the canvases can be drawn anew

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
  const canvases = [...drawing.querySelectorAll("canvas")];
  const scale = canvases.every((canvas) => drawings.has(canvas)) ? SHARP : devicePixelRatio;
  const { left, top, width, height } = drawing.getBoundingClientRect();
  const picture = Object.assign(document.createElement("canvas"), {
    width: (width + 2 * MARGIN) * scale,
    height: (height + 2 * MARGIN) * scale,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  pen.fillStyle = palette().card;
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.scale(scale, scale);
  pen.translate(MARGIN - left, MARGIN - top);
  for (const canvas of canvases) paintCanvas(pen, canvas);
  for (const key of drawing.querySelectorAll(".legend i")) paintKey(pen, key);
  for (const holder of drawing.querySelectorAll(".legend *, .layer-head *, .empty")) paintText(pen, holder);
  return picture;
}

export default defineComponent({
  props: { name: { type: String, required: true }, selector: { type: String, required: true } },
  template: `
    <button type="button" class="btn quiet bare icon-picture save-picture" :aria-label="'Save the ' + name + ' as a picture'"
      :data-help="'Save the ' + name + ' as a PNG picture, for a report.'" @click="save"></button>`,
  setup(props) {
    /** @param {MouseEvent} event */
    function save(event) {
      const around = /** @type {Element} */ (event.currentTarget).closest(`:has(${props.selector})`);
      const drawing = around?.querySelector(props.selector);
      if (drawing)
        Object.assign(document.createElement("a"), {
          href: pictureOf(drawing).toDataURL(),
          download: `${props.name}.png`,
        }).click();
    }
    return { save };
  },
});
