import type {
  CurvePoint,
  EngineKind,
  Experiment,
  Finding,
  Progress,
  RunResult,
} from "./core-types";
import { type Capture, type Metrics, type RunOptions } from "./messages";
import { type News, RemoteRun } from "./remote-run";

/** Past this, a run keeps every second snapshot. */
const SNAPSHOT_BYTES = 24 << 20;

/** The states in which no worker is busy with a run. One that is `waiting` has yet to be opened. */
export const STATES_AT_REST = ["waiting", "paused", "cancelled", "ended", "failed"] as const;

type RunState = (typeof STATES_AT_REST)[number] | "starting" | "running" | "stopping";

export interface Snapshot {
  samples: number;
  weights: Float32Array;
}

/** All that a lab shows of a run. */
export interface RunRecord {
  state: RunState;
  progress: Pick<Progress, "samples" | "total" | "seconds" | "attempts">;
  /** The one that is running, and in the end the one that the result is owed to. */
  engine?: EngineKind;
  engineNote?: string;
  curve: CurvePoint[];
  baselines: Partial<Record<string, Metrics>>;
  snapshots: Snapshot[];
  classifier?: Float32Array;
  result?: RunResult;
  /** Why it failed. */
  problem?: string;
}

const RECORDED = [
  "state",
  "progress",
  "engine",
  "engineNote",
  "curve",
  "baselines",
  "snapshots",
  "classifier",
  "result",
  "problem",
] as const;

/** Two runs with one key have the same settings. */
export const runKey = (experiment: Experiment) => JSON.stringify(experiment);

/** One run. It outlasts its worker, and an unfinished one can always be started again. */
export class LabRun implements RunRecord {
  state: RunState = "waiting";
  progress = { samples: 0, total: 0, seconds: 0, attempts: 0 };
  engine?: EngineKind;
  engineNote?: string;
  curve: CurvePoint[] = [];
  baselines: RunRecord["baselines"] = {};
  snapshots: Snapshot[] = [];
  classifier?: Float32Array;
  result?: RunResult;
  problem?: string;
  finding?: Finding;
  /** Where it was at its first report. */
  firstSamples?: number;
  /** Equal for runs of one experiment. */
  readonly key: string;
  /** Settles when the latest start has come to its end. */
  ended = Promise.resolve();
  private onEnd?: () => void;
  private onChange?: () => void;
  private remote?: RemoteRun;
  private isLive = false;

  constructor(
    readonly experiment: Experiment,
    /** Its checkpoint, while it has no worker. */
    private saved?: Blob,
    readonly id = Math.random().toString(36).slice(2),
  ) {
    this.key = runKey(experiment);
  }

  get hasBegun(): boolean {
    return this.state !== "waiting" || this.snapshots.length > 0;
  }

  get active(): boolean {
    return ["starting", "running", "stopping", "paused"].includes(this.state);
  }

  get paused(): boolean {
    return this.state === "paused" || this.state === "stopping";
  }

  /** Whether a worker is changing it. */
  get isMoving(): boolean {
    return this.active && this.state !== "paused";
  }

  /** Whether its weights came without their training. */
  get isImported(): boolean {
    return !!this.result && this.result.samples < this.progress.samples;
  }

  /** From where it is. With `hold`, an unfinished one only reports that, and waits. */
  start(options: RunOptions, onChange: () => void): void {
    if (this.remote || this.isMoving) return void this.setPaused(false);
    [this.onChange, this.isLive] = [onChange, options.weights === "live"];
    this.firstSamples = this.problem = undefined;
    this.ended = new Promise((resolve) => (this.onEnd = resolve));
    const from = { ...options, checkpoint: this.saved ?? options.checkpoint };
    this.remote = new RemoteRun(this.experiment, (news) => this.hear(news), from);
    this.become("starting");
  }

  /** For a run that has a worker. */
  async setPaused(paused: boolean): Promise<void> {
    const { remote } = this;
    if (!remote || paused === this.paused) return;
    this.become(paused ? "stopping" : "running");
    // A failure reaches `hear`.
    await remote.setPaused(paused).catch(() => undefined);
    const captured = paused ? await remote.capture().catch(() => undefined) : undefined;
    if (!captured || this.state !== "stopping" || remote !== this.remote) return;
    Object.assign(this, this.at(captured));
    this.become("paused");
  }

  /** Frees its worker, and keeps where it had got to. */
  async stop(state: "paused" | "cancelled" | "ended" = "cancelled"): Promise<void> {
    const { remote } = this;
    if (!remote) {
      if (this.state === "paused") this.become(state);
      return this.ended;
    }
    this.remote = undefined;
    if (state !== "ended") this.become("stopping");
    const capturing = remote.setPaused(true).then(() => remote.capture());
    const captured = await capturing.catch(() => undefined);
    void remote.close();
    this.saved = captured?.checkpoint ?? this.saved;
    if (captured && state !== "ended") Object.assign(this, this.at(captured));
    this.become(state);
    this.onEnd?.();
  }

  async checkpoint(): Promise<Blob | undefined> {
    if (this.remote) return (await this.remote.capture()).checkpoint;
    await this.ended;
    return this.saved;
  }

  /** As it would be if it were paused now, so that its record and its checkpoint agree. */
  async record(): Promise<RunRecord & { checkpoint?: Blob }> {
    const captured = this.state === "starting" ? undefined : await this.remote?.capture();
    if (!this.remote) await this.ended;
    const moment = captured && this.isMoving ? this.at(captured) : undefined;
    const state = this.isMoving ? (this.saved || captured ? "paused" : "waiting") : this.state;
    return {
      ...this.shown,
      ...moment,
      state,
      checkpoint: (this.remote && captured?.checkpoint) ?? this.saved,
    };
  }

  get shown(): RunRecord {
    return Object.fromEntries(RECORDED.map((field) => [field, this[field]])) as Pick<
      this,
      (typeof RECORDED)[number]
    >;
  }

  private hear(news: News | Error): void {
    if (!this.remote) return;
    if (news instanceof Error) {
      [this.remote, this.problem] = [undefined, news.message];
      this.become("failed");
      this.onEnd?.();
      return;
    }
    const { progress, curve, baselines, classifier, result, finding } = news;
    this.firstSamples ??= progress.samples;
    this.classifier = classifier ?? this.classifier;
    this.engine = result?.engine ?? progress.engine;
    this.engineNote = news.engineNote;
    this.curve = curve;
    this.baselines = baselines ?? this.baselines;
    // A report can arrive after the pause that followed it.
    if (this.state !== "paused" || news.held || result) Object.assign(this, this.at(news));
    if (result) {
      Object.assign(this, { result, finding });
      void this.stop("ended");
    } else if (news.held) this.become("paused");
    else this.become(this.state === "starting" ? "running" : this.state);
  }

  private at({
    progress: { samples, total, seconds, attempts },
    weights,
  }: Omit<Capture, "checkpoint">) {
    const progress = { samples, total, seconds, attempts };
    if (!weights) return { progress, snapshots: this.snapshots };
    let earlier = this.isLive ? [] : this.snapshots.filter((other) => other.samples < samples);
    if (earlier.length * weights.byteLength > SNAPSHOT_BYTES)
      earlier = earlier.filter((_, index) => index % 2 === 0);
    return { progress, snapshots: [...earlier, { samples, weights }] };
  }

  private become(state: RunState): void {
    this.state = state;
    this.onChange?.();
  }
}
