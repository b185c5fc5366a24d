/** Lines on real axes, from a feed or from a fixed plot. Both have the form that chart.py describes. */

import { uPlot } from "nicegui-uplot";
import { computed, defineComponent, onUnmounted, ref, shallowRef, toRaw, watch } from "vue";
import { useFeed } from "/static/js/live.js";
import { brief, colourOf, palette } from "/static/js/palette.js";
import { useLook } from "/static/js/surface.js";

/** Dashed verticals with a label, and dots. @param {any} chart @param {any} plot */
function annotate(chart, plot) {
  const { ctx: pen, bbox } = chart;
  const unit = devicePixelRatio;
  pen.save();
  pen.font = palette().font.replace(/^[\d.]+/, (size) => String(Number(size) * unit));
  pen.lineWidth = unit;
  pen.setLineDash([3 * unit, 3 * unit]);
  pen.textBaseline = "top";
  for (const [row, { x, label, colour }] of (plot.marks ?? []).entries()) {
    const left = chart.valToPos(x, "x", true);
    const flipped = left > bbox.left + bbox.width / 2;
    pen.strokeStyle = pen.fillStyle = colourOf(colour ?? "soft");
    pen.beginPath();
    pen.moveTo(left, bbox.top);
    pen.lineTo(left, bbox.top + bbox.height);
    pen.stroke();
    pen.textAlign = flipped ? "right" : "left";
    pen.fillText(label, left + (flipped ? -4 : 4) * unit, bbox.top + row * palette().lineHeight * unit);
  }
  for (const { x, y, colour, radius } of plot.dots ?? []) {
    pen.fillStyle = colourOf(colour ?? "accent");
    pen.beginPath();
    pen.arc(chart.valToPos(x, "x", true), chart.valToPos(y, "y", true), (radius ?? 5) * unit, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.restore();
}

/** @param {any} plot @param {number} width @param {number} height @param {object} hooks */
function options(plot, width, height, hooks) {
  const { font, lineHeight, soft, line } = palette();
  const values = (/** @type {unknown} */ _, /** @type {number[]} */ ticks) =>
    ticks.map((tick) => (tick === null ? "" : plot.percent ? `${brief(100 * tick, 3)}%` : brief(tick, 3)));
  const axis = {
    font,
    stroke: soft,
    grid: { stroke: line, width: 1 },
    ticks: { show: false },
    gap: 3,
    labelFont: font,
    labelSize: lineHeight + 3,
  };
  const whole = plot.whole
    ? { incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((e) => [1, 2, 5].map((m) => m * 10 ** e)) }
    : {};
  return {
    width,
    height,
    hooks,
    padding: [8, 1.6 * lineHeight, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: { x: { time: false }, y: plot.log ? { distr: 3 } : {} },
    axes: [
      { ...axis, ...whole, size: 1.5 * lineHeight, label: plot.x_label },
      {
        ...axis,
        values,
        size: 3.9 * lineHeight,
        space: 24,
        label: plot.y_label,
        grid: { ...axis.grid, ...(plot.log && { filter: decades }) },
      },
    ],
    series: [
      {},
      ...plot.series.map((/** @type {any} */ s) => ({
        stroke: colourOf(s.colour),
        width: s.points ? 0 : 2,
        dash: s.dashed ? [5, 4] : [],
        spanGaps: true,
        points: {
          ...((s.points || s.dashed) && { show: Boolean(s.points) }),
          size: 5,
          space: 200,
          fill: colourOf(s.colour),
        },
      })),
    ],
  };
}

/** @param {unknown} _ @param {number[]} ticks */
const decades = (_, ticks) => ticks.map((tick) => (tick.toExponential().startsWith("1e") ? tick : null));

export default defineComponent({
  props: { ask: Object, plot: Object, label: String },
  template: `
    <div class="chart">
      <div class="legend">
        <span v-for="entry in legend">
          <i :style="entry.style"></i>{{ entry.label }} <b v-if="entry.value">{{ entry.value }}</b>
        </span>
      </div>
      <div ref="host" class="plot" role="img" :aria-label="label">
        <p v-if="shown?.empty" class="empty">{{ shown.empty }}</p>
      </div>
    </div>`,
  setup(props) {
    const host = ref();
    const shown = shallowRef(toRaw(props.plot));
    const pointed = shallowRef();
    /** @type {any} */
    let chart;
    let look = "";

    function draw() {
      const plot = shown.value;
      const { clientWidth: width, clientHeight: height } = host.value ?? {};
      if (!plot || !width) return;
      const lines = plot.series.map((/** @type {any} */ s) => [s.colour, s.dashed]);
      const wanted = JSON.stringify([lines, plot.log, plot.y_label, plot.empty, width, height, palette().ink]);
      if (wanted !== look) chart = void chart?.destroy();
      look = wanted;
      if (plot.empty) return;
      const drawable = (/** @type {number} */ y) => (Number.isFinite(y) && !(plot.log && y <= 0) ? y : null);
      const data = uPlot.join(
        plot.series.map((/** @type {any} */ s) => [Array.from(s.x ?? plot.x), Array.from(s.y, drawable)]),
      );
      const hooks = {
        draw: [(/** @type {any} */ drawn) => annotate(drawn, shown.value)],
        setCursor: [
          (/** @type {any} */ { cursor, data }) =>
            (pointed.value = cursor.idx == null ? null : data.map((/** @type {any} */ row) => row[cursor.idx])),
        ],
      };
      if (chart) chart.setData(data);
      else chart = new uPlot(options(plot, width, height, hooks), data, host.value);
    }

    useFeed(
      () => /** @type {any} */ (props.ask) ?? null,
      (plot) => (shown.value = plot),
    );
    watch(
      () => props.plot,
      (plot) => {
        if (plot) shown.value = toRaw(plot);
      },
    );
    watch(shown, draw);
    useLook(host, draw);
    onUnmounted(() => chart?.destroy());

    const legend = computed(() =>
      (shown.value?.series ?? []).map((/** @type {any} */ s, /** @type {number} */ i) => {
        const value = pointed.value?.[i + 1];
        return {
          label: s.label,
          style: {
            borderColor: typeof s.colour === "number" ? colourOf(s.colour) : `var(--${s.colour})`,
            borderTopStyle: s.dashed ? "dashed" : "solid",
          },
          value: value == null ? "" : shown.value?.percent ? `${brief(100 * value, 3)}%` : brief(value),
        };
      }),
    );
    return { host, shown, legend };
  },
});
