import type { ReactiveControllerHost } from "lit";
import type { Description, Experiment, StudyResult } from "../../runtime/core-types";
import { loadMnist } from "../../runtime/image-sets";
import { type PackedImages, asError } from "../../runtime/messages";
import { describe } from "../../runtime/describe";
import { analyst } from "../../runtime/pool";
import { StudyRun, type StudyOptions } from "../../runtime/study-run";
import { untitled } from "../../sharing/work";
import { whenSeen } from "../../views/seen";
import { onRemoval } from "../common/removal";
import type { Settings } from "../common/settings";
import { Arranged } from "./series";
import { store } from "./shelf";

/** The waits before each timing, in which the page settles and the browser optimises the core. */
const TIMING_WAITS_MS = [400, 300, 300];

/** The study that a lab's settings describe, with whatever of it this browser has already run. */
export class Session {
  run!: StudyRun;
  /** What is drawn. It outlasts a change of settings until the new study has opened. */
  shown?: Arranged;
  /** A result from a file, which is shown in place of the run's. */
  opened?: StudyResult;
  notice?: string;
  /** Whether the run's estimate is from a timing that can be trusted. */
  timed = false;
  private described?: Description;
  private options: StudyOptions = {};
  /** Where the study that was last run from this lab's starting point is noted. */
  private readonly memory: string;

  constructor(
    private readonly host: ReactiveControllerHost & Element,
    readonly settings: Settings,
    recalls: boolean,
  ) {
    this.memory = `last ${JSON.stringify(settings.now.experiment)}`;
    onRemoval(host, () => this.run.cancel());
    if (recalls) void this.recall(settings.now);
    void whenSeen(host).then(() => this.timeMachine());
  }

  /** Call before each render. A study under way is never replaced. */
  update(): void {
    const { now } = this.settings;
    if (now !== this.described && !(this.described && this.run.active)) {
      this.described = now;
      if (JSON.stringify(this.opened?.experiment) !== JSON.stringify(now.experiment))
        this.opened = undefined;
      this.notice = undefined;
      this.run = new StudyRun(
        now.experiment,
        store,
        () => this.host.requestUpdate(),
        (this.options = {}),
      );
    }
    const result = this.opened ?? this.run.result;
    if (result && result !== this.shown?.result) this.shown = new Arranged(result);
  }

  async start(): Promise<void> {
    const now = await this.settings.settled();
    this.update();
    const { run, options } = this;
    try {
      options.data = await this.images(now);
      this.notice = undefined;
    } catch (thrown) {
      this.notice = asError(thrown).message;
    }
    this.host.requestUpdate();
    if (this.notice || run !== this.run || !this.host.isConnected) return;
    this.opened = undefined;
    void store.set(this.memory, now.experiment);
    await run.start();
  }

  async open(result: StudyResult): Promise<void> {
    const described = untitled(await describe(result.experiment));
    this.opened = { ...result, experiment: described.experiment };
    this.settings.replace(described);
  }

  async forget(): Promise<void> {
    await store.clear();
    this.described = undefined;
    this.host.requestUpdate();
  }

  private async timeMachine(): Promise<void> {
    for (const wait of TIMING_WAITS_MS) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      // If the worker has failed, the run says so.
      await analyst()
        .call((api) => api.timeMachine())
        .catch(() => undefined);
    }
    await this.run.refresh();
    this.timed = true;
    this.host.requestUpdate();
  }

  private async images({
    experiment: { task },
    on_mnist,
  }: Description): Promise<PackedImages | undefined> {
    if (task.kind !== "images") return undefined;
    if (!on_mnist)
      throw new Error(
        `This page has only MNIST. Run a study on ${task.data.name} with the command line.`,
      );
    this.notice = "Loading MNIST…";
    this.host.requestUpdate();
    const { info, packed } = await loadMnist(task.data);
    return { info, packed };
  }

  /** After a reload, goes back to the study that was last run here, unless the reader was quicker. */
  private async recall(initial: Description): Promise<void> {
    const last = await store.get<Experiment>(this.memory);
    const described = last && (await describe(last).catch(() => undefined));
    if (described && this.settings.now === initial && !this.run.active)
      this.settings.replace(described);
  }
}
