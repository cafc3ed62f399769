import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Trial } from "../../runtime/core-types";
import type { Chart } from "../../views/chart";
import { type Choices, choicesOf, select } from "../../views/fields";
import { heading } from "../../views/heading";
import type { PanelLab, Panels } from "../common/panel-lab";
import { studyCaption } from "./caption";
import { Figures, type TagReference } from "./figures";
import { fieldName, metricName, settingsText } from "../common/names";
import type { StudySeries } from "./series";
import type { Session } from "./session";

/** The study that the charts show, and tags on its boards. */
export interface Drawn {
  study?: StudySeries;
  tags?: TagReference;
  isRecorded?: boolean;
  pick?: (trial: Trial) => void;
}

/** A study's charts, each with its title and what can be chosen in it. */
export class ChartPanels {
  constructor(
    private readonly lab: PanelLab,
    private readonly session: Session,
    private readonly drawn: () => Drawn,
  ) {}

  private get shown() {
    return this.drawn().study;
  }

  private get task() {
    return this.lab.settings.now.experiment.task.kind;
  }

  readonly panels: Panels = {
    error: [2, () => this.errorPanel()],
    path: [2, () => this.pathPanel()],
    distractor: [
      2,
      () => this.swept("distractor", "Distractors called connected", "distractor_error"),
    ],
    neurons: [2, () => this.bySize("neurons")],
    parameters: [2, () => this.bySize("parameters")],
    curves: [2, () => this.curvesPanel()],
    halving: [2, () => this.shown && this.halvingPanel(this.shown)],
    length: [2, () => this.shown && this.lengthPanel(this.shown)],
  };

  private swept(name: string, title: string, metric: string, task = "edge") {
    return this.task === task ? this.figure(name, title, (it) => it.swept(metric)) : nothing;
  }

  private bySize(size: "neurons" | "parameters") {
    return this.figure(size, `By ${size}`, (it) => it.bySize(size));
  }

  private pathPanel() {
    const second = this.shown?.result.metric === "accuracy" ? "reconstruction_mse" : "accuracy";
    return this.task === "images"
      ? this.swept("path", metricName(second), second, "images")
      : this.swept("path", "Path pixels missed", "path_error");
  }

  /** `inputs` are what the chart depends on, besides the study. */
  private figure(
    name: string,
    title: unknown,
    draw: (figures: Figures) => Chart,
    more: { inputs?: unknown[]; action?: unknown; foot?: string; key?: string } = {},
  ) {
    const { study: shown, tags, pick, isRecorded } = this.drawn();
    const chart = guard(
      [shown, tags, ...(more.inputs ?? [])],
      () => shown && draw(new Figures(shown, tags, pick)),
    );
    const caption = () => (shown ? studyCaption(shown, more.key ?? this.key(false)) : []);
    return html`<section class="${name} wide">
      ${heading(title, isRecorded && "as recorded", more.action)}
      <wirelab-chart .chart=${chart} .caption=${caption}></wirelab-chart>
      ${more.foot ? html`<p class="hint">${more.foot}</p>` : nothing}
    </section>`;
  }

  /** What the marks on a chart of test errors mean. */
  private key(clickable: boolean): string {
    const { along, entries = [] } = this.shown ?? {};
    return [
      `● ${along ? "best on validation" : "a run"}${clickable ? "; click to open" : ""}`,
      ...(along ? ["line: median", "band: range"] : []),
      ...(entries.some(({ cell }) => cell.more_supervised)
        ? ["○ told more than the paper's networks"]
        : []),
      ...(along === "net.depth" && this.drawn().tags ? ["◇ the paper's"] : []),
    ].join(" · ");
  }

  private errorPanel() {
    const { along, result } = this.shown ?? {};
    const { experiment } = result ?? this.lab.settings.now;
    const title = `${/^(accuracy|solved)/.test(result?.metric ?? "") ? metricName(result?.metric ?? "") : "Error"} by ${along ? fieldName(along, experiment).toLowerCase() : "seed"}`;
    return this.figure(
      "error",
      html`${title} <span class="hint">on the test set</span>`,
      (figures) => figures.swept(),
      { foot: this.key(!!this.drawn().pick) },
    );
  }

  private curvesPanel() {
    const running = [...this.session.run.running].flatMap(([{ curve }, job]) =>
      job.until === null ? [curve] : [],
    );
    const points = running.reduce((sum, curve) => sum + curve.length, 0);
    return this.figure(
      "curves",
      html`Every seed while training <span class="hint">on the validation set</span>`,
      (figures) => figures.curves(running),
      { inputs: [points], key: "A line for each seed; the best on validation is bold." },
    );
  }

  private halvingPanel(shown: StudySeries) {
    const { entries } = shown;
    const index = Math.min(this.lab.history.number("searchedCell") ?? 0, entries.length - 1);
    const entry = entries[index];
    if (!entry || !shown.result.experiment.study?.search) return nothing;
    const names: Choices = entries.map(({ name }, at) => [at, name]);
    const won = entry.cell.search[entry.cell.winner ?? -1]?.values;
    return this.figure("halving", "Successive halving", (figures) => figures.halving(entry), {
      inputs: [index],
      key: `A line for each candidate of ${entry.name}, on the validation set.`,
      action:
        entries.length > 1
          ? select("Searched network", "", names, index, this.lab.history.setter("searchedCell"))
          : nothing,
      foot: won
        ? `The winner has ${settingsText(won, shown.result.experiment)}.`
        : "The worse half is dropped after each round.",
    });
  }

  private lengthPanel({ entries }: StudySeries) {
    if (this.task !== "edge") return nothing;
    const all = entries.map(({ cell }) => cell.experiment.net.depth);
    const depths = [...new Set(all)].sort((a, b) => a - b);
    // The deepest of those that the most networks share.
    const company = (depth: number) => all.filter((other) => other === depth).length;
    const usual = depths.reduce((best, depth) => (company(depth) >= company(best) ? depth : best));
    const depth = depths.find((depth) => depth === this.lab.history.number("lengthDepth")) ?? usual;
    const names = choicesOf(depths, (at) => `Depth ${at}`);
    return this.figure("length", "By a board's length", (figures) => figures.byLength(depth), {
      inputs: [depth],
      key: `The best seed of each network at depth ${depth}, on the test set.`,
      action: select("Depth shown", "", names, depth, this.lab.history.setter("lengthDepth")),
    });
  }
}
