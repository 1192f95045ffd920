// Puts the parts together, and feeds them from the report's data or by polling the master.

const POLL_MILLIS = 1000;
const MAX_WAIT_MILLIS = 20_000;

class Page {
  /** @type {ApplicationJson | null} */
  application = null;
  /** @type {Job | null} */
  job = null;
  #charts = newCharts();
  #bars = new LoadBars();
  #timeline = new Timeline();
  #maps = new Maps();
  #jobs = newJobTable();
  #moves = newMoveTable();
  #downloads = newDownloadTable();
  #workers = newWorkerTable();
  #filter = /** @type {HTMLInputElement} */ (byId("filter"));

  constructor() {
    this.#filter.oninput = () => this.show();
    addEventListener("resize", () => this.show());
    const dark = matchMedia("(prefers-color-scheme: dark)");
    this.#setTheme(dark.matches);
    dark.onchange = () => this.#setTheme(dark.matches);
    byId("theme").onclick = () => this.#setTheme(document.documentElement.dataset.theme !== "dark");
  }

  show() {
    const { application, job } = this;
    const jobs = application?.jobs ?? [];
    byId("jobs-panel").hidden = jobs.length < 2;
    byId("no-job").hidden = !application || jobs.length > 0 || !!application.serving;
    byId("job").hidden = !job;
    this.#jobs.show(
      [...jobs].reverse().sort((one, other) => +hasEnded(one) - +hasEnded(other)),
      job?.id,
    );
    showDownloads(this.#downloads, application?.serving ?? null);
    this.#showWorkers();
    if (!job) return;
    document.title = `${hasEnded(job) ? job.state : format.percent(job.progress)} · ${job.description} · Evenkeel`;
    showSummary(job);
    byId("history").hidden = job.lanes.length === 0;
    if (job.lanes.length === 0) return;
    job.lanes.sort((one, other) => NATURALLY.compare(one.worker, other.worker));
    this.#charts.forEach((chart) => chart.show(job));
    this.#bars.show(job);
    this.#timeline.show(
      job,
      job.lanes.filter((lane) => this.#matches(lane.worker, lane.host)),
    );
    this.#maps.show(job);
    showMoves(this.#moves, job);
  }

  #showWorkers() {
    const { application, job } = this;
    const rows = workerRows(application?.workers ?? job?.workers ?? [], job);
    byId("workers-panel").hidden = !application && rows.length === 0;
    this.#workers.show(rows.filter((row) => this.#matches(row.id, row.host)));
    setText(
      byId("workers-note"),
      application
        ? `${application.workers.length} of ${application.wantedWorkers}, each with ` +
            `${format.count(application.workerCores, "core")} and ${format.bytes(application.workerMemoryBytes)}`
        : "as the job ended",
    );
  }

  /** @param {string} id @param {string} host */
  #matches(id, host) {
    return `${format.worker(id)} ${id} ${host}`.toLowerCase().includes(this.#filter.value.trim().toLowerCase());
  }

  /** @param {boolean} dark */
  #setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    setText(byId("theme"), dark ? "Light theme" : "Dark theme");
    this.show();
  }
}

/** Keeps a page up to date. YARN's proxy passes on neither WebSockets nor server-sent events. */
class Poller {
  /** The proxy serves the page with or without the last slash. */
  #base = location.pathname.replace(/\/?$/, "/");
  #paused = false;
  #round = 0;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    byId("links").hidden = byId("pause").hidden = false;
    byId("metrics-link").setAttribute("href", `${this.#base}metrics`);
    byId("pause").onclick = () => {
      this.#paused = !this.#paused;
      setText(byId("pause"), this.#paused ? "Resume" : "Pause");
      this.poll();
    };
    addEventListener("hashchange", () => this.poll());
    document.addEventListener("visibilitychange", () => this.#paused || this.poll());
  }

  /** A new call overtakes any that is under way. */
  async poll() {
    const round = ++this.#round;
    const start = performance.now();
    try {
      /** @type {ApplicationJson} */
      const application = await this.#get("application");
      const job = await this.#jobToShow(application.jobs);
      if (round !== this.#round) return;
      setText(byId("application"), application.applicationId);
      setText(byId("app-option"), `--app ${application.applicationId}`);
      byId("json-link").setAttribute("href", `${this.#base}api/v1/${job ? `jobs/${job.id}` : "application"}`);
      Object.assign(this.page, { application, job });
      this.#tell(this.#paused ? "❚❚ paused" : "● live", this.#paused ? "quiet" : "good");
    } catch {
      this.#tell("✕ No answer from the master, which has ended or is restarting. This is its last state.", "bad");
    }
    this.page.show();
    // A large job is asked for less often, so that a page takes a fifth of the time at most.
    const wait = clamp(4 * (performance.now() - start), POLL_MILLIS, MAX_WAIT_MILLIS);
    setTimeout(() => round === this.#round && !this.#paused && !document.hidden && this.poll(), wait);
  }

  /** The one in the address, or else the latest that is running. @param {JobSummary[]} jobs @returns {Promise<Job | null>} */
  async #jobToShow(jobs) {
    const chosen =
      jobs.find((job) => `#${job.id}` === location.hash) ?? jobs.filter((job) => !hasEnded(job)).at(-1) ?? jobs.at(-1);
    const shown = this.page.job;
    if (!chosen) return null;
    return shown?.id === chosen.id && hasEnded(shown) ? shown : this.#get(`jobs/${chosen.id}`);
  }

  /** @param {string} path */
  async #get(path) {
    const response = await fetch(`${this.#base}api/v1/${path}`, { signal: AbortSignal.timeout(MAX_WAIT_MILLIS) });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.json();
  }

  /** @param {string} words @param {string} tone */
  #tell(words, tone) {
    setText(byId("contact"), words);
    byId("contact").className = tone;
  }
}

function start() {
  const page = new Page();
  if (!REPORT) {
    new Poller(page).poll();
    return;
  }
  const ranOn = REPORT.simulated ? "simulated, in the units of the costs" : (REPORT.applicationId ?? "without YARN");
  setText(byId("application"), `${ranOn} · report of ${new Date(REPORT.written).toLocaleString()}`);
  page.job = REPORT.job;
  page.show();
}

start();
