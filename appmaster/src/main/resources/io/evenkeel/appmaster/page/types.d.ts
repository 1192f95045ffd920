// The JSON that the scripts read, as docs/api.md describes it. Only the type checker uses this file.

import "uplot";

declare global {
  interface WorkerJson {
    id: string;
    host: string;
    tasks: number;
    loadSeconds: number;
    speed: number;
    leaving: boolean;
    rank: number;
    weight: number;
    cpu: number;
    memory: number;
    network: number;
    connections: number;
    bytesPerSecond: number;
    kernel: string | null;
    kernelFallbackCause: string | null;
    log: string | null;
  }

  interface JobSummary {
    id: string;
    description: string;
    policy: string;
    state: "waiting" | "running" | "committing" | "succeeded" | "failed" | "cancelled";
    progress: number;
    seconds: number;
    secondsLeft: number | null;
    rate: number;
    rateUnit: string;
    migrations: number;
    retries: number;
    error: string | null;
    log: string | null;
  }

  interface ApplicationJson {
    applicationId: string;
    wantedWorkers: number;
    workerCores: number;
    workerMemoryBytes: number;
    workers: WorkerJson[];
    jobs: JobSummary[];
    serving: Serving | null;
  }

  interface Serving {
    directory: string;
    completed: number;
    sentBytes: number;
    downloads: Download[];
  }

  interface Download {
    id: string;
    started: string;
    protocol: string;
    client: string;
    link: string;
    path: string;
    offset: number;
    length: number;
    worker: string | null;
    state: "active" | "complete" | "interrupted" | "failed" | "refused";
    sentBytes: number;
    seconds: number;
    reason: string | null;
  }

  type Phase = "reading" | "computing" | "writing" | "sending";

  interface Span {
    start: number;
    end: number;
    task: string;
    outcome: "running" | "succeeded" | "failed" | "lost" | "cancelled" | "merged";
    attempts: number;
    failures: number;
    retries: number;
    backups: number;
    phases: { phase: Phase; after: number }[];
    error?: string;
  }

  interface Lane {
    worker: string;
    host: string;
    log: string | null;
    load: number;
    busySeconds: number;
    speed: number | null;
    left: number | null;
    spans: Span[];
  }

  interface Sample {
    at: number;
    workers: number;
    entropy: number;
    evenness: number;
    efficiency: number;
    migrations: number;
  }

  interface Move {
    at: number;
    task: string;
    from: string;
    to: string;
    reason: {
      remedy: "move" | "swap" | "split" | "backup";
      finishBefore: number;
      finishAfter: number;
      entropyBefore: number;
      entropyAfter: number;
    };
  }

  interface Piece {
    from: number;
    to: number;
    worker: string;
    task: string;
    tasks: number;
    mixed: boolean;
    done: boolean;
  }

  interface ResultMap {
    title: string;
    unit: "rows" | "bytes";
    extent: number;
    pieces: Piece[];
  }

  interface Job extends JobSummary {
    figures: Record<string, number | undefined>;
    shares: { id: string; tasks: number; busySeconds: number }[];
    threshold: number | null;
    since: number;
    workers: WorkerJson[];
    samples: Sample[];
    lanes: Lane[];
    moves: Move[];
    movesOmitted: number;
    maps: ResultMap[];
  }

  interface ReportJson {
    version: number;
    written: string;
    applicationId: string | null;
    simulated: boolean;
    job: Job;
  }

  interface Box {
    x: number;
    y: number;
    width: number;
    height: number;
  }
}
