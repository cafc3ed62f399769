import type { Remote } from "comlink";
import type { Estimate, Experiment, Job, StudyProgress, StudyResult } from "./core-types";
import { type CoreWorker, MOST_CRASHES, WorkerCrash } from "./core-worker";
import { LabRun } from "./lab-run";
import { type RunOptions, asError } from "./messages";
import { analyst, maxTrainers, newId, runsInMemory } from "./pool";
import { type TrialStore, findingKey, modelKey } from "./trial-store";
import type { WorkerApi } from "./worker/main";

/** A reload loses at most this much of each trial under way. */
const SAVE_EVERY_MS = 15_000;
/** A result grows with the study, so it is fetched for at most this share of the time. */
const RESULT_SHARE = 0.05;

type StudyState = "opening" | "ready" | "running" | "stopping" | "finished" | "failed";

export interface StudyOptions extends Pick<RunOptions, "data" | "weights"> {
  /** The fewest trials to run side by side, even if they must share workers. */
  abreast?: number;
  /** The run to go on with for a job. One that has ended is taken as it is. */
  runOf?: (job: Job) => LabRun | undefined;
}

/** A study on the pool of workers. The core's planner decides what runs; this fetches and carries. */
export class StudyRun {
  state: StudyState = "opening";
  paused = false;
  progress: StudyProgress = { done: 0, total: 0, work_done: 0, work: 0 };
  estimate?: Estimate;
  /** With the trials so far. */
  result?: StudyResult;
  error?: Error;
  readonly running = new Map<LabRun, Job>();
  /** Why a trial last did without the engine that was asked for. */
  engineNote?: string;
  /** Settles once what was stored has been taken in. */
  opened: Promise<void>;

  private readonly id = newId();
  private worker?: CoreWorker;
  /** Workers with nothing to do wait here for a round to end, or for Resume. */
  private sleepers: (() => void)[] = [];
  /** Whether it stopped only because the planner's worker crashed. */
  private lostPlanner = false;
  /** How many of its largest trials the device's memory holds at once. */
  private room?: number;
  private nextResultAt = 0;
  private clock = { before: 0, since: 0, workAtStart: 0 };

  constructor(
    readonly experiment: Experiment,
    private readonly store: TrialStore,
    private readonly onChange: () => void,
    private readonly options: StudyOptions = {},
  ) {
    this.opened = this.open();
  }

  get active(): boolean {
    return this.state === "running" || this.state === "stopping";
  }

  /** On the clock, since it was last started and without pauses. */
  get seconds(): number {
    const { before, since } = this.clock;
    return before + (this.active && !this.paused ? (performance.now() - since) / 1000 : 0);
  }

  /** Whether it has done any work itself, and not only found it stored. */
  get hasTrained(): boolean {
    return this.seconds > 0 && this.progress.work_done > this.clock.workAtStart;
  }

  /** The share of the expected work that is done, with that of the trials under way. */
  get share(): number {
    let work = this.progress.work_done;
    for (const [{ progress, firstSamples = 0 }, job] of this.running) {
      const samples = (job.until ?? progress.total) - firstSamples;
      if (samples > 0)
        work += job.seconds * Math.min(1, (progress.samples - firstSamples) / samples);
    }
    return this.state === "finished" ? 1 : Math.min(1, work / (this.progress.work || 1));
  }

  /** By the estimate at first, and more and more by the pace so far. */
  get secondsLeft(): number {
    const { share, seconds, clock, progress, estimate } = this;
    const pace =
      (seconds + 5) / (share * progress.work - clock.workAtStart + 5 * (estimate?.workers ?? 1));
    return (1 - share) * progress.work * pace;
  }

  /** Works out the estimate again. */
  async refresh(): Promise<void> {
    await this.opened;
    if (this.state === "ready") await (this.opened = this.open());
  }

  /** Resolves when it has finished, failed or been cancelled. */
  async start(): Promise<void> {
    if (this.active) return;
    this.paused = false;
    this.clock = { before: 0, since: performance.now(), workAtStart: this.progress.work_done };
    this.become("running");
    await this.opened;
    const saving = setInterval(() => !this.paused && void this.saveRunning(), SAVE_EVERY_MS);
    for (let crashes = 0; ; crashes++) {
      await this.withPlanner(() => this.serveAll());
      if (!this.lostPlanner || crashes === MOST_CRASHES) break;
      this.become("running");
    }
    clearInterval(saving);
    this.clock.before = this.seconds;
    this.rest();
  }

  async setPaused(paused: boolean): Promise<void> {
    this.clock = { ...this.clock, before: this.seconds, since: performance.now() };
    this.paused = paused;
    this.wake();
    await Promise.all([...this.running.keys()].map((run) => run.setPaused(paused)));
    if (paused) await this.saveRunning();
  }

  /** Finished trials are kept, and so is the state of those under way. */
  cancel(): void {
    this.lostPlanner = false;
    this.stop();
  }

  private stop(): void {
    if (this.state !== "running") return;
    this.state = "stopping";
    for (const run of this.running.keys()) void run.stop();
    this.wake();
  }

  private async open(): Promise<void> {
    await this.withPlanner();
    if (!this.active) this.rest();
  }

  /** A planner lives only while it is used: the store holds all that a new one needs. */
  private async withPlanner(use?: () => Promise<void>): Promise<void> {
    this.error = undefined;
    this.lostPlanner = false;
    let release;
    try {
      release = (this.worker = analyst()).hold((cause) => this.fail(cause));
      await this.ask((api) => api.openStudy(this.id, this.experiment));
      await this.restore();
      await this.look("all");
      await use?.();
    } catch (thrown) {
      this.fail(thrown);
    }
    await this.ask((api) => api.closeStudy(this.id)).catch(() => undefined);
    release?.();
  }

  private rest(): void {
    const finished = this.progress.done === this.progress.total;
    this.become(this.error ? "failed" : finished ? "finished" : "ready");
  }

  private async ask<T>(request: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    return (this.worker ?? analyst()).call(request);
  }

  /** A damaged finding is simply found again. */
  private async restore(): Promise<void> {
    const take = async (key: string) => {
      const finding = await this.store.get(findingKey(key));
      return (
        !!finding &&
        this.record(key, finding).then(
          () => true,
          () => false,
        )
      );
    };
    for (let found = true; found;) {
      const keys = await this.ask((api) => api.waitingJobs(this.id));
      found = (await Promise.all(keys.map(take))).includes(true);
    }
  }

  private async record(key: string, finding: unknown): Promise<void> {
    const dropped = await this.ask((api) => api.recordJob(this.id, key, finding));
    await Promise.all(dropped.map((trial) => this.store.delete(modelKey(trial))));
  }

  private async look(at: "progress" | "result" | "all"): Promise<void> {
    const state = (workers: number) => this.ask((api) => api.studyState(this.id, workers));
    this.room ??= runsInMemory((await state(1)).estimate.memory);
    const { progress, estimate } = await state(Math.min(this.room, maxTrainers()));
    this.progress = progress;
    if (at === "all") this.estimate = estimate;
    if (at === "progress") return;
    const start = performance.now();
    this.result = await this.ask((api) => api.studyResult(this.id));
    this.nextResultAt = start + (performance.now() - start) / RESULT_SHARE;
  }

  private async serveAll(): Promise<void> {
    this.clock.workAtStart = this.progress.work_done;
    const abreast = Math.min(this.options.abreast ?? 1, this.room ?? 1);
    const lanes = Math.max(this.estimate?.workers ?? 1, abreast);
    const serve = (_: unknown, lane: number) =>
      this.serve(lane === 0).catch((thrown: unknown) => this.fail(thrown));
    await Promise.all(Array.from({ length: lanes }, serve));
    await this.look("all");
  }

  private async serve(short: boolean): Promise<void> {
    while (this.state === "running" && this.progress.done < this.progress.total) {
      // Made first, so that a wake during the question is not missed.
      const woken = this.sleep();
      const job = this.paused ? null : await this.ask((api) => api.takeJob(this.id, short));
      await (job ? this.work(job) : woken);
    }
  }

  private async work(job: Job): Promise<void> {
    const checkpoint = await this.store.get<Blob>(modelKey(job.trial));
    while (this.paused && this.state === "running") await this.sleep();
    if (this.state !== "running") return;
    const { data, weights, runOf } = this.options;
    const run = runOf?.(job) ?? new LabRun(job.experiment);
    const changed = () => {
      this.engineNote = run.engineNote ?? this.engineNote;
      this.onChange();
    };
    if (!run.result) run.start({ job, checkpoint, data, weights }, changed);
    this.running.set(run, job);
    try {
      await run.ended;
      if (run.problem) throw new Error(run.problem);
      await this.save(run, job);
      const { result, curve } = run;
      if (!result) return;
      const validation = curve.at(-1)?.metrics ?? {};
      const finding = run.finding ?? {
        ...result,
        experiment: job.experiment,
        validation,
        curve,
        by_length: [],
      };
      await this.store.set(findingKey(job.key), finding);
      await this.record(job.key, finding);
    } finally {
      this.running.delete(run);
    }
    await this.look(performance.now() < this.nextResultAt ? "progress" : "result");
    this.wake();
  }

  private async save(run: LabRun, job: Job): Promise<void> {
    const checkpoint = await run.checkpoint();
    if (checkpoint) await this.store.set(modelKey(job.trial), checkpoint);
  }

  private async saveRunning(): Promise<void> {
    // A run that fails says so itself.
    await Promise.allSettled([...this.running].map(([run, job]) => this.save(run, job)));
  }

  private fail(thrown: unknown): void {
    this.lostPlanner ||= thrown instanceof WorkerCrash && this.state === "running";
    this.error ??= asError(thrown);
    this.stop();
  }

  private sleep(): Promise<void> {
    return new Promise((wake) => this.sleepers.push(wake));
  }

  private wake(): void {
    for (const wake of this.sleepers.splice(0)) wake();
    this.onChange();
  }

  private become(state: StudyState): void {
    this.state = state;
    this.onChange();
  }
}
