// The tables of jobs, failures, migrations and workers, and those that the master gives ready-made.

/** Why each policy that moves tasks takes them from a worker. @type {Record<string, string | undefined>} */
const REASONS = { entropy: "would finish late", paper: "was above the mean load", count: "had more tasks" };

/** @returns {Table<JobSummary>} */
function newJobTable() {
  return new Table(byId("jobs"), (job) => job.id, [
    {
      title: "Job",
      text: (job) => job.description,
      link: (job) => `#${job.id}`,
      hint: (job) => job.id,
      style: () => "prose",
    },
    { title: "State", text: format.state, style: (job) => STATES[job.state][1] },
    {
      title: "Started",
      text: (job) => (job.started ? format.instant(job.started) : "not known"),
      value: (job) => (job.started ? Date.parse(job.started) : 0),
    },
    {
      title: "Progress",
      text: (job) => format.percent(job.progress),
      value: (job) => job.progress,
      bar: (job) => job.progress,
    },
    { title: "Rate", text: (job) => job.rateText, value: (job) => job.rate },
    { title: "Time", text: (job) => format.time(job.seconds), value: (job) => job.seconds },
    {
      title: "Left",
      text: (job) => (job.secondsLeft === null ? "" : format.time(job.secondsLeft)),
      value: (job) => job.secondsLeft ?? 0,
    },
    { title: "Migrations", text: (job) => GROUPED.format(job.migrations), value: (job) => job.migrations },
    {
      title: "Cause of failure",
      text: (job) =>
        job.error?.replace(/^(.{240}).+/s, "$1…") ??
        (job.failed > 0 ? `${format.count(job.failed, "failure")} so far` : ""),
      style: () => "prose",
    },
  ]);
}

/** @typedef {Move & {number: number, policy: string}} MoveRow */

/** @returns {Table<MoveRow>} */
function newMoveTable() {
  /** @param {MoveRow} move */
  const why = ({ reason, from, policy }) => {
    const why = reason.remedy === "backup" ? "was running late" : (REASONS[policy] ?? "had more load");
    return `${reason.remedy}: ${format.worker(from)} ${why}`;
  };
  return new Table(byId("moves"), (move) => String(move.number), [
    { title: "At", text: (move) => format.time(move.at), value: (move) => move.at },
    { title: "Task", text: (move) => move.task, style: () => "prose" },
    { title: "Workers", text: (move) => `${format.worker(move.from)} → ${format.worker(move.to)}` },
    { title: "Reason", text: why },
    {
      title: "Time to finish",
      text: ({ reason }) => {
        const [before, after] = [reason.finishBefore, reason.finishAfter].map(format.time);
        return before === after ? `about ${before}` : `${before} → ${after}`;
      },
      value: ({ reason }) => reason.finishBefore - reason.finishAfter,
    },
    {
      title: "Entropy",
      text: ({ reason }) => `${reason.entropyBefore.toFixed(4)} → ${reason.entropyAfter.toFixed(4)}`,
      value: ({ reason }) => reason.entropyAfter - reason.entropyBefore,
    },
  ]);
}

/** @param {Table<MoveRow>} table @param {Job} job */
function showMoves(table, job) {
  table.show(
    job.moves.map((move, index) => ({ ...move, number: job.movesOmitted + index, policy: job.policy })).reverse(),
  );
  const all = GROUPED.format(job.moves.length + job.movesOmitted);
  setText(
    byId("moves-note"),
    job.movesOmitted > 0
      ? `the latest ${GROUPED.format(job.moves.length)} of ${all}`
      : job.moves.length > 0
        ? "latest first"
        : "none",
  );
}

/** @typedef {FailedItem & {number: number}} FailureRow */

/** @returns {Table<FailureRow>} */
function newFailureTable() {
  return new Table(byId("failures"), (item) => String(item.number), [
    { title: "What failed", text: (item) => item.name, style: () => "prose verbatim" },
    { title: "Cause", text: (item) => item.cause, style: () => "prose bad" },
    { title: "Tries", text: (item) => String(item.tries), value: (item) => item.tries },
    { title: "End of its error output", text: (item) => item.output.trimEnd(), style: () => "prose verbatim" },
  ]);
}

/** @param {Table<FailureRow>} table @param {Job} job */
function showFailures(table, job) {
  const items = job.failedItems;
  byId("failures-panel").hidden = items.length === 0;
  byId("failures").classList.toggle(
    "no-output",
    items.every((item) => item.output === ""),
  );
  table.show(items.map((item, number) => ({ ...item, number })));
  const [listed, all] = [items.length, job.failed].map(GROUPED.format);
  setText(byId("failures-note"), job.failed > items.length ? `the first ${listed} of ${all}` : listed);
}

/** Panels for the tables of a kind of job or a service, of which the page knows nothing else. */
class GivenTables {
  /** @type {Map<string, {panel: HTMLElement, note: HTMLElement, table: Table<GivenRow>}>} */
  #views = new Map();

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /** @param {GivenTable[]} tables */
  show(tables) {
    this.#views.forEach(({ panel }, id) => (panel.hidden = !tables.some((given) => given.id === id)));
    for (const given of tables) {
      const { note, table } = this.#views.get(given.id) ?? this.#add(given);
      setText(note, given.note);
      table.show(given.rows);
    }
  }

  /** @param {GivenTable} given */
  #add(given) {
    const panel = append(this.holder, "section", "panel");
    const heading = append(panel, "h2");
    heading.append(given.title, " ");
    const rows = append(panel, "div", "scroll");
    Object.assign(rows, { id: given.id, role: "region", ariaLabel: given.title, tabIndex: 0 });
    /** @type {Table<GivenRow>} */
    const table = new Table(rows, (row) => row.key, given.columns.map(givenColumn));
    const view = { panel, note: append(heading, "small"), table };
    this.#views.set(given.id, view);
    return view;
  }
}

/** @param {GivenTable["columns"][0]} column @param {number} index @returns {Column<GivenRow>} */
function givenColumn({ title, kind }, index) {
  /** @param {GivenRow} row */
  const cell = (row) => row.cells[index];
  const layout = kind === "prose" || kind === "number" ? kind : "";
  /** @type {Column<GivenRow>} */
  const column = {
    title,
    text: (row) => cell(row).text,
    hint: (row) => cell(row).hint ?? "",
    style: (row) => `${layout} ${cell(row).tone ?? ""}`,
  };
  /** @param {GivenRow} row */
  const value = (row) => cell(row).value ?? 0;
  switch (kind) {
    case "number":
      return { ...column, value };
    case "bar":
      return { ...column, value, bar: (row) => cell(row).share ?? 0 };
    case "time":
      return {
        ...column,
        text: (row) => format.instant(cell(row).text),
        value: (row) => Date.parse(cell(row).text),
        style: () => "number",
      };
    case "worker":
      return { ...column, text: (row) => format.worker(cell(row).text) };
    default:
      return column;
  }
}

/**
 * A worker that has left has no `status`, and is listed for the sake of its logs.
 * @typedef {{id: string, host: string, log: string | null, status?: WorkerJson, share?: Share, speed?: number | null, slow: boolean, loadShare: number}} WorkerRow
 */

/** @returns {Table<WorkerRow>} */
function newWorkerTable() {
  /** @param {string} title @param {(worker: WorkerJson) => number} value @param {(value: number) => string} text @returns {Column<WorkerRow>} */
  const measure = (title, value, text) => ({
    title,
    value: (row) => (row.status ? value(row.status) : -1),
    text: (row) => (row.status ? text(value(row.status)) : ""),
  });
  /** @param {string} title @param {(share: Share) => number} value @param {(value: number) => string} text @returns {Column<WorkerRow>} */
  const inJob = (title, value, text) => ({
    title,
    value: (row) => (row.share ? value(row.share) : -1),
    text: (row) => (row.share ? text(value(row.share)) : ""),
  });
  /** @param {WorkerRow} row */
  const remark = (row) => (!row.status ? " · left" : row.status.leaving ? " · leaving" : row.slow ? " · slow" : "");
  /** @param {number} value */
  const decimal = (value) => value.toFixed(2);
  /** @type {Column<WorkerRow>[]} */
  const real = [
    inJob("Bytes in", (share) => share.bytesRead, format.bytes),
    inJob("Bytes out", (share) => share.bytesWritten, format.bytes),
    measure("Rank", (worker) => worker.rank, String),
    measure("Weight", (worker) => worker.weight, decimal),
    measure("CPU", (worker) => worker.cpu, format.percent),
    measure("Memory", (worker) => worker.memory, format.percent),
    measure("Network", (worker) => worker.network, format.percent),
    measure(
      "Sending",
      (worker) => worker.bytesPerSecond,
      (rate) => `${format.bytes(rate)}/s`,
    ),
    measure("Connections", (worker) => worker.connections, String),
    {
      title: "Kernel",
      text: (row) => row.status?.kernel ?? "",
      hint: (row) => row.status?.kernelFallbackCause ?? "",
      style: (row) => (row.status?.kernelFallbackCause ? "warning" : ""),
    },
    { title: "Logs", text: () => "logs", link: (row) => row.log },
  ];
  return new Table(byId("workers"), (row) => row.id, [
    {
      title: "Worker",
      text: (row) => format.worker(row.id) + remark(row),
      hint: (row) => row.id,
      style: (row) => (remark(row) ? "warning" : ""),
    },
    { title: "Host", text: (row) => row.host },
    { ...measure("Load", (worker) => worker.loadSeconds, format.time), bar: (row) => row.loadShare },
    measure("Queue", (worker) => worker.tasks, GROUPED.format),
    { title: "Speed", text: (row) => row.speed?.toFixed(2) ?? "", value: (row) => row.speed ?? -1 },
    inJob("Done", (share) => share.tasks, GROUPED.format),
    ...(REPORT?.simulated ? [] : real),
  ]);
}

/** @param {WorkerJson[]} workers @param {Job | null} job @returns {WorkerRow[]} */
function workerRows(workers, job) {
  const slow = job ? slowIds(job) : new Set();
  const shares = new Map(job?.shares.map((share) => [share.id, share]));
  const speeds = new Map(job?.lanes.map((lane) => [lane.worker, lane.speed]));
  const present = new Map(workers.map((worker) => [worker.id, worker.speed]));
  const max = largest(workers.map((worker) => worker.loadSeconds)) || 1;
  return [
    ...workers.map((status) => ({
      ...status,
      status,
      slow: slow.has(status.id),
      loadShare: status.loadSeconds / max,
    })),
    ...(job?.lanes ?? [])
      .filter((lane) => !present.has(lane.worker))
      .map((lane) => ({ id: lane.worker, host: lane.host, log: lane.log, slow: false, loadShare: 0 })),
  ]
    .map((row) => ({
      ...row,
      share: shares.get(row.id),
      speed: speeds.get(row.id) ?? present.get(row.id),
    }))
    .sort((one, other) => NATURALLY.compare(one.id, other.id));
}
