// Entropy and efficiency over time.

const CHART_HEIGHT = 140;

/** @typedef {{label: string, colour: string, dash?: number[], of: (sample: Sample, job: Job) => number | null}} Curve */

class Chart {
  /** @type {number[]} */
  #marks = [];
  #end = 1;

  /** @param {HTMLElement} holder @param {Curve[]} curves */
  constructor(holder, curves) {
    this.holder = holder;
    this.curves = curves;
    const axis = {
      font: FONT,
      stroke: () => themeColour("quiet"),
      grid: { stroke: () => themeColour("line"), width: 1 },
      ticks: { show: false },
    };
    this.plot = new uPlot(
      {
        width: 300,
        height: CHART_HEIGHT,
        padding: [6, 16, 0, 0],
        cursor: { y: false, drag: { x: false, y: false }, sync: { key: "time" } },
        scales: {
          x: { time: false, range: () => [0, this.#end] },
          y: { range: (plot, min, max) => [0, 1.08 * (max || 1)] },
        },
        axes: [
          { ...axis, size: 22, gap: 4, space: 70, values: (plot, ticks) => ticks.map(format.tick) },
          { ...axis, size: 34, space: 24 },
        ],
        series: [
          { label: " ", value: (plot, at) => (at === null ? "" : `At ${format.time(at)}`) },
          ...curves.map((curve) => ({
            label: curve.label,
            stroke: () => themeColour(curve.colour),
            width: curve.dash ? 1 : 2,
            dash: curve.dash?.map((length) => length * devicePixelRatio),
            points: { show: false },
            value: /** @type {(plot: unknown, value: number | null) => string} */ (
              (plot, value) => value?.toFixed(3) ?? ""
            ),
          })),
        ],
        legend: {
          markers: {
            stroke: (plot, index) => `var(--${curves[index - 1].colour})`,
            dash: (plot, index) => dashName(curves[index - 1].dash),
          },
        },
        hooks: { draw: [() => this.#drawMarks()] },
      },
      [[], ...curves.map(() => [])],
      holder,
    );
    holder.onkeydown = (event) => this.#moveCursor(stepOf(event));
  }

  /** @param {Job} job */
  show(job) {
    const { samples, moves } = job;
    // The list of moves lacks the oldest, but the samples counted them.
    const counted = samples.filter(
      (sample, i) => sample.at < moves[0]?.at && sample.migrations > (samples[i - 1]?.migrations ?? 0),
    );
    this.#marks = [...counted, ...moves].map((event) => event.at);
    this.#end = shownSeconds(job);
    // A point without a value breaks a curve.
    const points = [
      ...samples.map((sample) => ({ at: sample.at, sample })),
      ...job.gaps.map((gap) => ({ at: gap.from, sample: null })),
    ].sort((one, other) => one.at - other.at);
    this.plot.setSize({ width: this.holder.clientWidth, height: CHART_HEIGHT });
    this.plot.setData([
      points.map(({ at }) => at),
      ...this.curves.map((curve) => points.map(({ sample }) => sample && curve.of(sample, job))),
    ]);
  }

  #drawMarks() {
    const { ctx: pen, bbox: area } = this.plot;
    const size = 4 * devicePixelRatio;
    const bottom = area.top + area.height;
    pen.save();
    pen.fillStyle = themeColour("ink");
    for (const x of new Set(this.#marks.map((at) => Math.round(this.plot.valToPos(at, "x", true))))) {
      pen.beginPath();
      pen.moveTo(x - size, bottom);
      pen.lineTo(x + size, bottom);
      pen.lineTo(x, bottom - 2 * size);
      pen.fill();
    }
    pen.restore();
  }

  /** @param {number} step */
  #moveCursor(step) {
    const times = this.plot.data[0];
    if (step === 0 || times.length === 0) return;
    const index = clamp((this.plot.legend.idx ?? -1) + step, 0, times.length - 1);
    this.plot.setCursor({ left: this.plot.valToPos(times[index], "x"), top: 0 });
    this.plot.setLegend({ idx: index });
  }
}

/** @param {number[] | undefined} dash */
function dashName(dash) {
  return dash ? (dash[0] > 2 ? "dashed" : "dotted") : "solid";
}

function newCharts() {
  return [
    new Chart(byId("entropy"), [
      { label: "H", colour: "accent", of: (sample) => sample.entropy },
      { label: "Maximum", colour: "quiet", dash: [6, 4], of: (sample) => Math.log(sample.workers) },
      {
        label: "Threshold",
        colour: "warning",
        dash: [2, 3],
        of: (sample, job) => job.threshold && job.threshold * Math.log(sample.workers),
      },
    ]),
    new Chart(byId("efficiency"), [
      { label: "Efficiency", colour: "accent", of: (sample) => sample.efficiency },
      {
        label: "Threshold",
        colour: "warning",
        dash: [2, 3],
        of: (sample, job) => (job.policy === "entropy" ? job.threshold : null),
      },
    ]),
  ];
}
