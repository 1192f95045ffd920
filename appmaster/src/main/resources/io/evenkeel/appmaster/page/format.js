// Quantities and names as people read them.

/** @type {ReportJson | null} What a report was written with. The live page has none. */
const REPORT = JSON.parse(document.getElementById("report")?.textContent ?? "null");

const GROUPED = new Intl.NumberFormat("en-US");
const SIGNIFICANT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

const NATURALLY = new Intl.Collator("en", { numeric: true });

const format = {
  /** @param {number} seconds In a simulation, units of cost. */
  time(seconds) {
    if (REPORT?.simulated) return SIGNIFICANT.format(seconds);
    if (seconds > 0 && seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
    if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
    const whole = Math.round(seconds);
    const [large, small, units] =
      whole < 3600
        ? [Math.floor(whole / 60), whole % 60, ["min", "s"]]
        : [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, ["h", "min"]];
    return `${large} ${units[0]} ${String(small).padStart(2, "0")} ${units[1]}`;
  },

  /** @param {number} seconds A mark on an axis, which must not be rounded. */
  tick(seconds) {
    return GROUPED.format(seconds) + (REPORT?.simulated ? "" : " s");
  },

  /** @param {number} bytes */
  bytes(bytes) {
    const power = Math.min(5, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
    const amount = bytes / 1024 ** power;
    const unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power];
    return `${amount.toFixed(power > 0 && amount < 99.95 ? 1 : 0)} ${unit}`;
  },

  /** @param {number} share Rounded down, so that 100% means all. */
  percent: (share) => `${Math.floor(share * 100 + 1e-9)}%`,

  /** @param {number} number @param {string} noun @param {string} plural */
  count: (number, noun, plural = `${noun}s`) => `${GROUPED.format(number)} ${number === 1 ? noun : plural}`,

  /** @param {string} instant In ISO 8601. It is shown in the reader's time zone, with its date unless that is today's. */
  instant(instant) {
    const date = new Date(instant);
    return !REPORT && date.toDateString() === new Date().toDateString()
      ? date.toLocaleTimeString()
      : date.toLocaleString();
  },

  /** @param {JobSummary} job */
  state: (job) => `${STATES[job.state][0]} ${STATES[job.state][2]}`,

  /** @param {string} id A container goes by its number, after its master's if that is not the first. */
  worker(id) {
    const parts = /^container_.*_0*(\d+)_0*(\d+)$/.exec(id);
    if (!parts) return id.replace(/^(worker|local)-/, "#");
    return parts[1] === "1" ? `#${parts[2]}` : `#${parts[1]}.${parts[2]}`;
  },

  /** @param {{worker: string, host: string}} lane */
  lane: (lane) => format.worker(lane.worker) + (lane.host === lane.worker ? "" : ` on ${lane.host}`),
};

/** Each state's sign, tone and name, so that none depends on colour. Only the page concludes the last two. */
const STATES = {
  waiting: ["○", "quiet", "waiting"],
  running: ["▶", "", "running"],
  committing: ["▶", "", "committing"],
  succeeded: ["✓", "good", "succeeded"],
  failed: ["✕", "bad", "failed"],
  cancelled: ["■", "warning", "cancelled"],
  killed: ["■", "warning", "killed"],
  unknown: ["?", "quiet", "not known"],
};

/** @param {JobSummary} job */
function hasEnded(job) {
  return ["succeeded", "failed", "cancelled", "killed"].includes(job.state);
}

/** @param {Job} job Returns when its history breaks off, or null if it reaches the present or the job's end. */
function knownUntil(job) {
  return job.gaps.find((gap) => gap.to === null)?.from ?? null;
}

/** @param {Job} job The shares of a job that was cut off lack the tasks that were running then. */
function hasFinalShares(job) {
  return hasEnded(job) && !job.outdated && (job.state === "succeeded" || knownUntil(job) === null);
}

/** @param {Job} job Returns where its axes of time end. One that breaks off gets a little room to show that. */
function shownSeconds(job) {
  const last = knownUntil(job);
  return (last === null ? job.seconds : 1.12 * last) || 1;
}

/** @param {number[]} numbers */
function largest(numbers) {
  return numbers.reduce((max, each) => Math.max(max, each), 0);
}

/** @param {number} value @param {number} min @param {number} max */
function clamp(value, min, max) {
  return Math.max(min, Math.min(max, value));
}
