// The panels that the labs which train one network at a time have in common.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { describe } from "../../runtime/describe";
import type { LabRun } from "../../runtime/lab-run";
import "../../views/chart";
import type { Chart } from "../../views/chart";
import { link } from "../../views/fields";
import { count, plural } from "../../views/format";
import { heading } from "../../views/heading";
import { scrubber } from "../../views/scrubber";
import { wiringDiagram } from "../../views/wiring-diagram";
import { runCaption } from "./caption";
import { type Curves } from "./run-chart";
import { type Control, sampleName, valueOf } from "./settings";
import type { Training } from "./training";
import { RECIPE, SEED } from "./training-controls";

/** The controls of these panels, by their names in `show`. */
export const TRAINING_CONTROLS = ["seed", "train", "settings", "snapshots"];
export const WIRING_CONTROLS = ["network", "depth", "recipe", ...TRAINING_CONTROLS];

/** Train, the seed and the status. `controls` are the others whose refusals are told here. */
export function trainingActions(training: Training, controls: Control[], start?: string) {
  const { lab } = training;
  start ??= training.hooks.pretrained?.() ? "Train it yourself" : "Train";
  return html`<div class="actions">
    <div class="row">
      ${lab.button?.render(training.runs.shown?.isImported ? "Train from noise" : start)}
      ${lab.optional("seed", html`<label class="row seed">Seed ${lab.settings.input(SEED)}</label>`)}
    </div>
    ${lab.settings.problem([...controls, SEED])} ${training.status()}
  </div>`;
}

/** The wiring, its diagram and counts, the main controls, and Train. */
export function wiringPanel(
  training: Training,
  title: string,
  [choice, depth]: [Control, Control],
  ranges?: Control,
) {
  const { lab } = training;
  const { settings } = lab;
  const { wiring, experiment, recurrent, paper_parameters: byFormula } = settings.now;
  const formula =
    byFormula === null ? nothing : html`<br />${count(byFormula)} as the paper counts them`;
  const { grow } = experiment.train;
  const growth = grow ? html`<br />It trains at ${grow.from} to ${grow.to} steps.` : nothing;
  const named = (item: Control) => html`<span>${item.label}</span>${settings.input(item)}`;
  const chosen = choice.choices?.find(([value]) => value === valueOf(choice, settings.now));
  const recipeRow = html`<div class="row">
    ${lab.optional("recipe", named(RECIPE))}<span class="seed">${settings.moreButton()}</span>
  </div>`;
  return html`<section class="wiring" aria-label="Wiring and training">
    ${heading(title, "", lab.optional("network", settings.input(choice), chosen?.[1]))}
    ${wiringDiagram(wiring, experiment.net.depth)}
    <p class="hint">
      ${plural(wiring.neurons, "neuron")} · ${plural(wiring.parameters, "parameter")}
      ${formula}${growth}
    </p>
    <div class="row depth">
      <span>${plural(experiment.net.depth, recurrent ? "step" : "layer")}</span
      >${lab.optional("depth", settings.input(depth))}
    </div>
    ${ranges ? lab.optional("ranges", html`<div class="row">${named(ranges)}</div>`) : nothing}
    ${lab.offers("recipe", "settings") ? recipeRow : nothing}
    ${trainingActions(training, [choice, depth, ranges ?? depth, RECIPE])}
  </section>`;
}

export function chartPanel(
  { lab, runs, standIn }: Training,
  title: unknown,
  draw: (curves: Curves) => Chart,
) {
  const { shown: run, earlier, playback } = runs;
  const [upTo, cursor] = playback.playing ? [earlier?.samples] : [undefined, earlier?.samples];
  const recorded = standIn?.run;
  const drawn = run ?? recorded;
  const { experiment } = drawn ?? lab.settings.now;
  const inputs = [lab.settings.now, runs.all, run, drawn?.curve, upTo, cursor];
  const snapshots = scrubber({
    name: "snapshots of training",
    position: run ? runs.snapshotIndex(run) : 0,
    last: Math.max(0, (run?.snapshots.length ?? 0) - 1),
    caption: run?.isImported
      ? "as opened"
      : `after ${plural((runs.snapshot(run) ?? recorded?.progress)?.samples ?? 0, sampleName(experiment))}`,
    playing: playback.playing,
    onSeek: (index) => runs.seek(index),
    onToggle: () => runs.toggle(),
  });
  return html`<section class="chart wide" aria-label="Training curves">
    <h2 class="wraps">${title} ${recorded && html`<span class="hint">as recorded</span>`}</h2>
    <wirelab-chart
      .chart=${guard(inputs, () => ({ ...draw({ experiment, runs: recorded ? [recorded] : runs.all, run: drawn, upTo }), cursor }))}
      .caption=${drawn && (() => standIn?.caption ?? runCaption(experiment))}
    ></wirelab-chart>
    ${lab.optional("snapshots", snapshots)}
  </section>`;
}

/** The runs that are not shown, each to choose or to remove. */
export function runsPanel(training: Training) {
  const { lab, runs } = training;
  const choose = async ({ experiment, id }: LabRun) =>
    lab.settings.replace(await describe(experiment), { view: { run: id, snapshot: undefined } });
  const entry = (run: LabRun) => {
    const name = `${training.nameOf(run)}: ${training.hooks.name(run)[1] ?? run.state}`;
    const remove = () => lab.history.edit({ runs: runs.all.filter((other) => other !== run) });
    return html`<span class="row">
      ${link(name, () => choose(run), { disabled: !!runs.active })}
      ${link("×", remove, { look: "remove", name: "Remove this run" })}
    </span>`;
  };
  const { shown } = runs;
  const others = runs.all.filter((run) => run !== shown).map(entry);
  return lab.filesPanel(
    "Runs and files",
    others.length > 0 ? html`<span>Other runs:</span>${others}` : undefined,
  );
}
