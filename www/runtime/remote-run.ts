import { proxy } from "comlink";
import type { Experiment } from "./core-types";
import type { CoreWorker } from "./core-worker";
import { type Report, type RunListener, type RunOptions, asError } from "./messages";
import { newId, withTrainer } from "./pool";

/** The page's handle on a run in a worker. An error reaches the listener once, and closes it. */
export class RemoteRun {
  private readonly id = newId();
  private readonly opened: Promise<CoreWorker>;
  private release?: () => void;
  private closed = false;

  constructor(
    experiment: Experiment,
    private readonly listener: RunListener,
    options: RunOptions = {},
  ) {
    this.opened = withTrainer(experiment.engine, async (worker) => {
      this.release = worker.hold((cause) => this.hear(cause));
      const hear = (news: Report | Error) => {
        this.hear("progress" in news ? news : worker.noteFailure(news));
      };
      await worker.call((api) => api.openRun(this.id, experiment, options, proxy(hear)));
      return worker;
    });
    this.opened.catch((thrown: unknown) => this.hear(asError(thrown)));
  }

  /** Resolves once the worker has stopped or started. */
  async setPaused(paused: boolean): Promise<void> {
    await (await this.opened).call((api) => api.setPaused(this.id, paused));
  }

  async checkpoint(): Promise<Blob> {
    return (await this.opened).call((api) => api.checkpoint(this.id));
  }

  /** Resolves once the worker is free of it. */
  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.opened
      .then((worker) => worker.call((api) => api.closeRun(this.id)))
      // A run that never opened, or whose worker died, has nothing left to free.
      .catch(() => undefined)
      .finally(() => this.release?.());
  }

  private hear(news: Report | Error): void {
    if (this.closed) return;
    if (news instanceof Error) void this.close();
    this.listener(news);
  }
}
