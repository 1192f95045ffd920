// Each worker's load as a bar. An ended job has no load, so its bars are the time that each was busy.

const MAX_NAMED_BARS = 10;

class LoadBars {
  /** @type {Job | null} */
  #job = null;
  #canvas = /** @type {HTMLCanvasElement} */ (byId("bars"));
  #picker = new Picker(this.#canvas, byId("bars-detail"), () => this.#job && this.show(this.#job));

  /** @param {Job} job */
  show(job) {
    this.#job = job;
    const ended = hasEnded(job);

    const slow = slowIds(job);
    const values = hasFinalShares(job)
      ? job.shares.map(({ id, host, busySeconds }) => ({ lane: { worker: id, host }, value: busySeconds }))
      : job.lanes
          .filter((lane) => ended || lane.left === null)
          .map((lane) => ({ lane, value: ended ? lane.busySeconds : lane.load }));
    const bars = values
      .map((bar) => ({ ...bar, slow: slow.has(bar.lane.worker) }))
      .sort((one, other) => NATURALLY.compare(one.lane.worker, other.lane.worker));
    const named = bars.length <= MAX_NAMED_BARS;
    if (!named) bars.sort((one, other) => other.value - one.value);
    const max = largest(bars.map((bar) => bar.value)) || 1;
    const mean = bars.reduce((sum, bar) => sum + bar.value, 0) / (bars.length || 1);
    const painter = new Painter(this.#canvas, CHART_HEIGHT);
    const draw = named ? drawRow : drawColumn;
    const items = bars.map((bar, index) => ({
      boxes: [draw(painter, bar, index, bars.length, max)],
      words: `${format.lane(bar.lane)}: ${format.time(bar.value)}${bar.slow ? ", slow" : ""}`,
    }));
    setText(byId("bars-title"), ended ? "Time each worker was busy" : "Load: the time each worker needs");
    const order = named ? "" : `${format.count(bars.length, "worker")}, in order. `;
    this.#picker.offer(
      painter,
      items,
      `${order}Mean ${format.time(mean)}, largest ${format.time(largest(bars.map((bar) => bar.value)))}`,
    );
  }
}

/** @typedef {{lane: {worker: string, host: string}, slow: boolean, value: number}} Bar */

/** @param {Painter} painter @param {Bar} bar @param {number} index @param {number} count @param {number} max */
function drawRow(painter, bar, index, count, max) {
  const [nameWidth, valueWidth] = [36, 96];
  const height = Math.min(32, painter.height / count);
  const row = { x: 0, y: index * height, width: painter.width, height };
  const width = Math.max(1, (bar.value / max) * (painter.width - nameWidth - valueWidth));
  const middle = row.y + height / 2;
  painter.fill(
    { x: nameWidth, y: row.y + 0.15 * height, width, height: 0.7 * height },
    bar.slow ? "writing" : "computing",
    bar.slow ? "slashes" : "",
  );
  painter.text(format.worker(bar.lane.worker), 2, middle, "ink");
  painter.text(
    format.time(bar.value) + (bar.slow ? " · slow" : ""),
    nameWidth + width + 6,
    middle,
    bar.slow ? "warning" : "quiet",
  );
  return row;
}

/** @param {Painter} painter @param {Bar} bar @param {number} index @param {number} count @param {number} max */
function drawColumn(painter, bar, index, count, max) {
  const top = 12;
  const width = painter.width / count;
  const x = index * width;
  const height = Math.max(1, (bar.value / max) * (painter.height - top));
  painter.fill(
    { x, y: painter.height - height, width: width > 4 ? width - 1 : width + 0.5, height },
    bar.slow ? "writing" : "computing",
  );
  if (bar.slow) {
    const [middle, y] = [x + width / 2, painter.height - height - 2];
    painter.shape(
      [
        [middle - 4, y - 8],
        [middle + 4, y - 8],
        [middle, y],
      ],
      "warning",
    );
  }
  return { x, y: 0, width, height: painter.height };
}
