import { type Remote, proxy } from "comlink";
import { AttemptsAhead } from "./attempts-ahead";
import type { CurvePoint, Experiment } from "./core-types";
import { type CoreWorker, MOST_CRASHES, WorkerCrash } from "./core-worker";
import { type Capture, type Report, type RunOptions, asError } from "./messages";
import { newId, spareTrainers, withTrainer } from "./pool";
import type { WorkerApi } from "./worker/main";

/** A run that a lab shows takes a checkpoint this often, unless something else has. */
const CHECKPOINT_EVERY_MS = 15_000;
/** Or less often, if that would take more than this share of its time. */
const CHECKPOINT_SHARE = 0.01;

const RESUMED = "A worker crashed, and the run went on from its last checkpoint.";

/** A worker's report, with the whole curve so far. */
export type News = Report & { curve: CurvePoint[] };

/**
 * The page's handle on a run in a worker. If the worker crashes, the run goes on in another. An
 * error reaches the listener once, and closes it.
 */
export class RemoteRun {
  private readonly id = newId();
  private opened: Promise<CoreWorker>;
  private release?: () => void;
  private readonly ahead?: AttemptsAhead;
  private closed = false;
  private finished = false;
  private crashes = 0;
  private checkpointAt = performance.now() + CHECKPOINT_EVERY_MS;

  /** `options` are kept up to date, so that they open the run as it was last known. */
  constructor(
    private readonly experiment: Experiment,
    private readonly listener: (news: News | Error) => void,
    private options: RunOptions = {},
  ) {
    this.opened = this.open();
    const { job, attempt, data } = options;
    const { engine, net, train } = experiment;
    if (job || attempt || engine !== "simd" || net.pretrain || !train.attempts) return;
    this.ahead = new AttemptsAhead(
      train.attempts,
      spareTrainers(),
      (attempt, onEnd) => {
        const hear = (news: News | Error) => {
          if (news instanceof Error) onEnd();
          else if (news.progress.done) onEnd(news.made);
        };
        const helper = new RemoteRun(experiment, hear, { attempt, data });
        return () => void helper.close();
      },
      // If the run's worker has failed, the run says so.
      (made) => void this.ask((api) => api.offerAttempt(this.id, made)).catch(() => undefined),
    );
  }

  /** Resolves once the worker has stopped or started. */
  async setPaused(paused: boolean): Promise<void> {
    this.options = { ...this.options, hold: paused };
    this.ahead?.stop();
    await this.ask((api) => api.setPaused(this.id, paused));
  }

  async capture(): Promise<Capture> {
    const start = performance.now();
    this.checkpointAt = Infinity;
    const captured = await this.ask((api) => api.capture(this.id));
    const took = performance.now() - start;
    this.checkpointAt = start + Math.max(CHECKPOINT_EVERY_MS, took / CHECKPOINT_SHARE);
    this.options = { ...this.options, checkpoint: captured.checkpoint };
    return captured;
  }

  /** Resolves once the worker is free of it. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    this.ahead?.stop();
    await this.ask((api) => api.closeRun(this.id))
      // A run that never opened, or whose worker died, has nothing left to free.
      .catch(() => undefined)
      .finally(() => this.release?.());
  }

  private open(): Promise<CoreWorker> {
    let curve: CurvePoint[] = [];
    const fail = (thrown: unknown) => opened === this.opened && this.fail(asError(thrown));
    const opened = withTrainer(this.experiment.engine, async (worker) => {
      this.release = worker.hold(fail);
      const hear = (news: Report | Error) => {
        if (!("progress" in news)) return void fail(worker.noteFailure(news));
        if (news.points.length > 0) curve = [...curve, ...news.points];
        if (opened === this.opened) this.hear({ ...news, curve });
      };
      await worker.call((api) => api.openRun(this.id, this.experiment, this.options, proxy(hear)));
      return worker;
    });
    opened.catch(fail);
    return opened;
  }

  /** If the run moves to another worker meanwhile, that one is asked. */
  private async ask<T>(request: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    const { opened } = this;
    try {
      return await (await opened).call(request);
    } catch (thrown) {
      if (opened === this.opened) throw thrown;
      return this.ask(request);
    }
  }

  private hear(news: News): void {
    if (this.closed) return;
    this.finished = news.progress.done;
    const { samples, total } = news.progress;
    if (!this.options.hold && samples < total) this.ahead?.follow(news.progress);
    const isDue = this.options.weights && !this.finished && performance.now() > this.checkpointAt;
    // If that fails, so does the run, which says so.
    if (isDue) this.capture().catch(() => undefined);
    const engineNote = news.engineNote ?? (this.crashes > 0 ? RESUMED : undefined);
    // Resume may have been pressed since it was opened.
    this.listener({ ...news, engineNote, held: news.held && !!this.options.hold });
  }

  private fail(error: Error): void {
    if (this.closed) return;
    if (error instanceof WorkerCrash && !this.finished && this.crashes++ < MOST_CRASHES) {
      this.opened = this.open();
      return;
    }
    void this.close();
    // No longer a crash, so that a study does not try it again as well.
    this.listener(error instanceof WorkerCrash ? new Error(error.message) : error);
  }
}
