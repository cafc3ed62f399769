import { Task, initialState } from "@lit/task";
import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Experiment, Trial } from "../../runtime/core-types";
import { asError } from "../../runtime/messages";
import { viewer } from "../../runtime/pool";
import { probe } from "../../runtime/probe";
import type { Chart } from "../../views/chart";
import { define } from "../../views/define";
import { control } from "../../views/fields";
import { bytes, duration, plural } from "../../views/format";
import { tableStyles } from "../../views/table";
import { pickFiles } from "../common/files";
import { SettingsLab } from "../common/settings-lab";
import { jobsDone, studyStatus, underWay } from "../common/study-status";
import { labStyles } from "../common/styles";
import { Figures, type TagReference } from "./figures";
import { openFiles, saveJson, saveTable } from "./files";
import "./hybrid";
import { fieldName, metricName, settingsText } from "./names";
import "./network-dialog";
import type { LabFor, NetworkDialog } from "./network-dialog";
import "./perceptron";
import "./pyramid";
import { resultsTable } from "./results";
import type { Arranged } from "./series";
import { Session } from "./session";
import {
  EXAMPLES,
  GROUPS,
  SEARCH,
  SEEDS,
  SWEEP,
  advancedEditor,
  setupStyles,
  sweepFields,
} from "./setup";
import { type Shelved, store } from "./shelf";
import "./stress";

export type { LabFor };

/** Each panel's name in `show`, and how many columns it takes. */
export const PANELS = {
  setup: 2,
  error: 2,
  path: 2,
  distractor: 2,
  neurons: 2,
  parameters: 2,
  curves: 2,
  halving: 2,
  length: 2,
  table: 4,
  files: 0,
  hybrid: 4,
  stress: 4,
  perceptron: 4,
  pyramid: 4,
};

/** The paper's deepest networks. Tags are followed at least this far. */
const PAPER_STEPS = 30;

@define("wirelab-compare")
export class CompareLab extends SettingsLab {
  @property({ attribute: false }) labFor!: LabFor;

  /** The example that was last chosen, and what it gave. */
  @state() private example?: { preset: string; experiment: Experiment };
  @state() private searchedCell = 0;
  @state() private lengthDepth?: number;
  @state() private fromFiles: Shelved[] = [];
  @state() private problems: { file?: string; editor?: string } = {};
  protected readonly groups = GROUPS;
  private session!: Session;

  private readonly tags = new Task(this, {
    args: () => [this.tagQuestion] as const,
    task: async ([question], { signal }): Promise<TagReference | typeof initialState> => {
      if (!question) return initialState;
      const [steps, set] = JSON.parse(question) as [number, Record<string, unknown>];
      const { experiment, wiring } = await viewer().call((api) => api.describe("edge/tags", set));
      const errors = await probe({ experiment }, { kind: "tags", steps }, signal);
      return { errors, experiment, neurons: wiring.neurons, parameters: wiring.parameters };
    },
  });

  static override styles = [
    labStyles,
    tableStyles,
    setupStyles,
    css`
      wirelab-chart {
        height: 210px;
      }
      .error wirelab-chart {
        height: 330px;
      }
      .table,
      .editor {
        grid-column: 1 / -1;
      }
      .table th,
      .table td {
        white-space: nowrap;
      }
      @container (660px <= width < 980px) {
        .panels {
          --across: min(4, var(--wanted));
        }
      }
    `,
  ];

  override willUpdate(): void {
    super.willUpdate();
    if (!this.hasUpdated) this.session = new Session(this, this.settings);
    this.session.update();
  }

  override firstUpdated(): void {
    void this.recogniseExample();
  }

  private async recogniseExample(): Promise<void> {
    const own = JSON.stringify(this.initial.experiment);
    for (const [preset] of EXAMPLES) {
      const described = await viewer()
        .call((api) => api.describe(preset))
        .catch(() => undefined);
      if (described && JSON.stringify(described.experiment) === own) {
        this.example ??= { preset, experiment: described.experiment };
        return;
      }
    }
  }

  /** All that tags' errors depend on, as text so that it compares by value. */
  private get tagQuestion(): string | undefined {
    const { entries = [], result } = this.session.shown ?? {};
    if (result?.experiment.task.kind !== "edge") return undefined;
    const { task, eval: heldOut } = result.experiment;
    const steps = Math.max(PAPER_STEPS, ...entries.map(({ cell }) => cell.experiment.net.depth));
    return JSON.stringify([steps, { task, eval: heldOut, "net.depth": steps }]);
  }

  private get tagReference(): TagReference | undefined {
    return this.tagQuestion ? this.tags.value : undefined;
  }

  protected train(): Promise<void> {
    return this.session.start();
  }

  private readonly pick = (trial: Trial): void => {
    const name = this.session.shown?.entries.find(({ cell }) => cell.index === trial.cell)?.name;
    void this.renderRoot
      .querySelector<NetworkDialog>("wirelab-network-dialog")
      ?.open(name ?? "", trial);
  };

  private async replace(source: () => unknown, preset?: string): Promise<void> {
    try {
      const described = await viewer().call((api) => api.describe(source()));
      if (!described.experiment.study) throw new Error("study: is missing");
      this.problems = {};
      if (preset) this.example = { preset, experiment: described.experiment };
      this.settings.replace(described);
    } catch (thrown) {
      this.problems = { editor: `Not changed: ${asError(thrown).message}.` };
    }
  }

  override render() {
    const { shown } = this.session;
    const tags = this.tagReference;
    const edge = this.settings.now.experiment.task.kind === "edge";
    const second = shown?.result.metric === "accuracy" ? "reconstruction_mse" : "accuracy";
    const images = shown?.result.experiment.task.kind === "images";
    return html`${this.grid(PANELS, {
        setup: () => this.setupPanel(),
        error: () => this.errorPanel(),
        path: () =>
          edge
            ? this.figure("path", "Path pixels missed", (figures) => figures.swept("path_error"))
            : images
              ? this.figure("path", metricName(second), (figures) => figures.swept(second))
              : nothing,
        distractor: () =>
          edge
            ? this.figure("distractor", "Distractors called connected", (figures) =>
                figures.swept("distractor_error"),
              )
            : nothing,
        neurons: () => this.figure("neurons", "By neurons", (figures) => figures.bySize("neurons")),
        parameters: () =>
          this.figure("parameters", "By parameters", (figures) => figures.bySize("parameters")),
        curves: () => this.curvesPanel(),
        halving: () =>
          shown?.result.experiment.study?.search ? this.halvingPanel(shown) : nothing,
        length: () => (edge && shown ? this.lengthPanel(shown) : nothing),
        table: () => this.tablePanel(),
        files: () => this.filesPanel(),
        hybrid: () =>
          shown && tags
            ? html`<wirelab-hybrid .study=${shown} .tags=${tags}></wirelab-hybrid>`
            : nothing,
        stress: () =>
          html`<wirelab-stress
            .networks=${guard([shown, tags, this.fromFiles], () => this.shelf)}
          ></wirelab-stress>`,
        perceptron: () => html`<wirelab-perceptron></wirelab-perceptron>`,
        pyramid: () => html`<wirelab-pyramid></wirelab-pyramid>`,
      })}<wirelab-network-dialog .labFor=${this.labFor}></wirelab-network-dialog>`;
  }

  /** Tags come first while a study runs, so that what is being stressed does not keep changing. */
  private get shelf(): Shelved[] {
    const { shown } = this.session;
    const trained = (shown?.entries ?? []).flatMap(({ name, best }) =>
      best ? { name, experiment: best.experiment, key: best.key } : [],
    );
    const tags = this.tagReference;
    const byHand = tags
      ? [
          {
            name: `Hand-derived tags, ${tags.experiment.net.depth} steps`,
            experiment: tags.experiment,
          },
        ]
      : [];
    const loose = this.fromFiles.filter(({ key }) => !trained.some((own) => own.key === key));
    return shown?.result.status === "finished"
      ? [...loose, ...trained, ...byHand]
      : [...loose, ...byHand, ...trained];
  }

  private setupPanel() {
    const { settings, session, example } = this;
    const { run, shown } = session;
    const unchanged =
      JSON.stringify(example?.experiment) === JSON.stringify(settings.now.experiment);
    const examples = {
      label: "Example",
      hint: "A study to start from.",
      choices: unchanged ? EXAMPLES : [["", "Your own"] as [string, string], ...EXAMPLES],
    };
    const choose = (preset: unknown) =>
      preset && void this.replace(() => preset, String(preset as string));
    const option = (item: typeof SEEDS) =>
      html`<label class="row">${item.label} ${this.input(item)}</label>`;
    const begun = run.progress.done > 0 && run.state !== "finished";
    return html`<section class="setup wide" aria-label="The study">
        <fieldset ?disabled=${run.active}>
          <header class="row">
            <h2>Study</h2>
            ${control(examples, unchanged ? (example?.preset ?? "") : "", choose)}
          </header>
          ${shown ? sweepFields(settings, shown.result.cells) : nothing}
          <div class="row options">
            ${option(SEEDS)} ${option(SEARCH)}<span class="seed">${this.moreSettingsButton()}</span>
          </div>
        </fieldset>
        ${this.problem([SWEEP, SEEDS, SEARCH])}
        <div class="row">
          ${this.trainButtons(run.active ? run : undefined, begun ? "Resume" : "Run")}
        </div>
        ${studyStatus(run, this.statusText(), run.error?.message, session.notice ?? this.storageNotice)}
      </section>
      ${run.active ? nothing : this.moreSettingsPanel()}
      ${
        this.moreSettings && !run.active
          ? html`<section class="editor">
              ${advancedEditor(settings.now, (text) => void this.replace(() => JSON.parse(text)), this.problems.editor)}
            </section>`
          : nothing
      }`;
  }

  private get storageNotice(): string | undefined {
    return store.refused ? "Storage is full or blocked, so a reload will lose trials." : undefined;
  }

  private statusText(): string {
    const { run, opened } = this.session;
    if (run.active) return underWay(run);
    if (opened) return `Showing ${plural(opened.trials.length, "trial")} from a file.`;
    if (run.state === "finished")
      return run.seconds > 0.5
        ? `Finished in ${duration(run.seconds)}.`
        : "Finished: this browser has all of its trials.";
    if (run.error || !run.estimate)
      return run.error ? "The study stopped." : "Working out its cost…";
    const { seconds, memory, storage, workers } = run.estimate;
    const advice =
      seconds > 6 * 3600 ? " Save the study, and run it in shards on the command line." : "";
    return `${jobsDone(run)}. It needs about ${duration(Math.max(1, seconds))} on ${plural(workers, "worker")}, with up to ${bytes(memory)} of memory and ${bytes(storage)} of storage.${advice}`;
  }

  /** `inputs` are what the chart depends on, besides the study. */
  private figure(
    name: string,
    title: unknown,
    draw: (figures: Figures) => Chart,
    more: { inputs?: unknown[]; action?: unknown; foot?: unknown } = {},
  ) {
    const [{ shown }, tags] = [this.session, this.tagReference];
    const chart = guard(
      [shown, tags, ...(more.inputs ?? [])],
      () => shown && draw(new Figures(shown, tags, this.pick)),
    );
    return html`<section class="${name} wide">
      <header class="row">
        <h2>${title}</h2>
        ${more.action}
      </header>
      <wirelab-chart .chart=${chart}></wirelab-chart>
      ${more.foot ? html`<p class="hint">${more.foot}</p>` : nothing}
    </section>`;
  }

  private errorPanel() {
    const { along, entries = [], result } = this.session.shown ?? {};
    const { experiment } = result ?? this.settings.now;
    const title = `${result?.metric === "accuracy" ? "Accuracy" : "Error"} by ${along ? fieldName(along, experiment).toLowerCase() : "seed"}`;
    const key = [
      along ? "● best on validation; click to open" : "● a run; click to open",
      ...(along ? ["line: median", "band: range"] : []),
      ...(entries.some(({ cell }) => cell.more_supervised)
        ? ["○ told more than the paper's networks"]
        : []),
      ...(along === "net.depth" && this.tagReference ? ["◇ the paper's"] : []),
    ];
    return this.figure(
      "error",
      html`${title} <span class="hint">on the test set</span>`,
      (figures) => figures.swept(),
      { foot: key.join(" · ") },
    );
  }

  private curvesPanel() {
    const running = [...this.session.run.running].flatMap(({ description, curve }) =>
      description.until === null ? [curve] : [],
    );
    const points = running.reduce((sum, curve) => sum + curve.length, 0);
    return this.figure(
      "curves",
      html`Every seed while training <span class="hint">on the validation set</span>`,
      (figures) => figures.curves(running),
      { inputs: [points] },
    );
  }

  private halvingPanel(shown: Arranged) {
    const { entries } = shown;
    const index = Math.min(this.searchedCell, entries.length - 1);
    const entry = entries[index];
    if (!entry) return nothing;
    const field = {
      label: "Searched network",
      hint: "",
      choices: entries.map(({ name }, at): [number, string] => [at, name]),
    };
    const won = entry.cell.search[entry.cell.winner ?? -1]?.values;
    return this.figure("halving", "Successive halving", (figures) => figures.halving(entry), {
      inputs: [index],
      action:
        entries.length > 1
          ? control(field, index, (at) => (this.searchedCell = Number(at)))
          : nothing,
      foot: won
        ? `The winner has ${settingsText(won, shown.result.experiment)}.`
        : "The worse half is dropped after each round.",
    });
  }

  private lengthPanel({ entries }: Arranged) {
    const all = entries.map(({ cell }) => cell.experiment.net.depth);
    const depths = [...new Set(all)].sort((a, b) => a - b);
    // The deepest of those that the most networks share.
    const company = (depth: number) => all.filter((other) => other === depth).length;
    const usual = depths.reduce((best, depth) => (company(depth) >= company(best) ? depth : best));
    const depth = depths.find((depth) => depth === this.lengthDepth) ?? usual;
    const field = {
      label: "Depth shown",
      hint: "",
      choices: depths.map((at): [number, string] => [at, `Depth ${at}`]),
    };
    return this.figure("length", "By a board's length", (figures) => figures.byLength(depth), {
      inputs: [depth],
      action: control(field, depth, (at) => (this.lengthDepth = Number(at))),
    });
  }

  private tablePanel() {
    const { shown } = this.session;
    if (!shown) return nothing;
    const { metric, notes } = shown.result;
    return html`<section class="table" aria-label="Results">
      <h2 class="wraps">
        ${metricName(metric)}
        <span class="hint">on the test set; the best is chosen on the validation set</span>
      </h2>
      ${guard([shown], () => resultsTable(shown, this.pick))}
      ${notes.map((note) => html`<p class="hint">${note}</p>`)}
    </section>`;
  }

  private filesPanel() {
    const { session } = this;
    const result = session.shown?.result;
    const action = (label: string, enabled: unknown, work: () => unknown, title = "") =>
      html`<button
        class="link"
        title=${title}
        ?disabled=${!enabled}
        @click=${() => void this.withFiles(work)}
      >
        ${label}
      </button>`;
    const csv = (name: string, enabled: unknown) =>
      action(`${name}.csv`, enabled, () => result && saveTable(result, `${name}.csv`));
    const open = async (files: File[]) => {
      const { result, networks } = await openFiles(files);
      this.fromFiles = [
        ...networks,
        ...this.fromFiles.filter(({ name }) => !networks.some((other) => other.name === name)),
      ];
      if (result) await session.open(result);
    };
    return html`<section class="runs files hint" aria-label="Files">
      <div class="grow">
        <span>Save:</span>
        ${action("study.json", true, () => saveJson("study.json", this.settings.now.experiment), "For wirelab run")}
        ${action("result.json", result?.trials.length, () => saveJson("result.json", result))}
        ${csv("trials", result?.trials.length)} ${csv("curves", result?.trials.length)}
        ${
          result?.experiment.study?.search
            ? csv(
                "search",
                result.cells.some(({ search }) => search[0]?.scores.length),
              )
            : nothing
        }
      </div>
      ${action("Open results or networks", !session.run.active, () => pickFiles((files) => void this.withFiles(() => open(files))), "A result.json, and any .safetensors files")}
      ${action("Forget stored trials", !session.run.active, () => confirm("Delete every trial that this browser has stored?") && session.forget())}
      ${this.problems.file ? html`<p class="problem" role="alert">${this.problems.file}</p>` : nothing}
    </section>`;
  }

  private async withFiles(work: () => unknown): Promise<void> {
    this.problems = {};
    try {
      await work();
    } catch (thrown) {
      this.problems = { file: `${asError(thrown).message}.` };
    }
  }
}
