import { Task, initialState } from "@lit/task";
import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { AssetName } from "../../assets/registry";
import type { Description, Experiment, Trial } from "../../runtime/core-types";
import { GALLERY, galleryAsset } from "../../runtime/gallery";
import { asError } from "../../runtime/messages";
import { checkNesting } from "../../runtime/nesting";
import { describe } from "../../runtime/describe";
import { probe } from "../../runtime/probe";
import type { Downloads } from "../../sharing/downloads";
import { type Saved, type Work, trainedMark, untitled } from "../../sharing/work";
import { define } from "../../views/define";
import { control } from "../../views/fields";
import { bytes, duration, plural } from "../../views/format";
import { tableStyles } from "../../views/table";
import { boardSide } from "../common/settings";
import { SettingsLab } from "../common/settings-lab";
import { jobsDone, studyStatus, underWay } from "../common/study-status";
import { labStyles } from "../common/styles";
import { ChartPanels } from "./chart-panels";
import type { TagReference } from "./figures";
import { EXAMPLES, GROUPS, SEARCH, SEEDS, SWEEP } from "./controls";
import { openFiles, resultFiles } from "./files";
import "./hybrid";
import { metricName } from "./names";
import "./network-dialog";
import type { LabFor, NetworkDialog } from "./network-dialog";
import "./perceptron";
import "./pyramid";
import { GALLERY_STUDIES } from "./recorded";
import { resultsTable } from "./results";
import { Session } from "./session";
import { advancedEditor, setupStyles, sweepFields } from "./setup";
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

export const CONTROLS = ["example", "sweep", "train", "settings"];

/** The paper's deepest networks. Tags are followed at least this far. */
const PAPER_STEPS = 30;
/** Of test boards' pixels. Beyond it, tags are tested only once the study has been started. */
const QUICK_TAG_PIXELS = 2e8;

@define("wirelab-compare")
export class CompareLab extends SettingsLab {
  @property({ attribute: false }) labFor!: LabFor;

  /** The example that was last chosen, and what it gave. */
  @state() private example?: { preset: string; experiment: Experiment };
  @state() private editorProblem?: string;
  protected readonly groups = GROUPS;
  private session!: Session;
  private charts!: ChartPanels;
  /** Those that were opened from files, the latest first. */
  @state() private networks: Shelved[] = [];
  protected readonly asking = ["setup"];

  private readonly tags = new Task(this, {
    args: () => [this.tagQuestion] as const,
    task: async ([question], { signal }): Promise<TagReference | typeof initialState> => {
      if (!question) return initialState;
      const [steps, set] = JSON.parse(question) as [number, Record<string, unknown>];
      const { experiment, wiring } = await describe("edge/tags", set);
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
    if (!this.hasUpdated) {
      this.session = new Session(this, this.settings, !this.linked);
      this.charts = new ChartPanels(this, this.session, this.pick);
    }
    this.session.update();
  }

  override firstUpdated(): void {
    void this.recogniseExample();
  }

  override updated(): void {
    super.updated();
    this.announceStudy(this.session.run);
  }

  work(): Work {
    const { now } = this.settings;
    const { state, result, experiment } = this.session.run;
    const own = state === "finished" && experiment === now.experiment ? result : undefined;
    const trained = own ? trainedMark(own.weights_sha256) : this.linkedMark;
    return { experiment: now.experiment, trained };
  }

  /** How the hash of the link's study starts, while the settings are the link's. */
  private get linkedMark(): string | undefined {
    return this.settings.now === this.initial ? this.given.trained : undefined;
  }

  override assets(): AssetName[] {
    const feedforward = GALLERY.filter(({ name }) => /^(deep|input)/.test(name)).map(galleryAsset);
    const studies = ["tags", ...GALLERY_STUDIES].map((name) => `run-${name}` as const);
    const hybrid = this.shows("hybrid") ? ["report" as const, ...studies, ...feedforward] : [];
    return [...super.assets(), ...hybrid];
  }

  protected downloads(): Downloads[] {
    return [this.experimentFiles("Study"), resultFiles(this.session.shown?.result, this.workTitle)];
  }

  override adopt(description: Description, saved: Saved[]): boolean {
    const fits = !!description.experiment.study && saved.length === 0;
    if (fits) this.settings.replace(description);
    return fits;
  }

  override async openOwn(files: File[]): Promise<boolean> {
    const opened = await openFiles(files);
    if (!opened) return false;
    const { result, networks } = opened;
    const isReplaced = ({ name }: Shelved) => networks.some((other) => other.name === name);
    this.networks = [...networks, ...this.networks.filter((old) => !isReplaced(old))];
    if (result) await this.session.open(result);
    this.workTitle = result?.experiment.title ?? this.workTitle;
    return true;
  }

  protected get underWay() {
    return this.session.run.active ? this.session.run : undefined;
  }

  protected get lacksRun(): boolean {
    return this.session.run.state !== "finished" && !this.session.opened;
  }

  private async recogniseExample(): Promise<void> {
    const own = JSON.stringify(this.initial.experiment);
    for (const [preset] of EXAMPLES) {
      const described = await describe(preset).catch(() => undefined);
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
    const slow = heldOut.test * boardSide(result.experiment) ** 2 > QUICK_TAG_PIXELS;
    if (slow && result.trials.length === 0) return undefined;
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
      const experiment = source();
      checkNesting({ experiment });
      let described = await describe(experiment);
      // A single run's experiment becomes a study of as many seeds as now.
      const study = { seeds: this.settings.now.experiment.study?.seeds };
      if (!described.experiment.study) described = await describe(experiment, { study });
      this.editorProblem = undefined;
      if (preset) this.example = { preset, experiment: described.experiment };
      this.workTitle = described.experiment.title ?? this.workTitle;
      this.settings.replace(untitled(described));
    } catch (thrown) {
      this.editorProblem = `Not changed: ${asError(thrown).message}.`;
    }
  }

  override render() {
    const { shown } = this.session;
    const tags = this.tagReference;
    return html`${this.grid(PANELS, {
        setup: () => this.setupPanel(),
        ...this.charts.panels(tags),
        table: () => this.tablePanel(),
        files: () => this.filesPanel(),
        hybrid: () =>
          shown && tags
            ? html`<wirelab-hybrid .own=${shown} .ownTags=${tags}></wirelab-hybrid>`
            : nothing,
        stress: () =>
          html`<wirelab-stress
            .networks=${guard([shown, tags, this.networks], () => this.shelf)}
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
    const loose = this.networks.filter(({ key }) => !trained.some((own) => own.key === key));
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
    const choose = (preset: unknown) => preset && void this.replace(() => preset, preset as string);
    const option = (item: typeof SEEDS) =>
      html`<label class="row">${item.label} ${this.input(item)}</label>`;
    const begun = run.progress.done > 0 && run.state !== "finished";
    return html`<section class="setup wide" aria-label="The study">
        <fieldset ?disabled=${run.active}>
          <header class="row">
            <h2>Study</h2>
            ${this.optional("example", control(examples, unchanged ? (example?.preset ?? "") : "", choose))}
          </header>
          ${this.optional("sweep", shown ? sweepFields(settings, shown.result.cells) : html`<div class="sweep awaited"></div>`)}
          <div class="row options">
            ${this.optional("sweep", [option(SEEDS), option(SEARCH)])}<span class="seed"
              >${this.moreSettingsButton()}</span
            >
          </div>
        </fieldset>
        ${this.problem([SWEEP, SEEDS, SEARCH])}
        <div class="row">${this.trainButtons(begun ? "Resume" : "Run")}</div>
        ${studyStatus(run, this.statusText(), run.error?.message, session.notice ?? this.storageNotice)}
      </section>
      ${run.active ? nothing : this.moreSettingsPanel()}
      ${
        this.moreSettings && !run.active && this.offers("settings")
          ? html`<section class="editor">
              ${advancedEditor(settings.now, (text) => void this.replace(() => JSON.parse(text)), this.editorProblem)}
            </section>`
          : nothing
      }`;
  }

  private filesPanel() {
    const forget = () =>
      confirm("Delete every trial that this browser has stored?") && void this.session.forget();
    return html`<section class="runs files hint" aria-label="Files">
      <div class="grow">
        <button class="link" ?disabled=${this.session.run.active} @click=${forget}>
          Forget stored trials
        </button>
        ${this.shows("setup") ? nothing : html`<b role="status">${this.storageNotice}</b>`}
      </div>
      ${this.toolbar()}
    </section>`;
  }

  private get storageNotice(): string | undefined {
    return store.refused ? "Storage is full or blocked, so a reload will lose trials." : undefined;
  }

  private statusText(): string {
    const { run, opened, timed } = this.session;
    if (run.active) return underWay(run);
    if (opened) return `Showing ${plural(opened.trials.length, "trial")} from a file.`;
    if (run.state === "finished") {
      if (!run.hasTrained) return "Finished: this browser has all of its trials.";
      const { linkedMark } = this;
      const isSame = linkedMark && run.result?.weights_sha256.startsWith(linkedMark);
      const verdict = isSame
        ? "The same weights as the link's."
        : "Its weights are not the link's.";
      return `Finished in ${duration(run.seconds)}. ${linkedMark ? verdict : ""}`;
    }
    if (run.error || !run.estimate || !timed)
      return run.error ? "The study stopped." : "Working out its cost…";
    const { seconds, memory, storage, workers } = run.estimate;
    const advice =
      seconds > 6 * 3600 ? " Save the study, and run it in shards on the command line." : "";
    return `${jobsDone(run)}. It needs about ${duration(Math.max(1, seconds))} on ${plural(workers, "worker")}, with up to ${bytes(memory)} of memory and ${bytes(storage)} of storage.${advice}`;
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
}
