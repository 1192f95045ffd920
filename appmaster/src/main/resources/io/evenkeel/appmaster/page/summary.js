// The job's headline, and the four questions that people come with.

const SLOW_BELOW = 0.7;
const EVEN_FROM = 0.9;
const FAIRLY_EVEN_FROM = 0.75;

/** @typedef {{answer: string, detail: string, tone?: string}} Answer */

/** @param {Job} job Returns the workers that are well below the median of the others, slowest first. */
function slowLanes(job) {
  const timed = job.lanes
    .flatMap((lane) => (lane.speed === null || lane.spans.length === 0 ? [] : [{ lane, speed: lane.speed }]))
    .sort((one, other) => one.speed - other.speed);
  const usual = timed[Math.floor(timed.length / 2)]?.speed ?? 1;
  return timed.map(({ lane, speed }) => ({ lane, share: speed / usual })).filter(({ share }) => share < SLOW_BELOW);
}

/** @param {Job} job @returns {Answer} */
function howFar(job) {
  const tasks = format.count(
    job.shares.reduce((sum, share) => sum + share.tasks, 0),
    "task",
  );
  const rate = REPORT?.simulated ? "" : `${format.rate(job)}, `;
  const retries = job.retries > 0 ? `, ${job.retries} tried again` : "";
  const detail = `${rate}${tasks} done${retries}`;
  const percent = format.percent(job.progress);
  if (job.state === "succeeded") return { answer: `Done in ${format.time(job.seconds)}`, detail };
  if (hasEnded(job))
    return { answer: `Ended at ${percent}`, detail: `After ${format.time(job.seconds)}, ${tasks} done${retries}` };
  if (job.state === "waiting") return { answer: "Waiting for workers", detail: `For ${format.time(job.seconds)}` };
  const left = job.secondsLeft === null ? "" : `, ${format.time(job.secondsLeft)} left`;
  return { answer: percent + left, detail: `${detail} in ${format.time(job.seconds)}` };
}

/** @param {Job} job @returns {Answer} */
function howEven(job) {
  const busy = job.lanes.filter((lane) => lane.left === null).map((lane) => lane.busySeconds);
  const now = job.samples.at(-1);
  if (hasEnded(job) && largest(busy) > 0) {
    const efficiency = busy.reduce((sum, each) => sum + each) / busy.length / largest(busy);
    return rateBalance(efficiency, `Mean busy time is ${format.percent(efficiency)} of the longest`);
  }
  if (!now) return { answer: "No load", detail: "" };
  const on = format.count(now.workers, "worker");
  return rateBalance(
    now.efficiency,
    `Evenness ${now.evenness.toFixed(3)} and efficiency ${now.efficiency.toFixed(2)} on ${on}`,
  );
}

/** @param {number} efficiency @param {string} detail @returns {Answer} */
function rateBalance(efficiency, detail) {
  if (efficiency >= EVEN_FROM) return { answer: "Even", detail, tone: "good" };
  if (efficiency >= FAIRLY_EVEN_FROM) return { answer: "Fairly even", detail };
  return { answer: "Uneven", detail, tone: "warning" };
}

/** @param {Job} job @returns {Answer} */
function whoIsSlow(job) {
  const slow = slowLanes(job);
  const gone = job.lanes.filter((lane) => lane.left !== null).length;
  const left = gone > 0 ? `. ${format.count(gone, "worker")} left` : "";
  if (slow.length === 0)
    return { answer: "None", detail: `No worker is below ${format.percent(SLOW_BELOW)} of the usual speed${left}` };
  const others = slow.length > 1 ? `, the slowest of ${slow.length}` : "";
  return {
    answer: format.lane(slow[0].lane),
    detail: `At ${format.percent(slow[0].share)} of the usual speed${others}${left}`,
    tone: "warning",
  };
}

/** @param {Job} job @returns {Answer} */
function whatWasDone(job) {
  const backups = job.figures.backups ?? 0;
  const answer =
    format.count(job.migrations, "migration") + (backups > 0 ? `, ${format.count(backups, "backup")}` : "");
  const slowest = slowLanes(job)[0]?.lane.worker;
  const relief = job.moves.filter((move) => move.from === slowest);
  /** @param {Move} move */
  const gainOf = ({ reason }) => reason.finishBefore - reason.finishAfter;
  // A job's first split only deals it out, and tells nothing of a slow worker.
  const greatest = relief
    .filter((move) => move.reason.entropyBefore > 0)
    .sort((one, other) => gainOf(other) - gainOf(one))[0];
  const move = greatest ?? job.moves.at(-1);
  if (!move) return { answer, detail: "Nothing has moved" };
  const { finishBefore, finishAfter } = move.reason;
  const gain = gainOf(move) > 0 ? `: ${format.time(finishBefore)} to go became ${format.time(finishAfter)}` : "";
  return { answer, detail: `Relieved ${format.worker(move.from)} at ${format.time(move.at)}${gain}` };
}

/** @param {Job} job */
function showSummary(job) {
  const [sign, tone] = STATES[job.state];
  setText(byId("description"), job.description);
  setText(byId("state"), `${sign} ${job.state}`);
  byId("state").className = `badge ${tone}`;
  const id = job.id === job.description ? "" : job.id;
  setText(byId("identity"), [id, job.policy && `policy ${job.policy}`].filter(Boolean).join(" · "));
  byId("progress").setAttribute("value", String(job.progress));
  byId("failure").hidden = job.error === null;
  setText(byId("error"), job.error ?? "");
  setLink(byId("error-log"), job.log);
  const answers = { "how-far": howFar, "how-even": howEven, "who-is-slow": whoIsSlow, "what-was-done": whatWasDone };
  for (const [question, answerTo] of Object.entries(answers)) {
    const { answer, detail, tone = "" } = answerTo(job);
    const [, large, small] = byId(question).children;
    setText(large, answer);
    setText(small, detail);
    large.className = `answer ${tone}`;
  }
  const gap = missingHistory(job);
  byId("gap").hidden = gap === "";
  setText(byId("gap"), gap);
}

/** @param {Job} job Says what its history lacks. */
function missingHistory(job) {
  if (job.lanes.length === 0 && hasEnded(job)) {
    return job.shares.length > 0 ? "This job's history is no longer kept." : "No worker took part in this job.";
  }
  return job.since > 0 ? `A new master took this job over at ${format.time(job.since)}. The charts begin there.` : "";
}
