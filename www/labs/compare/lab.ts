import { Task, initialState } from "@lit/task";
import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { mnistChunks } from "../../assets/load";
import type { AssetName } from "../../assets/registry";
import type { Trial } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { GALLERY, galleryAsset } from "../../runtime/gallery";
import { invalid } from "../../runtime/messages";
import { packFiles } from "../../runtime/own-data";
import { probe } from "../../runtime/probe";
import { define, emit } from "../../views/define";
import { type Choices, link, select } from "../../views/fields";
import { heading } from "../../views/heading";
import { tableStyles } from "../../views/table";
import type { Downloads } from "../../work/downloads";
import { type State, dataOf, takesOwnData } from "../../work/state";
import { type Work, untitled } from "../../work/work";
import { makeBoard } from "../common/drawing";
import { JsonEditor, jsonEditorStyles } from "../common/json-editor";
import { PanelLab, type Panels } from "../common/panel-lab";
import { boardSide } from "../common/settings";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { ChartPanels, type Drawn } from "./chart-panels";
import { EXAMPLES, GROUPS, SEARCH, SEEDS, SWEEP } from "./controls";
import type { TagReference } from "./figures";
import { openFiles, resultFiles } from "./files";
import "./hybrid";
import { metricName } from "../common/names";
import "./network-dialog";
import type { LabFor, NetworkDialog } from "./network-dialog";
import "./perceptron";
import "./pyramid";
import { GALLERY_STUDIES, recordedExample, recordedNames } from "./recorded";
import { resultsTable } from "./results";
import { Session, storageNotice } from "./session";
import { setupStyles, sweepFields } from "./setup";
import { type NamedNetwork, loadCheckpoint } from "./shelf";
import "./stress";

/** The paper's deepest networks. Tags are followed at least this far. */
const PAPER_STEPS = 30;
/** Of test boards' pixels. Beyond it, tags are tested only once the study has been started. */
const QUICK_TAG_PIXELS = 2e8;

export async function open(state: State, _: Work, labFor: LabFor) {
  const boards = {
    hybrid: await makeBoard("edge/tags", "random", 15),
    perceptron: await makeBoard("edge/tags", "snake", 6),
    pyramid: await makeBoard("edge/tags", "block", 27),
    ...state.boards,
    main: undefined,
  };
  return new CompareLab(
    { ...state, boards, view: { "pyramid.source": "block", ...state.view } },
    labFor,
  );
}

@define("wirelab-compare")
class CompareLab extends PanelLab {
  private readonly editor = new JsonEditor(this, "study", async (source) => {
    const described = await describe(source);
    // A single run's experiment becomes a study of as many seeds as now.
    const study = { seeds: this.settings.now.experiment.study?.seeds };
    return described.experiment.study ? described : describe(source, { study });
  });
  private readonly session: Session = new Session(this, () => this.standIn?.status);
  override readonly button: TrainButton = new TrainButton(this, this.session);
  private readonly charts = new ChartPanels(this, this.session, () => this.drawn);

  readonly panels: Panels = {
    setup: [2, () => this.setupPanel()],
    ...this.charts.panels,
    table: [4, () => this.tablePanel()],
    files: [0, () => this.storagePanel()],
    hybrid: [4, () => this.hybridPanel()],
    stress: [4, () => this.stressPanel()],
    perceptron: [4, () => html`<wirelab-perceptron .history=${this.history}></wirelab-perceptron>`],
    pyramid: [4, () => html`<wirelab-pyramid .history=${this.history}></wirelab-pyramid>`],
  };
  readonly controlNames = ["example", "sweep", "train", "settings"];
  protected readonly asking = ["setup"];

  /** Each example's study as text, to tell whether the settings are one of them. */
  private readonly examples = new Task(this, {
    args: () => [],
    task: () =>
      Promise.all(
        EXAMPLES.map(async ([preset]) => JSON.stringify((await describe(preset)).experiment)),
      ),
  });

  private readonly recorded = new Task(this, {
    args: () => [this.recordedPreset] as const,
    task: async ([preset]) => (preset ? { preset, ...(await recordedExample(preset)) } : undefined),
  });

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
    jsonEditorStyles,
    css`
      wirelab-chart {
        height: 210px;
      }
      .error wirelab-chart {
        height: 330px;
      }
      .table {
        grid-column: 1 / -1;
      }
      .table th,
      .table td {
        white-space: nowrap;
      }
      @container (width < 660px) {
        .figure .error {
          order: -2;
        }
        .figure .error wirelab-chart {
          height: 260px;
        }
      }
      @container (660px <= width < 980px) {
        .panels {
          --across: min(4, var(--wanted));
        }
      }
    `,
  ];

  constructor(
    state: State,
    private readonly labFor: LabFor,
  ) {
    super(state);
  }

  override willUpdate(): void {
    this.session.update();
  }

  override follow() {
    return Promise.resolve({
      study: undefined,
      models: this.history.now.models.filter(({ name }) => name),
    });
  }

  override assets(): AssetName[] {
    const hasHybrid = this.shows("hybrid");
    const studies = [
      ...(hasHybrid ? ["tags", ...GALLERY_STUDIES] : []),
      ...(this.recordedPreset ? recordedNames(this.recordedPreset) : []),
    ].map((name) => `run-${name}` as const);
    const feedforward = GALLERY.filter(({ name }) => hasHybrid && /^(deep|input).*\d$/.test(name));
    return [
      ...(this.settings.now.on_mnist ? mnistChunks() : []),
      ...(studies.length > 0 ? ["report" as const, ...studies] : []),
      ...feedforward.map(galleryAsset),
    ];
  }

  protected downloads(): Downloads[] {
    const [{ shown }, { now }] = [this.session, this.history];
    const best = (shown?.entries ?? []).flatMap(({ name: label, best }) =>
      best
        ? { label, name: `${best.key}.safetensors`, make: () => loadCheckpoint(now, best.key) }
        : [],
    );
    const checkpoints: Downloads[] = best.length > 0 ? [["Best checkpoints", best]] : [];
    return [this.settings.files("Study"), resultFiles(shown?.result, now.title), ...checkpoints];
  }

  override async openOwn(files: File[]): Promise<boolean> {
    const opened = await openFiles(files);
    if (!opened) return false;
    const [{ result, others }, { now }] = [opened, this.history];
    const study = result ? await describe(result.experiment) : await this.settings.settled();
    if (others.length > 0 && !takesOwnData(study)) return false;
    const read = others.length > 0 ? await packFiles(study.experiment, others) : undefined;
    const named = dataOf(study.experiment);
    if (read && named && named.sha256 !== read.data.info.sha256)
      throw invalid(`this study needs the files of ${named.name}, and these hold other data`);
    const data = read ? [{ ...read.data, summary: read.summary }, ...now.data] : now.data;
    const kept = now.models.filter(
      ({ key, name }) => name && !opened.models.some((it) => it.key === key || it.name === name),
    );
    const models = [...opened.models, ...kept];
    if (result) {
      const title = result.experiment.title ?? now.title;
      await this.settings.replace(untitled(study), { title, models, data, study: { result } });
      await this.button.save();
    } else if (read && !named)
      await this.settings.replace(await describe(read.experiment), { models, data });
    else this.history.edit({ models, data });
    if (read) emit(this, "told", read.summary);
    return true;
  }

  /** The example that the settings are, if they are one. */
  private get example(): string | undefined {
    const text = JSON.stringify(this.settings.now.experiment);
    return EXAMPLES[this.examples.value?.indexOf(text) ?? -1]?.[0];
  }

  private get recordedPreset(): string | undefined {
    const { run, shown } = this.session;
    const isEmpty = shown?.result.trials.length === 0 && !run.active;
    return isEmpty ? this.example : undefined;
  }

  private get standIn() {
    const { value } = this.recorded;
    return value?.preset === this.recordedPreset ? value : undefined;
  }

  /** Recorded trials have no weights here, so they cannot be opened. */
  private get drawn(): Drawn {
    const recorded = this.standIn?.study;
    const tags = this.tagReference;
    if (recorded) return { study: recorded, tags, isRecorded: true };
    return { study: this.session.shown, tags, pick: (trial) => this.pick(trial) };
  }

  /** All that tags' errors depend on, as text so that it compares by value. */
  private get tagQuestion(): string | undefined {
    const { entries = [], result } = this.session.shown ?? {};
    if (result?.experiment.task.kind !== "edge" || result.experiment.net.rule) return undefined;
    const { task, eval: heldOut } = result.experiment;
    const slow = heldOut.test * boardSide(result.experiment) ** 2 > QUICK_TAG_PIXELS;
    if (slow && result.trials.length === 0) return undefined;
    const steps = Math.max(PAPER_STEPS, ...entries.map(({ cell }) => cell.experiment.net.depth));
    return JSON.stringify([steps, { task, eval: heldOut, "net.depth": steps }]);
  }

  private get tagReference(): TagReference | undefined {
    return this.tagQuestion ? this.tags.value : undefined;
  }

  private readonly openInLab = (network: NamedNetwork, shown?: Partial<Work>) =>
    void this.renderRoot
      .querySelector<NetworkDialog>("wirelab-network-dialog")
      ?.open(this.history.now, network, shown);

  private pick({ cell, key, experiment }: Trial): void {
    const name = this.session.shown?.entries.find((entry) => entry.cell.index === cell)?.name ?? "";
    this.openInLab({ name: `${name}, seed ${experiment.seed}`, key, experiment });
  }

  override render() {
    return html`${super.render()}<wirelab-network-dialog
        .labFor=${this.labFor}
      ></wirelab-network-dialog>`;
  }

  private hybridPanel() {
    const [{ shown }, { tagReference: tags, history }] = [this.session, this];
    if (!shown || !tags) return nothing;
    return html`<wirelab-hybrid
      .history=${history}
      .own=${shown}
      .ownTags=${tags}
    ></wirelab-hybrid>`;
  }

  private stressPanel() {
    const inputs = [this.session.shown, this.tagReference, this.history.now.models];
    return html`<wirelab-stress
      .history=${this.history}
      .networks=${guard(inputs, () => this.shelf)}
      .openInLab=${this.openInLab}
    ></wirelab-stress>`;
  }

  /** Tags come first while a study runs, so that what is being stressed does not keep changing. */
  private get shelf(): NamedNetwork[] {
    const { shown } = this.session;
    const trained = (shown?.entries ?? []).flatMap(({ name, best }) =>
      best ? { name, experiment: best.experiment, key: best.key } : [],
    );
    const tags = this.tagReference;
    const name = `Hand-derived tags, ${tags?.experiment.net.depth ?? 0} steps`;
    const byHand = tags ? [{ name, experiment: tags.experiment }] : [];
    const loose = this.history.now.models.flatMap(({ name, key, experiment }) =>
      name && !trained.some((own) => own.key === key) ? { name, key, experiment } : [],
    );
    return shown?.result.status === "finished"
      ? [...loose, ...trained, ...byHand]
      : [...loose, ...byHand, ...trained];
  }

  private setupPanel() {
    const [{ settings, session }, { run }] = [this, this.session];
    const { example = "" } = this;
    const examples: Choices = example ? EXAMPLES : [["", "Your own"], ...EXAMPLES];
    const choose = (preset: unknown) => preset && void this.editor.apply(() => preset);
    const option = (item: typeof SEEDS) =>
      html`<label class="row">${item.label} ${settings.input(item)}</label>`;
    const begun = run.progress.done > 0 && run.state !== "finished";
    return html`<section class="setup wide" aria-label="The study">
        <fieldset ?disabled=${run.active}>
          ${heading("Study", "", this.optional("example", select("Example", "A study to start from.", examples, example, choose)))}
          ${this.optional("sweep", sweepFields(this))}
          <div class="row options">
            ${this.optional("sweep", [option(SEEDS), option(SEARCH)])}<span class="seed"
              >${settings.moreButton()}</span
            >
          </div>
        </fieldset>
        ${settings.problem([SWEEP, SEEDS, SEARCH])}
        <div class="row">${this.button.render(begun ? "Resume" : "Run")}</div>
        ${session.status()}
      </section>
      ${run.active ? nothing : [settings.morePanel(GROUPS), this.editor.render()]}`;
  }

  private storagePanel() {
    const forget = () =>
      confirm("Delete every trial that this browser has stored?") && void this.session.forget();
    return this.filesPanel(
      "Files",
      html`${link("Forget stored trials", forget, { disabled: this.session.run.active })}
      ${this.shows("setup") ? nothing : html`<b role="status">${storageNotice() || nothing}</b>`}`,
    );
  }

  private tablePanel() {
    const { study: shown, pick, isRecorded } = this.drawn;
    if (!shown) return nothing;
    const { metric, notes } = shown.result;
    return html`<section class="table" aria-label="Results">
      <h2 class="wraps">
        ${metricName(metric)}
        <span class="hint"
          >${isRecorded ? "recorded, " : ""}on the test set; the best is chosen on the validation
          set</span
        >
      </h2>
      ${guard([shown], () => resultsTable(shown, pick))}
      ${notes.map((note) => html`<p class="hint">${note}</p>`)}
    </section>`;
  }
}
