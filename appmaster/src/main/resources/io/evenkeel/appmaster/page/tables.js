// The tables of jobs, migrations, downloads and workers.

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
    { title: "State", text: (job) => `${STATES[job.state][0]} ${job.state}`, style: (job) => STATES[job.state][1] },
    {
      title: "Progress",
      text: (job) => format.percent(job.progress),
      value: (job) => job.progress,
      bar: (job) => job.progress,
    },
    { title: "Rate", text: format.rate, value: (job) => job.rate },
    { title: "Time", text: (job) => format.time(job.seconds), value: (job) => job.seconds },
    {
      title: "Left",
      text: (job) => (job.secondsLeft === null ? "" : format.time(job.secondsLeft)),
      value: (job) => job.secondsLeft ?? 0,
    },
    { title: "Migrations", text: (job) => GROUPED.format(job.migrations), value: (job) => job.migrations },
    { title: "Cause of failure", text: (job) => job.error?.split("\n")[0].slice(0, 120) ?? "", style: () => "prose" },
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
      text: ({ reason }) => `${format.time(reason.finishBefore)} → ${format.time(reason.finishAfter)}`,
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

/** @returns {Table<Download>} */
function newDownloadTable() {
  const tones = { active: "", complete: "good", interrupted: "quiet", failed: "bad", refused: "warning" };
  /** @param {Download} download */
  const rate = ({ sentBytes, seconds }) => (seconds > 0 ? sentBytes / seconds : 0);
  return new Table(byId("downloads"), (download) => `${download.id} ${download.state}`, [
    { title: "File", text: (download) => download.path, hint: (download) => download.id, style: () => "prose" },
    { title: "State", text: (download) => download.state, style: (download) => tones[download.state] },
    {
      title: "Sent",
      text: ({ sentBytes, length }) => `${format.bytes(sentBytes)} of ${format.bytes(length)}`,
      hint: ({ offset }) => `From byte ${GROUPED.format(offset)}`,
      value: (download) => download.sentBytes,
      bar: ({ sentBytes, length }) => (length > 0 ? sentBytes / length : 1),
    },
    { title: "Rate", text: (download) => `${format.bytes(rate(download))}/s`, value: rate },
    {
      title: "Began",
      text: (download) => new Date(download.started).toLocaleTimeString(),
      value: (download) => Date.parse(download.started),
    },
    { title: "Client", text: ({ protocol, client }) => `${protocol} ${client}` },
    { title: "Link", text: (download) => download.link },
    { title: "Worker", text: ({ worker }) => (worker === null ? "relayed" : format.worker(worker)) },
    { title: "Reason", text: (download) => download.reason ?? "", style: () => "prose" },
  ]);
}

/** @param {Table<Download>} table @param {Serving | null} serving */
function showDownloads(table, serving) {
  byId("downloads-panel").hidden = !serving;
  if (!serving) return;
  table.show(serving.downloads);
  const active = serving.downloads.filter((download) => download.state === "active").length;
  setText(
    byId("downloads-note"),
    `from ${serving.directory}: ${active} active, ${GROUPED.format(serving.completed)} completed, ` +
      `${format.bytes(serving.sentBytes)} sent`,
  );
}

/**
 * A worker that has left has no `status`, and is listed for the sake of its logs.
 * @typedef {{id: string, host: string, log: string | null, status?: WorkerJson, slow: boolean, loadShare: number}} WorkerRow
 */

/** @returns {Table<WorkerRow>} */
function newWorkerTable() {
  /** @param {string} title @param {(worker: WorkerJson) => number} value @param {(value: number) => string} text @returns {Column<WorkerRow>} */
  const measure = (title, value, text) => ({
    title,
    value: (row) => (row.status ? value(row.status) : -1),
    text: (row) => (row.status ? text(value(row.status)) : ""),
  });
  /** @param {WorkerRow} row */
  const remark = (row) => (!row.status ? " · left" : row.status.leaving ? " · leaving" : row.slow ? " · slow" : "");
  /** @param {number} value */
  const decimal = (value) => value.toFixed(2);
  /** @type {Column<WorkerRow>[]} */
  const real = [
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
    measure("Speed", (worker) => worker.speed, decimal),
    ...(REPORT?.simulated ? [] : real),
  ]);
}

/** @param {WorkerJson[]} workers @param {Job | null} job @returns {WorkerRow[]} */
function workerRows(workers, job) {
  const slow = new Set(job ? slowLanes(job).map(({ lane }) => lane.worker) : []);
  const present = new Set(workers.map((worker) => worker.id));
  const most = largest(workers.map((worker) => worker.loadSeconds)) || 1;
  return [
    ...workers.map((status) => ({
      ...status,
      status,
      slow: slow.has(status.id),
      loadShare: status.loadSeconds / most,
    })),
    ...(job?.lanes ?? [])
      .filter((lane) => !present.has(lane.worker))
      .map((lane) => ({ id: lane.worker, host: lane.host, log: lane.log, slow: false, loadShare: 0 })),
  ].sort((one, other) => NATURALLY.compare(one.id, other.id));
}
