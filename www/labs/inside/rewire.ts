import { Task, initialState } from "@lit/task";
import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { loadAsset } from "../../assets/load";
import type { CellResult, Experiment, StudyResult } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { asError } from "../../runtime/messages";
import { StudyRun } from "../../runtime/study-run";
import { TrialStore } from "../../runtime/trial-store";
import { define } from "../../views/define";
import { button } from "../../views/fields";
import { count, percent } from "../../views/format";
import { subheading } from "../../views/heading";
import { table } from "../../views/table";
import { onRemoval } from "../common/removal";
import { shareTask } from "../common/settings";
import { runsDone } from "../common/study-status";
import { metricFormat, metricName } from "../common/names";
import { InsidePart } from "./inside-part";
import { rewiringLink } from "./rewiring-link";

const SEEDS = 3;
const SHOWN_METRICS = ["error", "solved", "steps", "accuracy", "reconstruction_mse"];

/** A wiring's count of weights, and each metric's median and range over the seeds. */
interface Outcome {
  weights: number;
  metrics: Partial<Record<string, number[]>>;
}

function outcomeOf({ trials }: StudyResult, { index, metrics }: CellResult): Outcome {
  const spreads = SHOWN_METRICS.flatMap((name) => {
    const spread = metrics[name];
    return spread ? [[name, [spread.median, spread.min, spread.max]] as const] : [];
  });
  const weights = trials.find(({ cell }) => cell === index)?.parameters ?? 0;
  return { weights, metrics: Object.fromEntries(spreads) as unknown as Outcome["metrics"] };
}

/** The outcomes may be from a link, and so be anything. */
function outcomesTable(
  name: string,
  first: string,
  rows: [string, Partial<Outcome> | undefined][],
) {
  const metrics = SHOWN_METRICS.filter((metric) => rows.some(([, it]) => it?.metrics?.[metric]));
  const cell = (metric: string, spread: unknown) => {
    if (!Array.isArray(spread)) return html`<td>–</td>`;
    const [median, low, high] = spread.map((value) => metricFormat(metric)(Number(value)));
    return html`<td>
      ${median} ${low === high ? nothing : html`<span class="hint">(${low}–${high})</span>`}
    </td>`;
  };
  const line = ([label, outcome]: (typeof rows)[number]) =>
    html`<tr>
      <th scope="row">${label}</th>
      <td>${count(Number(outcome?.weights))}</td>
      ${metrics.map((it) => cell(it, outcome?.metrics?.[it]))}
    </tr>`;
  return table(name, [first, "Weights", ...metrics.map(metricName)], rows.map(line));
}

/** What the longest reach does, against the shortest, at each number of training steps. */
function findings(study: StudyResult): string[] {
  const depths = new Set(study.cells.map(({ experiment }) => experiment.net.depth));
  return [...depths].map((depth) => {
    const cells = study.cells.filter(({ experiment }) => experiment.net.depth === depth);
    const [near, far] = [cells[0], cells.at(-1)].map((cell) => cell && outcomeOf(study, cell));
    const pair = (metric: string) =>
      [near, far].map((it) => it?.metrics[metric]?.[0] ?? 0) as [number, number];
    const [[before, after], [right, rightFar]] = [pair("steps"), pair("solved")];
    if (Math.max(right, rightFar) < 0.5)
      return `Given only ${depth}, it does not make up for them: it solves ${percent(rightFar)} of boards against ${percent(right)}, so neither has learned tags.`;
    const change =
      Math.abs(after / before - 1) < 0.01 ? "no faster" : after < before ? "faster" : "slower";
    return `Given ${depth} steps in training, the longest reach is ${change}: ${after.toFixed(1)} steps against ${before.toFixed(1)}. It takes ${far?.weights ?? 0} weights against ${near?.weights ?? 0}, and solves ${percent(rightFar)} of boards against ${percent(right)}.`;
  });
}

/** A comparison belongs to its lab, and goes on while this panel is closed. */
const underWay = new WeakMap<object, StudyRun[] | undefined>();

@define("wirelab-rewire")
export class RewirePart extends InsidePart {
  @state() private problem?: string;

  private readonly recorded = new Task(this, {
    args: () => [this.seen && this.isOnEdge],
    task: ([seen]) => (seen ? loadAsset("run-reach") : initialState),
  });

  private get studies(): StudyRun[] | undefined {
    return underWay.get(this.history);
  }

  private set studies(studies: StudyRun[] | undefined) {
    underWay.set(this.history, studies);
    this.subject.training.lab.requestUpdate();
  }

  /** That of the latest run with another, or else the one from before the first edit. */
  private get last(): Pick<Experiment, "net" | "train"> | undefined {
    const { experiment } = this.settings;
    const runs = this.subject.training.runs.all.map((run) => run.experiment);
    const noted = this.history.object(`wiring.${experiment.task.kind}`) as Experiment | undefined;
    const earlier = [noted, ...runs.filter((run) => shareTask(run, experiment))];
    const last = earlier.findLast(
      (it) => it && JSON.stringify(it.net) !== JSON.stringify(experiment.net),
    );
    return last && { net: last.net, train: last.train };
  }

  private cancel(): void {
    this.studies?.forEach((study) => study.cancel());
    this.studies = undefined;
  }

  private async compare(): Promise<void> {
    const [{ training }, studies] = [this.subject, (this.studies = [] as StudyRun[])];
    onRemoval(training.lab, () => this.cancel());
    try {
      this.problem = undefined;
      if (!(await training.prepare())) return;
      const { experiment } = this.settings;
      // Two wirings of one kind are trained alike, where they can be.
      const [usual, alike] = [
        { ...experiment, ...this.last },
        { ...experiment, net: this.last?.net ?? experiment.net },
      ];
      const isAlike =
        alike.net.kind === experiment.net.kind && (await describe(alike).catch(() => undefined));
      const before = isAlike ? alike : usual;
      const differs = JSON.stringify(before.train) !== JSON.stringify(experiment.train);
      for (const one of [before, experiment]) {
        const settle = (await describe(one)).can_settle && one.task.kind !== "prey";
        const set = { study: { seeds: SEEDS }, ...(settle && { "eval.settle": true }) };
        const { experiment: seeded } = await describe(one, set);
        if (this.studies !== studies) return;
        const study = new StudyRun(seeded, new TrialStore(), () => training.lab.requestUpdate(), {
          data: training.dataFor(one),
        });
        studies.push(study);
        await study.start();
        if (study.error) throw study.error;
      }
      if (this.studies !== studies) return;
      const [last, own] = studies.map(
        ({ result }) => result?.cells[0] && outcomeOf(result, result.cells[0]),
      );
      this.history.edit({
        view: { compared: JSON.stringify({ of: this.mark(experiment), last, own, differs }) },
      });
    } catch (thrown) {
      this.problem = `Not compared: ${asError(thrown).message}`;
    } finally {
      if (this.studies === studies) this.studies = undefined;
    }
  }

  /** Tells whether a comparison is of these settings, without holding all of them. */
  private mark(experiment: Experiment): number {
    return Array.from(JSON.stringify(experiment)).reduce(
      (sum, it) => (31 * sum + it.charCodeAt(0)) % 2 ** 32,
      0,
    );
  }

  override render() {
    const { studies, last, settings } = this;
    const compared: { of?: unknown; differs?: unknown; last?: Outcome; own?: Outcome } = {
      ...this.history.object("compared"),
    };
    const done = studies?.reduce((sum, { progress }) => sum + progress.done, 0) ?? 0;
    const status = studies
      ? `${runsDone(done, 2 * SEEDS)}…`
      : !last
        ? "Change the wiring above first. This then trains the old and the new from several seeds, and sets them side by side."
        : `It trains each from ${SEEDS} seeds, and gives the median and the range.`;
    const isStale = compared.of !== this.mark(settings.experiment);
    const rows: [string, Outcome | undefined][] = [
      ["The last wiring", compared.last],
      [isStale ? "The one after it" : "This wiring", compared.own],
    ];
    return html`<div class="panels">
      <section class="wide" aria-label="Two wirings">
        ${subheading("Did your change help?", "", rewiringLink(this.subject.training.lab))}
        <div class="row">
          ${button(studies ? "Stop comparing" : "Compare with the last wiring", () => (studies ? this.cancel() : this.compare()), { disabled: !last && !studies })}
        </div>
        <p class="hint" role="status">${status} <span class="problem">${this.problem}</span></p>
        ${compared.own ? outcomesTable("Two wirings", "Wiring", rows) : nothing}
        ${compared.differs ? html`<p class="hint">Each had training settings of its own, so not only the wiring differs.</p>` : nothing}
        ${compared.own && isStale ? html`<p class="hint">The settings have changed since.</p>` : nothing}
      </section>
      ${this.isOnEdge ? this.reachPanel() : nothing}
    </div>`;
  }

  private get isOnEdge(): boolean {
    return this.settings.experiment.task.kind === "edge";
  }

  private reachPanel() {
    const { recorded } = this;
    const study = recorded.value;
    const reaches = study?.cells.map((cell): [string, Outcome] => [
      `${cell.experiment.net.radius ?? 1}, given ${cell.experiment.net.depth} steps`,
      outcomeOf(study, cell),
    ]);
    return html`<section class="wide" aria-label="Longer connections">
      ${subheading("Do longer connections make tags faster?")}
      ${study && findings(study).map((finding) => html`<p>${finding}</p>`)}
      ${reaches && outcomesTable("Longer connections", "Reach, in moves", reaches)}
      ${study && html`<p class="hint">Recorded: the paper's neighbours network on 15×15 connectedness, from final answers, with ${study.experiment.study?.seeds} seeds of each and ${count(study.experiment.eval.test)} test boards.</p>`}
      ${this.fault(recorded)}
    </section>`;
  }
}
