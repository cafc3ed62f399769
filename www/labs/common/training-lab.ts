import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { AssetName } from "../../assets/registry";
import type { Description, RunResult } from "../../runtime/core-types";
import { type GalleryEntry, galleryAsset, galleryCheckpoint } from "../../runtime/gallery";
import type { LabRun } from "../../runtime/lab-run";
import type { Network } from "../../runtime/messages";
import { type Downloads, pytorchFile, runFiles } from "../../sharing/downloads";
import { type Saved, type Work, trainedMark } from "../../sharing/work";
import "../../views/chart";
import type { Chart } from "../../views/chart";
import { count, duration, plural, short } from "../../views/format";
import { scrubber } from "../../views/scrubber";
import { wiringDiagram } from "../../views/wiring-diagram";
import { runCaption } from "./caption";
import { onEngines } from "./engines";
import { LinkedRun } from "./linked-run";
import { Pretrained, pretrainedAt } from "./pretrained";
import { type Control, valueOf } from "./settings";
import { SettingsLab } from "./settings-lab";
import { Trainer, isRunOf, wiringName } from "./trainer";
import { RECIPE, SEED } from "./training-controls";

/** The controls that every such lab has, by their names in `show`. */
export const TRAINING_CONTROLS = [
  "network",
  "depth",
  "recipe",
  "seed",
  "train",
  "settings",
  "snapshots",
];

const isImported = (run?: LabRun) => !!run?.result && run.result.samples < run.progress.samples;

/** A lab that trains one network at a time: its status, curves, earlier runs and their files. */
export abstract class TrainingLab extends SettingsLab {
  protected readonly trainer = new Trainer(this);
  protected readonly pretrained = new Pretrained(this);
  private linkedRun?: LinkedRun;

  /** The panels that show a trained network. */
  protected abstract readonly trained: string[];
  /** Whether this lab trains such a network. */
  protected abstract trains(description: Description): boolean;
  /** What a finished run achieved, in a sentence. */
  protected abstract verdict(result: RunResult): unknown;
  /** Names a run in the list of earlier ones. */
  protected abstract runName(run: LabRun): string;

  override willUpdate(): void {
    super.willUpdate();
    if (this.hasUpdated) return;
    this.trainer.open(this.saved.filter(({ description }) => this.trains(description)));
    const { trained } = this.given;
    if (!trained || this.saved.length > 0) return;
    this.linkedRun = new LinkedRun(this, this.initial, trained, () => {
      if (this.lacksRun && !this.isHidden && this.settings.now === this.initial) void this.train();
    });
  }

  override updated(): void {
    super.updated();
    const { progress, curve, result, state } = this.trainer.runs.at(-1) ?? {};
    const { samples, total, seconds } = progress ?? {};
    const news = { samples, total, seconds, curve };
    this.announce("progress", state === "starting" ? undefined : progress, news);
    this.announce("result", result);
  }

  protected get underWay(): LabRun | undefined {
    return this.trainer.active;
  }

  protected get lacksRun(): boolean {
    const standsIn = this.ownPretrained && !this.shows("chart") && !this.linkedRun;
    return this.shows(...this.trained) && !this.ownResult && !standsIn;
  }

  /** The gallery's network for the settings, while they have no run. */
  protected get ownPretrained(): GalleryEntry | undefined {
    const { experiment } = this.settings.now;
    return this.run ? undefined : pretrainedAt(experiment.net.depth, experiment);
  }

  override assets(): AssetName[] {
    const { entry } = this.pretrained;
    return entry ? [galleryAsset(entry)] : [];
  }

  /** That of the settings as they are now. */
  private get ownResult(): RunResult | undefined {
    const { run } = this;
    return run && isRunOf(run, this.settings.now) ? run.result : undefined;
  }

  /** A finished run names the engine that it used, and its weights' hash. */
  protected trainingWork(): Work {
    const { now } = this.settings;
    const result = this.ownResult;
    if (!result?.samples)
      return { experiment: now.experiment, trained: this.linkedRun?.hashFor(now) };
    const experiment = { ...now.experiment, engine: result.engine };
    return { experiment, trained: trainedMark(result.weights_sha256) };
  }

  /** The run that is shown comes last. */
  override keptRuns(): LabRun[] {
    const { run, trainer } = this;
    const finished = trainer.runs.filter(({ result }) => result);
    const latest = new Map(finished.map((other) => [wiringName(other.description), other]));
    const others = [...latest.values()].filter((other) => other !== run);
    return run && (run.active || run.result) ? [...others, run] : others;
  }

  override adopt(description: Description, saved: Saved[]): boolean {
    const all = [description, ...saved.map((run) => run.description)];
    if (!all.every((one) => this.trains(one))) return false;
    this.settings.replace(description);
    this.trainer.open(saved);
    return true;
  }

  protected trainingFiles(): Downloads[] {
    const files = runFiles(this.run, this.settings.now.experiment, this.workTitle);
    const { entry, network } = this.pretrained;
    const own: Downloads[] = [this.experimentFiles(), ["Learned network", files]];
    if (!entry || !network) return own;
    const name = `${entry.name}.safetensors`;
    const checkpoint = { label: "Checkpoint", name, make: () => galleryCheckpoint(entry) };
    return [...own, ["Pretrained network", [checkpoint, pytorchFile(network.experiment)]]];
  }

  protected get run(): LabRun | undefined {
    return this.trainer.runFor(this.settings.now);
  }

  protected async train(): Promise<void> {
    const description = await this.settings.settled();
    if (this.isConnected && !this.trainer.active) this.trainer.start(description);
  }

  /** The wiring, its diagram and counts, the main controls, and Train. */
  protected wiringPanel(title: string, [choice, depth]: [Control, Control], ranges?: Control) {
    const { wiring, experiment, recurrent, paper_parameters: byFormula } = this.settings.now;
    const formula =
      byFormula === null ? nothing : html`<br />${count(byFormula)} as the paper counts them`;
    const { grow } = experiment.train;
    const growth = grow ? html`<br />It trains at ${grow.from} to ${grow.to} steps.` : nothing;
    const start = this.ownPretrained
      ? "Train it yourself"
      : isImported(this.run)
        ? "Train from noise"
        : "Train";
    const named = (item: Control) => html`<span>${item.label}</span>${this.input(item)}`;
    const chosen = choice.choices?.find(([value]) => value === valueOf(choice, this.settings.now));
    const recipeRow = html`<div class="row">
      ${this.optional("recipe", named(RECIPE))}<span class="seed"
        >${this.moreSettingsButton()}</span
      >
    </div>`;
    return html`<section class="wiring" aria-label="Wiring and training">
        <header class="row">
          <h2>${title}</h2>
          ${this.optional("network", this.input(choice), chosen?.[1])}
        </header>
        ${wiringDiagram(wiring, experiment.net.depth)}
        <p class="hint">
          ${plural(wiring.neurons, "neuron")} · ${plural(wiring.parameters, "parameter")}
          ${formula}${growth}
        </p>
        <div class="row depth">
          <span>${plural(experiment.net.depth, recurrent ? "step" : "layer")}</span
          >${this.optional("depth", this.input(depth))}
        </div>
        ${ranges ? this.optional("ranges", html`<div class="row">${named(ranges)}</div>`) : nothing}
        ${this.offers("recipe", "settings") ? recipeRow : nothing}
        <div class="actions">
          <div class="row">
            ${this.trainButtons(start)}
            ${this.optional("seed", html`<label class="row seed">Seed ${this.input(SEED)}</label>`)}
          </div>
          ${this.problem([choice, depth, ranges ?? depth, RECIPE, SEED])} ${this.status()}
        </div>
      </section>
      ${this.moreSettingsPanel()}`;
  }

  /** `draw` is given how far to draw the shown run, and where the cursor is. */
  protected chartPanel(heading: unknown, draw: (upTo?: number, cursor?: number) => Chart) {
    const { run, trainer } = this;
    const samples = run && trainer.snapshot(run)?.samples;
    const upTo = run && trainer.isBehind(run) ? samples : undefined;
    const cursor =
      run && upTo === undefined && samples !== run.snapshots.at(-1)?.samples ? samples : undefined;
    const inputs = [this.settings.now, trainer.runs, run?.curve, upTo, cursor];
    return html`<section class="chart wide" aria-label="Training curves">
      <h2 class="wraps">${heading}</h2>
      <wirelab-chart
        .chart=${guard(inputs, () => draw(upTo, cursor))}
        .caption=${run && (() => runCaption(run.description.experiment))}
      ></wirelab-chart>
      ${this.optional("snapshots", this.snapshotScrubber())}
    </section>`;
  }

  /** A run's network at the snapshot shown, or without a run the untrained one. */
  protected networkOf(run: LabRun | undefined, untrained: Description): Network {
    const { experiment } = run?.description ?? untrained;
    return { experiment, weights: run && this.trainer.snapshot(run)?.weights };
  }

  protected status() {
    const { run } = this;
    const { samples = 0, total = 0 } = run?.progress ?? {};
    const changed = run && !isRunOf(run, this.settings.now);
    const next = run?.active
      ? `This run is ${this.runName(run).replace(/: \w+$/, "")}; new settings apply to the next.`
      : "Settings have changed: train again.";
    return html`
      <div class="status" data-state=${run?.state ?? "empty"}>
        <progress aria-label="Training" max=${total || 1} value=${samples}></progress>
        <p class="hint" role="status" aria-live=${run?.state === "running" ? "off" : "polite"}>
          ${run ? this.statusText(run) : this.untrainedText()}
          ${this.trainer.playback.playing ? nothing : this.linkedRun?.note(this.settings.now, run)}
          ${run?.engineNote ? html`<b>${run.engineNote}</b>` : nothing}
          ${changed ? html`<b>${next}</b>` : nothing}
        </p>
      </div>
    `;
  }

  private untrainedText() {
    const { entry, status } = this.pretrained;
    if (entry && entry === this.ownPretrained) return status;
    const { experiment } = this.settings.now;
    const offer = (depth: number) =>
      html`<button
        class="link"
        @click=${() => void this.settings.change(() => ({ "net.depth": depth }))}
      >
        depth ${depth}
      </button> `;
    const depths = [2, 10].filter(
      (depth) => this.offers("depth") && pretrainedAt(depth, experiment),
    );
    return html`The weights are noise until you train.
    ${depths.length > 0 ? html`Pretrained: ${depths.map(offer)}` : nothing}`;
  }

  private statusText(run: LabRun) {
    const { samples, total, seconds } = run.progress;
    const sofar = `${count(samples)} of ${plural(total, "board")}`;
    const on = onEngines([run.engine]);
    if (run.error) return html`<span class="problem">The run failed. ${run.error.message}</span>`;
    if (run.result?.status === "diverged")
      return html`<span class="problem">${run.result.notes[0]}</span>`;
    if (run.result && isImported(run))
      return html`These weights were trained outside wirelab, so no link repeats them.
      ${this.verdict(run.result)}`;
    if (run.result) {
      const outcome = this.trainer.isBehind(run)
        ? "Replaying it slowly…"
        : this.verdict(run.result);
      return html`Trained on ${plural(samples, "board")} in ${duration(seconds)}${on}. ${outcome}`;
    }
    if (run.state === "starting") return "Starting…";
    if (run.state === "cancelled") return `Cancelled at ${sofar}.`;
    if (run.state !== "running")
      return `${run.state === "paused" ? "Paused" : "Pausing"} at ${sofar}.`;
    if (samples === total) return "Testing on held-out boards…";
    if (run.curve.length === 0 && run.description.experiment.net.decision?.ranges)
      return "Training its range network first…";
    if (run.curve.length === 0 && run.description.experiment.net.pretrain)
      return "Training a shared network to start from…";
    if (samples === 0) return "Measuring the untrained network…";
    const rate = samples / seconds;
    // The first steps are slow, while the browser optimises the core.
    const left = seconds < 1.5 ? "" : ` About ${duration((total - samples) / rate)} left.`;
    return `${sofar}, ${short(rate)} a second${on}.${left}`;
  }

  protected snapshotScrubber() {
    const { run, trainer } = this;
    return scrubber({
      name: "snapshots of training",
      position: run ? trainer.snapshotIndex(run) : 0,
      last: Math.max(0, (run?.snapshots.length ?? 0) - 1),
      caption: isImported(run)
        ? "as opened"
        : `after ${plural((run && trainer.snapshot(run)?.samples) ?? 0, "board")}`,
      playing: trainer.playback.playing,
      onSeek: (index) => trainer.seek(index),
      onToggle: () => trainer.toggle(),
    });
  }

  protected runsPanel() {
    const { run, trainer } = this;
    const earlier = trainer.runs.filter((other) => other !== run);
    const button = (other: LabRun) =>
      html`<button
        class="link"
        ?disabled=${!!trainer.active}
        @click=${() => this.settings.replace(other.description)}
      >
        ${this.runName(other)}
      </button>`;
    const others = html`<span>Other runs:</span>${earlier.map(button)}`;
    return html`<section class="runs hint" aria-label="Runs and files">
      <div class="grow">${earlier.length > 0 ? others : nothing}</div>
      ${this.toolbar()}
    </section>`;
  }
}
