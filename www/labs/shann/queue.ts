import type { ReactiveControllerHost } from "lit";
import type { Experiment } from "../../runtime/core-types";
import type { PackedImages } from "../../runtime/messages";
import { MAX_TRAINERS } from "../../runtime/pool";
import { LabRun } from "../common/lab-run";
import type { Pausable } from "../common/settings-lab";

export type QueuedRun = LabRun<{ experiment: Experiment }>;

/** Enough to keep every trainer busy, and to show one seed of each network side by side. */
const AT_ONCE = Math.max(4, MAX_TRAINERS);

const keyOf = (experiment: Experiment) => JSON.stringify(experiment);

/** Runs experiments a few at a time, and keeps every run, so that none is needed twice. */
export class RunQueue implements Pausable {
  paused = false;
  /** What was last asked for, and how long it has run on the clock. */
  batch: Experiment[] = [];
  seconds = 0;
  /** Rises whenever a curve or a result changes. */
  version = 0;
  private readonly runs = new Map<string, QueuedRun>();
  private waiting: Experiment[] = [];
  private data?: PackedImages;
  private clockReadAt = 0;

  constructor(private readonly host: ReactiveControllerHost & Element) {
    host.addController(this);
  }

  hostDisconnected(): void {
    // Moving an element disconnects it only for a moment.
    queueMicrotask(() => {
      if (!this.host.isConnected) this.cancel();
    });
  }

  get(experiment: Experiment): QueuedRun | undefined {
    return this.runs.get(keyOf(experiment));
  }

  get active(): boolean {
    return this.waiting.length + this.running.length > 0;
  }

  /** Skips what has finished, unless that is all of it. */
  start(experiments: Experiment[], { info, packed }: PackedImages): void {
    const distinct = [
      ...new Map(experiments.map((experiment) => [keyOf(experiment), experiment])).values(),
    ];
    const missing = distinct.filter((experiment) => !this.get(experiment)?.result);
    this.batch = missing.length > 0 ? missing : distinct;
    for (const experiment of this.batch) this.runs.delete(keyOf(experiment));
    Object.assign(this, {
      waiting: [...this.batch],
      data: { info, packed },
      seconds: 0,
      paused: false,
    });
    this.clockReadAt = performance.now();
    this.changed();
  }

  async setPaused(paused: boolean): Promise<void> {
    this.readClock();
    this.paused = paused;
    await Promise.all(this.running.map((run) => run.setPaused(paused)));
    this.changed();
  }

  cancel(): void {
    this.waiting = [];
    for (const run of this.running) run.cancel();
    this.changed();
  }

  private get running(): QueuedRun[] {
    return [...this.runs.values()].filter((run) => run.active);
  }

  private readClock(): void {
    const now = performance.now();
    if (!this.paused) this.seconds += (now - this.clockReadAt) / 1000;
    this.clockReadAt = now;
  }

  private changed(): void {
    this.readClock();
    const room = this.paused ? 0 : AT_ONCE - this.running.length;
    for (const experiment of this.waiting.splice(0, room)) {
      const options = { data: this.data, weights: "live" } as const;
      this.runs.set(keyOf(experiment), new LabRun({ experiment }, () => this.changed(), options));
    }
    this.version = [...this.runs.values()].reduce(
      (sum, run) => sum + run.curve.length + (run.result ? 2 : 1),
      0,
    );
    this.host.requestUpdate();
  }
}
