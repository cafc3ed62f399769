import { Task } from "@lit/task";
import { css, html, nothing } from "lit";
import { mnistChunks } from "../../assets/load";
import type { Description, Experiment } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { packFiles } from "../../runtime/own-data";
import { type BoardText, asError } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { define } from "../../views/define";
import { select } from "../../views/fields";
import { plural, short } from "../../views/format";
import { heading } from "../../views/heading";
import { type RuleEdit, ruleEditor, ruleEditorStyles } from "../../views/rule-editor";
import { whenSeen } from "../../views/seen";
import { wiringDiagram } from "../../views/wiring-diagram";
import type { Downloads } from "../../work/downloads";
import { isCheckpoint, readDocument } from "../../work/opening";
import { type State, dataOf } from "../../work/state";
import { checkedBoard } from "../../work/unpacking";
import { JsonEditor, jsonEditorStyles } from "../common/json-editor";
import { PanelLab, type Panels } from "../common/panel-lab";
import { Pretrained } from "../common/pretrained";
import { type Curves, runLines } from "../common/run-chart";
import { type Control, setting, shareTask } from "../common/settings";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { Training } from "../common/training";
import * as controls from "../common/training-controls";
import * as panels from "../common/training-panels";
import { metricChart } from "../common/metric-chart";
import { metricFormat, metricName, samplesName } from "../common/names";
import { insideAssets, insidePanels, notingWiring } from "../inside/panels";
import { imageRowStyles } from "../images/rows";
import { Images } from "../images/loading";
import { Answer, firstBoard } from "./answer";
import type { Wiring } from "./document";
import { layerCards, layerStyles } from "./layers";
import { STARTS, pretrainedStart } from "./starts";

const STEPS = setting("net.depth", "Steps", "How often the tied layer repeats.", 1);

const GROUPS = {
  Training: [...controls.BUDGET, controls.TEST, controls.ENGINE],
  Optimiser: controls.OPTIMISER,
  "Noise and lesions": controls.DISTURBANCE,
};

export async function open(state: State) {
  const main = state.boards.main ?? (await firstBoard(state, state.settings as Description));
  return new WiringLab({ ...state, boards: { ...state.boards, main } });
}

/** The lab of any network that has none of its own. Its wiring is edited layer by layer. */
@define("wirelab-wiring")
class WiringLab extends PanelLab {
  private readonly json = new JsonEditor(this, "experiment");
  readonly controlNames = ["example", "steps", ...panels.TRAINING_CONTROLS];
  protected readonly asking = ["layers", "wiring"];

  private readonly images: Images = new Images(this);
  private readonly pretrained = new Pretrained(this);
  private readonly start = new Task(this, {
    args: () => [this.settings.now.experiment] as const,
    task: ([experiment]) => pretrainedStart(experiment),
  });
  private readonly training: Training = new Training(this, {
    trained: ["answer", "wiring", "chart"],
    verdict: ({ metrics }) =>
      html`<b>In the test: ${this.scores(metrics).join("; ").toLowerCase()}.</b>`,
    name: ({ result }) => [
      result ? plural(result.parameters, "weight") : "A wiring",
      result && this.scores(result.metrics)[0],
    ],
    pretrained: () => this.pretrained.entry && this.pretrained,
    data: (experiment) => {
      const { info, packed } = this.images.set ?? {};
      return packed && info && info.sha256 === dataOf(experiment)?.sha256
        ? { info, packed }
        : undefined;
    },
    prepare: async () => !this.isOnImages || !!(await this.images.load()),
  });
  override readonly button: TrainButton = new TrainButton(this, this.training);
  private readonly answer: Answer = new Answer(this.training, this.images);
  protected override readonly playable = [this.answer.player];
  private readonly seen = whenSeen(this);
  /** Each stands for one card in a message. */
  private readonly cards = new Map<number, Control>();

  private readonly inside = insidePanels(this.training, () => {
    const { training, answer } = this;
    return {
      drawing: answer.drawing,
      networks: [[`${training.whose("Your")} network`, training.network()]],
    };
  });
  private readonly comparing = insidePanels(
    this.training,
    () => ({ drawing: this.answer.drawing, networks: [] }),
    ["rewire"],
  );

  readonly panels: Panels = {
    layers: [4, () => this.layersPanel()],
    wiring: [1, () => this.wiringPanel()],
    answer: [1, () => this.answer.render()],
    chart: [
      2,
      () => panels.chartPanel(this.training, "While training", (curves) => this.chart(curves)),
    ],
    // Without a board, only wirings can be compared.
    ...Object.fromEntries(
      Object.entries(this.inside).map(([name, [columns, draw]]) => [
        name,
        [columns, () => (this.answer.hasBoard ? draw() : this.comparing[name]?.[1]())],
      ]),
    ),
    runs: [0, () => panels.runsPanel(this.training)],
  };

  /** The settings with their network as a document, if it is not one already. */
  private readonly spelled = new Task(this, {
    args: () => [this.settings.now.experiment] as const,
    task: async ([experiment]) =>
      experiment.net.wiring ? undefined : analyst().call((api) => api.spelledOut(experiment)),
  });

  static override styles = [
    ...[labStyles, layerStyles, ruleEditorStyles, imageRowStyles, jsonEditorStyles],
    css`
      .layers {
        grid-column: 1 / -1;
      }
      .actions {
        order: 0;
      }
      /* A phone's first screen has the picture, and then Train. */
      @container (width < 660px) {
        .answer {
          order: -3;
        }
        .actions {
          order: -2;
        }
      }
      .answer .gallery {
        grid-template-columns: 52px repeat(3, minmax(0, 1fr));
      }
      .answer .gallery > :nth-child(9n + 2),
      .answer .gallery > :nth-child(9n + 6),
      .answer .gallery > .extra {
        display: none;
      }
    `,
  ];

  override willUpdate(): void {
    const { images } = this;
    if (this.isOnImages && !images.set && !images.problem)
      void this.seen.then(() => (images.problem ? undefined : images.load()));
    this.pretrained.want(this.training.runs.shown ? undefined : this.start.value);
    if (this.shows("answer")) this.answer.update();
  }

  override async follow(before: Description, after: Description, more?: Partial<State>) {
    if (shareTask(before.experiment, after.experiment) && this.history.now.boards.main)
      return undefined;
    if (!shareTask(before.experiment, after.experiment))
      void this.training.runs.active?.stop().then(() => this.requestUpdate());
    return { boards: { main: await firstBoard({ ...this.history.now, ...more }, after) } };
  }

  override assets() {
    const images = this.settings.now.on_mnist ? mnistChunks() : [];
    return [...images, ...this.pretrained.assets([]), ...insideAssets(this)];
  }

  protected downloads(): Downloads[] {
    return this.training.files();
  }

  override async useBoard(board: BoardText): Promise<void> {
    this.answer.drawing.use(await checkedBoard(this.settings.now.experiment, board));
  }

  /** For a task that is not generated, other files are its data. */
  override async openOwn(files: File[]): Promise<boolean> {
    const { experiment } = this.settings.now;
    for (const file of files)
      if (!("data" in experiment.task) || (await isCheckpoint(file)) || (await readDocument(file)))
        return false;
    const blank = this.isOnImages
      ? experiment
      : ({ ...experiment, task: { kind: "own", data: null } } as Experiment);
    const read = await packFiles(blank, files);
    const more = { data: [{ ...read.data, summary: read.summary }, ...this.history.now.data] };
    const description = await describe(read.experiment);
    const main = await firstBoard({ ...this.history.now, ...more }, description);
    const refusal = await this.settings.replace(description, { ...more, boards: { main } });
    if (refusal) throw new Error(refusal);
    return true;
  }

  private get isOnImages(): boolean {
    return this.settings.now.experiment.task.kind === "images";
  }

  private scores(metrics: Partial<Record<string, number>>): string[] {
    const names = ["error", "solved", "reconstruction_mse", "accuracy"].filter(
      (name) => metrics[name] !== undefined,
    );
    return names.map((name) => `${metricName(name)} ${metricFormat(name)(metrics[name] ?? 0)}`);
  }

  private card(index: number): Control {
    const card =
      this.cards.get(index) ?? setting("net.wiring", index < 0 ? "Wiring" : "This layer", "");
    this.cards.set(index, card);
    return card;
  }

  private rewire(experiment: Experiment, wiring: Wiring, card = -1) {
    const { net, train } = experiment;
    // Only a network that repeats has a depth that can grow.
    const grow =
      wiring.rule || wiring.blocks?.some(({ kind }) => kind === "tied") ? train.grow : null;
    const edited = {
      ...experiment,
      net: { ...net, wiring: JSON.parse(JSON.stringify(wiring)) as object },
      train: { ...train, grow },
    };
    return this.settings.replace(
      describe(edited),
      notingWiring(this.training, experiment),
      this.card(card),
    );
  }

  private layersPanel() {
    const { settings, spelled } = this;
    const experiment = settings.now.experiment.net.wiring ? settings.now.experiment : spelled.value;
    const wiring: Wiring = experiment?.net.wiring ?? {};
    const start = async (preset: string) => {
      const next = analyst()
        .call((api) => api.spelledOut(preset))
        .then((it) => describe(it));
      await settings.replace(next, undefined, this.card(-1));
    };
    const starts = select(
      "Example",
      "A wiring and its task, to start from.",
      [["", "Start from…"], ...STARTS.map(([preset, name]): [string, string] => [preset, name])],
      "",
      (preset) => void (preset && start(String(preset))),
    );
    const problem = (card: number) => settings.problem([this.card(card)]);
    const { rule, wiring: summary } = settings.now;
    const input =
      summary.blocks.flatMap(({ paths }) => paths).find(({ from }) => from !== "previous")?.from ??
      "image";
    const editRule = ({ activation = wiring.activation, ...change }: RuleEdit) =>
      experiment &&
      rule &&
      this.rewire(experiment, { ...wiring, activation, rule: { ...rule, ...change } });
    const editor = () => {
      if (!experiment)
        return html`<p class="hint">
          ${spelled.error ? asError(spelled.error).message : "Loading…"}
        </p>`;
      if (rule) return [ruleEditor(rule, wiring.activation ?? "relu", [], editRule), problem(-1)];
      return layerCards({
        ...{
          blocks: wiring.blocks ?? [],
          input,
          problem,
          startsFromInput: typeof wiring.start === "string",
        },
        edit: (blocks, card) => this.rewire(experiment, { ...wiring, blocks }, card),
      });
    };
    return html`<section class="layers" aria-label="Layers">
      ${heading("Layers", "", this.optional("example", starts))} ${editor()}
    </section>`;
  }

  private wiringPanel() {
    const { settings } = this;
    const { wiring, experiment, recurrent, rule } = settings.now;
    return html`<section class="wiring" aria-label="Wiring and training">
        ${heading("Wiring", "", settings.moreButton())}
        ${rule ? nothing : wiringDiagram(wiring, experiment.net.depth)}
        <p class="hint">
          ${plural(wiring.neurons, "neuron")} · ${plural(wiring.parameters, "parameter")}
        </p>
        ${recurrent ? html`<label class="row">Steps ${settings.input(STEPS)}</label>` : nothing}
        ${panels.trainingActions(this.training, [STEPS])}
      </section>
      ${settings.morePanel(GROUPS)} ${this.json.render()}`;
  }

  private chart(curves: Curves) {
    const [{ experiment, run }, [metric = ""]] = [curves, this.settings.now.metrics];
    const runs = curves.runs.filter((other) => shareTask(other.experiment, experiment));
    const end = Math.max(experiment.train.samples, run?.progress.total ?? 0, 1);
    const lines = runLines([[metric, " ", "ink"]], { ...curves, runs }, end);
    return metricChart(
      metric,
      { label: samplesName(experiment), domain: [0, end], format: short },
      { lines },
    );
  }
}
