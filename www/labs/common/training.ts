import { html, nothing } from "lit";
import type { Experiment, RunResult } from "../../runtime/core-types";
import { askViewer } from "../../runtime/describe";
import { LabRun } from "../../runtime/lab-run";
import type { Network, PackedImages } from "../../runtime/messages";
import { link } from "../../views/fields";
import { count, duration, plural, short } from "../../views/format";
import { whenSeen, whenWanted } from "../../views/seen";
import { type Downloads, runFiles } from "../../work/downloads";
import { DRAWN, linkedMark } from "../../work/packing";
import { dataOf, ownData } from "../../work/state";
import { onEngines } from "./engines";
import type { PanelLab } from "./panel-lab";
import { onRemoval } from "./removal";
import { Runs, dropRepeats, isRunOf } from "./runs";
import { sampleName } from "./settings";
import { loadShipped, shippedFor } from "./shipped";
import type { StandIn } from "./stand-in";
import { linkVerdict, statusView } from "./status";
import type { Pausable, Trainee } from "./train-button";

/** A link may start a run unasked only if it is expected to take less than this. */
const QUICK_SECONDS = 10;

/** What differs between the labs that train one network at a time. */
interface TrainingHooks {
  /** The panels that show a trained network. */
  trained: string[];
  /** What a finished run achieved, in a sentence. */
  verdict(result: RunResult): unknown;
  /** For the list of runs: a run's network, and then how it did. */
  name(run: LabRun): [network: string, score?: string];
  /** The gallery's network that stands in for a run, if one does. */
  pretrained?(): StandIn | undefined;
  /** Anything else to say before there is a run, or beside one. */
  hint?(): unknown;
  /** The data of a run, if that is not the reader's own. */
  data?(experiment: Experiment): PackedImages | undefined;
  /** Comes before each new run, and says whether that may start. */
  prepare?(): Promise<boolean>;
}

/** Trains a lab's settings, and says how that is going. */
export class Training implements Trainee {
  readonly panel = "wiring";
  readonly runs: Runs;
  /** How long the run that a link tells of should take. */
  private linkedSeconds?: number;

  constructor(
    readonly lab: PanelLab,
    readonly hooks: TrainingHooks,
  ) {
    this.runs = new Runs(lab);
    lab.addController(this);
    onRemoval(lab, () => this.runs.all.forEach((run) => void run.stop("paused")));
  }

  hostUpdate(): void {
    dropRepeats(this.lab);
    for (const run of this.runs.all) if (run.state === "waiting") this.resume(run, true);
    if (this.lab.hasUpdated) return;
    // If the worker has failed, the panels say so.
    if (this.isOnlyLinked) this.repeatLinked().catch(() => undefined);
    // The Learn lab loads them as a task needs them.
    if (this.lab.settings.now.rule) return;
    void whenWanted(this.lab)
      .then(loadShipped)
      .then(() => this.lab.requestUpdate());
  }

  get standIn(): StandIn | undefined {
    if (this.runs.shown) return undefined;
    return this.hooks.pretrained?.() ?? shippedFor(this.lab.settings.now.experiment);
  }

  /** Whose the network is that `network` gives, as the first word of a heading. */
  whose(own: string): string {
    return this.network().weights ? (this.standIn?.name ?? own) : "Untrained";
  }

  private get isOnlyLinked(): boolean {
    return !!linkedMark(this.lab.history.now) && !this.runs.shown;
  }

  private async repeatLinked(): Promise<void> {
    const { lab } = this;
    const { experiment } = lab.settings.now;
    this.linkedSeconds = await askViewer((api) => api.typicalSeconds(experiment));
    lab.requestUpdate();
    if (this.linkedSeconds >= QUICK_SECONDS || this.lacksData(experiment)) return;
    await whenSeen(lab);
    if (this.isOnlyLinked && this.lacksRun() && !lab.isHidden) await this.train();
  }

  dataFor(experiment: Experiment): PackedImages | undefined {
    return ownData(this.lab.history.now, experiment) ?? this.hooks.data?.(experiment);
  }

  private lacksData(experiment: Experiment): boolean {
    return !!dataOf(experiment) && !this.dataFor(experiment);
  }

  /** The name of data that only the reader can give, if it is not here. */
  missingFiles(experiment = this.lab.settings.now.experiment): string | undefined {
    const { name } = dataOf(experiment) ?? {};
    const isOwn = !this.lab.settings.now.on_mnist && !name?.includes(DRAWN);
    return isOwn && this.lacksData(experiment) ? name : undefined;
  }

  /** With `hold`, a checkpoint is only tested, or made ready to go on. */
  resume(run: LabRun, hold = false): void {
    const data = this.dataFor(run.experiment);
    if (this.lacksData(run.experiment)) return;
    run.start({ data, hold, weights: "measured" }, () => this.lab.requestUpdate());
  }

  async prepare(): Promise<boolean> {
    await this.lab.settings.settled();
    return (await this.hooks.prepare?.()) ?? true;
  }

  async train(): Promise<void> {
    const { lab, runs } = this;
    if (!(await this.prepare())) return;
    const { experiment } = await lab.settings.settled();
    if (!lab.isConnected || runs.active || this.lacksData(experiment)) return;
    const run = new LabRun(experiment);
    lab.history.edit({ runs: [...runs.all, run], view: { run: run.id, snapshot: undefined } });
    this.resume(run);
    runs.replay(0, false);
  }

  underWay(): Pausable | undefined {
    const run = this.runs.active;
    if (!run) return undefined;
    const setPaused = async (paused: boolean) => (paused ? run.setPaused(true) : this.resume(run));
    const cancel = () => {
      // A repeat that is cancelled gives way to the run that it was repeating.
      const finished = this.runs.all.findLast(({ key, result }) => key === run.key && result);
      this.lab.history.look({ run: (finished ?? run).id, snapshot: undefined });
      this.runs.seek();
      void run.stop().then(() => this.lab.requestUpdate());
    };
    return { paused: run.paused, setPaused, cancel };
  }

  lacksRun(): boolean {
    const { lab, runs, hooks } = this;
    const isTrained = runs.shown?.result && isRunOf(runs.shown, lab.settings.now);
    // A masked network trains in seconds, and watching that is the point of its figure.
    const standsIn =
      this.standIn && !lab.settings.now.masked && !lab.shows("chart") && !this.isOnlyLinked;
    return lab.shows(...hooks.trained) && !isTrained && !standsIn;
  }

  hasFailed(): boolean {
    return !!this.runs.shown?.problem || this.runs.shown?.result?.status === "diverged";
  }

  news(): ReturnType<Trainee["news"]> {
    const { progress, curve, result, firstSamples } = this.runs.all.at(-1) ?? {};
    const { samples, total, seconds } = progress ?? {};
    const mark = firstSamples === undefined ? undefined : progress;
    return { progress: [mark, { samples, total, seconds, curve }], result: [result, result] };
  }

  /** A run's network at the snapshot shown. Without a run, the stand-in or the untrained one. */
  network(run = this.runs.shown): Network {
    const { experiment } = run ?? this.lab.settings.now;
    const standIn = run ? undefined : this.standIn?.network;
    return standIn ?? { experiment, weights: this.runs.snapshot(run)?.weights };
  }

  files(): Downloads[] {
    const { lab, runs } = this;
    const naming = { title: lab.history.now.title, snapshot: runs.earlier };
    return [
      lab.settings.files(),
      ["Learned network", runFiles(runs.shown, lab.settings.now.experiment, naming)],
      ...(this.standIn?.files ?? []),
    ];
  }

  status() {
    const { lab, runs, hooks, linkedSeconds = 0 } = this;
    const { shown: run, playback } = runs;
    const missing = this.missingFiles((run ?? lab.settings.now).experiment);
    const { samples = 0, total = 0 } = run?.progress ?? {};
    const isOwn = !run || isRunOf(run, lab.settings.now);
    const changed = run?.active
      ? `This run is ${this.nameOf(run)}; new settings apply to the next.`
      : "Settings have changed: train again.";
    const isWhole = isOwn && !playback.playing && !runs.earlier;
    const [taught, asked] = [this.standIn?.network, lab.settings.now].map(
      (it) => it?.experiment.task,
    );
    return statusView(lab, {
      state: run?.state,
      share: samples / (total || 1),
      isBusy: run?.state === "running",
      text: html`${run ? this.runText(run) : (this.standIn?.status ?? "The weights are noise until you train.")}
      ${hooks.hint?.()}`,
      notes: [
        this.isOnlyLinked &&
          linkedSeconds >= QUICK_SECONDS &&
          `Train repeats the link's run, in roughly ${duration(linkedSeconds)}.`,
        isWhole && linkVerdict(lab, run?.result, "the link's run"),
        taught &&
          JSON.stringify(taught) !== JSON.stringify(asked) &&
          "That was on other boards than your settings make: train to see yours.",
        missing && `To train or test it, open the files of ${missing}.`,
        run?.engineNote,
        !isOwn && changed,
      ],
    });
  }

  nameOf(run: LabRun): string {
    return `${this.hooks.name(run)[0]}, seed ${run.experiment.seed}`;
  }

  private runText(run: LabRun) {
    const { result, state, problem, curve, experiment, progress } = run;
    const { samples, total, seconds, attempts } = progress;
    const noun = sampleName(experiment);
    const sofar = `${count(samples)} of ${plural(total, noun)}`;
    const on = onEngines([run.engine]);
    if (problem) return html`<span class="problem">The run failed. ${problem}</span>`;
    if (result?.status === "diverged") return html`<span class="problem">${result.notes[0]}</span>`;
    if (result) {
      const { earlier, playback } = this.runs;
      const scrubbed = html`<b
        >The network is shown as it was after ${plural(earlier?.samples ?? 0, noun)}.</b
      >`;
      const outcome = !earlier
        ? this.hooks.verdict(result)
        : playback.playing
          ? "Replaying it slowly…"
          : scrubbed;
      return run.isImported
        ? html`These weights came without their training, so no link repeats them. ${outcome}`
        : html`Trained on ${plural(samples, noun)} in ${duration(seconds)}${on}. ${outcome}`;
    }
    const goOn = link("Go on with it", () => this.resume(run));
    if (state === "cancelled")
      return html`Cancelled at ${sofar}. ${this.lab.optional("train", goOn, nothing)}`;
    if (state === "waiting") return "These weights are from a checkpoint.";
    if (state === "starting") return "Starting…";
    if (state === "stopping" || this.lab.button?.isPausing) return `Stopping at ${sofar}…`;
    if (state === "paused") return `Paused at ${sofar}.`;
    if (samples === total) return `Testing on held-out ${noun}s…`;
    if (curve.length === 0 && experiment.net.decision?.ranges)
      return "Training its range network first…";
    if (curve.length === 0 && experiment.net.pretrain)
      return "Training a shared network to start from…";
    if (samples === 0) return "Measuring the untrained network…";
    const rate = samples / seconds;
    // The first steps are slow, while the browser optimises the core.
    const most = experiment.train.attempts ?? 1;
    const left =
      seconds < 1.5
        ? ""
        : ` About ${duration((total - samples) / rate)} left${most > 1 ? " in this attempt" : ""}.`;
    const again = attempts > 0 ? `Attempt ${attempts + 1} of at most ${most}. ` : "";
    return `${again}${sofar}, ${short(rate)} a second${on}.${left}`;
  }
}
