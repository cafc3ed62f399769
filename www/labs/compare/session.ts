import type { Description, StudyResult } from "../../runtime/core-types";
import { loadMnist } from "../../runtime/image-sets";
import { type PackedImages, asError } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { StudyRun, type StudyOptions } from "../../runtime/study-run";
import { modelKey } from "../../runtime/trial-store";
import { bytes, duration, plural } from "../../views/format";
import { whenSeen } from "../../views/seen";
import { DRAWN } from "../../work/packing";
import { type Model, dataOf, ownData, takesOwnData } from "../../work/state";
import { trainedMark } from "../../work/work";
import type { PanelLab } from "../common/panel-lab";
import { onRemoval } from "../common/removal";
import { linkVerdict, statusView } from "../common/status";
import { jobsDone, studyNews, underWay } from "../common/study-status";
import type { Trainee } from "../common/train-button";
import { StudySeries } from "./series";
import { store } from "./shelf";

/** The waits before each timing, in which the page settles and the browser optimises the core. */
const TIMING_WAITS_MS = [400, 300, 300];

export const storageNotice = () =>
  store.refused && "Storage is full or blocked, so a reload will lose trials.";

/** The study that a lab's settings describe, with whatever of it this browser has already run. */
export class Session implements Trainee {
  readonly panel = "setup";
  run!: StudyRun;
  /** What is drawn. It outlasts a change of settings until the new study has opened. */
  shown?: StudySeries;
  private notice?: string;
  /** Whether the run's estimate is from a timing that can be trusted. */
  private timed = false;
  private described?: Description;
  private options: StudyOptions = {};
  /** The run's result when the work last took it. */
  private noted?: StudyResult;

  constructor(
    private readonly lab: PanelLab,
    private readonly standIn: () => string | undefined,
  ) {
    onRemoval(lab, () => this.run.cancel());
    void whenSeen(lab).then(() => this.timeMachine());
  }

  /** Call before each render. */
  update(): void {
    const { lab } = this;
    const { now } = lab.settings;
    if (now !== this.described) {
      if (this.described) this.run.cancel();
      [this.described, this.notice, this.options] = [now, undefined, {}];
      this.run = new StudyRun(now.experiment, store, () => lab.requestUpdate(), this.options);
    }
    if (!this.run.active && this.run.result) this.note(this.run.result);
    const result = (this.run.active ? undefined : lab.history.now.study?.result) ?? this.run.result;
    if (result && result !== this.shown?.result) this.shown = new StudySeries(result);
  }

  /** The work keeps the result that it came with, unless this browser has more or has just run it. */
  private note(result: StudyResult): void {
    const [{ history }, { run }] = [this.lab, this];
    const { study, models } = history.now;
    const isFresh = run.hasTrained && result !== this.noted;
    this.noted = result;
    if (isFresh || result.trials.length > (study?.result.trials.length ?? 0))
      history.note({ study: { result, seconds: run.hasTrained ? run.seconds : 0 } });
    const isLacking = (key: string) => !models.some((model) => model.key === key);
    const lacking = result.trials
      .filter(({ key }) => isLacking(key) && result.cells.some(({ best }) => best === key))
      .map(({ key, experiment, parameters }): Model => {
        const load = () => store.get<Blob>(modelKey(key));
        return { key, experiment, bytes: 4 * parameters, isStored: true, load };
      });
    if (lacking.length > 0) history.note({ models: [...models, ...lacking] });
  }

  async train(): Promise<void> {
    const { lab } = this;
    const now = await lab.settings.settled();
    this.update();
    const { run, options } = this;
    try {
      options.data = await this.dataFor(now);
      this.notice = undefined;
    } catch (thrown) {
      this.notice = asError(thrown).message;
    }
    lab.requestUpdate();
    if (this.notice || this.missingFiles() || run !== this.run || !lab.isConnected) return;
    // A result from elsewhere is what this run is then compared with.
    const theirs = run.state === "finished" ? undefined : lab.history.now.study?.result;
    if (theirs?.status === "finished")
      lab.history.edit({ study: undefined, view: { linked: trainedMark(theirs.weights_sha256) } });
    lab.history.isEdited = true;
    await run.start();
  }

  async forget(): Promise<void> {
    const { history } = this.lab;
    await store.clear();
    this.described = undefined;
    history.edit({ study: undefined, models: history.now.models.filter(({ name }) => name) });
  }

  underWay() {
    return this.run.active ? this.run : undefined;
  }

  lacksRun(): boolean {
    return (
      this.run.state !== "finished" && this.lab.history.now.study?.result.status !== "finished"
    );
  }

  missingFiles(): string | undefined {
    const { now } = this.lab.settings;
    if (!takesOwnData(now) || ownData(this.lab.history.now, now.experiment)) return undefined;
    return dataOf(now.experiment)?.name ?? "your task";
  }

  hasFailed(): boolean {
    return !!(this.run.error ?? this.notice);
  }

  news() {
    return studyNews(this.run);
  }

  status() {
    const { run, lab } = this;
    const { study } = lab.history.now;
    const isFinished = !run.active && study?.result.status === "finished";
    const missing = this.missingFiles();
    return statusView(lab, {
      state: isFinished ? "finished" : run.state,
      share: isFinished ? 1 : run.share,
      isBusy: run.active && !run.paused,
      text: [this.standIn(), this.statusText()].filter(Boolean).join(" "),
      fault: run.error?.message,
      notes: [
        isFinished && linkVerdict(lab, study.result, "the link's"),
        missing &&
          `To run it, open ${missing.includes(DRAWN) ? "the link or work file that holds its drawn examples" : `the files of ${missing}`}.`,
        run.engineNote,
        this.notice ?? storageNotice(),
      ],
    });
  }

  private statusText(): string {
    const [{ run, timed }, { study }] = [this, this.lab.history.now];
    if (run.active) return underWay(run, this.lab);
    const trials = plural(study?.result.trials.length ?? 0, "trial");
    if (study && study.seconds === undefined) return `Showing ${trials} from a file.`;
    if (study?.result.status === "finished")
      return study.seconds
        ? `Finished in ${duration(study.seconds)}.`
        : "Finished: this work has all of its trials.";
    if (run.error || !run.estimate || !timed)
      return run.error ? "The study stopped." : "Working out its cost…";
    const { seconds, memory, storage, workers } = run.estimate;
    const given =
      study && study.result.trials.length > (run.result?.trials.length ?? 0)
        ? `Showing ${trials} from elsewhere. Here, `
        : "";
    const advice =
      seconds > 6 * 3600 ? " Save the study, and run it in shards on the command line." : "";
    return `${given}${jobsDone(run)}. It needs about ${duration(Math.max(1, seconds))} on ${plural(workers, "worker")}, with up to ${bytes(memory)} of memory and ${bytes(storage)} of storage.${advice}`;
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
    this.lab.requestUpdate();
  }

  private async dataFor({ experiment, on_mnist }: Description): Promise<PackedImages | undefined> {
    const wanted = dataOf(experiment);
    if (!wanted || !on_mnist) return ownData(this.lab.history.now, experiment);
    this.notice = "Loading MNIST…";
    this.lab.requestUpdate();
    const { info, packed } = await loadMnist(wanted);
    return { info, packed };
  }
}
