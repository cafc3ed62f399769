import { Task, TaskStatus } from "@lit/task";
import { css, html, nothing } from "lit";
import type {
  ChaseText,
  Description,
  Experiment,
  Reads,
  RunResult,
  Trial,
} from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import type { BoardText, Network } from "../../runtime/messages";
import { define } from "../../views/define";
import { button, link } from "../../views/fields";
import { percent, plural } from "../../views/format";
import { heading } from "../../views/heading";
import { whenWanted } from "../../views/seen";
import { swatch } from "../../views/shapes";
import { tableStyles } from "../../views/table";
import { traceView } from "../../views/trace";
import { type Downloads, boardFiles, networkFiles } from "../../work/downloads";
import type { State } from "../../work/state";
import type { Work } from "../../work/work";
import { Drawing, blankRows, makeBoard } from "../common/drawing";
import { besideHand } from "../common/hand";
import { PanelLab, type Panels } from "../common/panel-lab";
import { Player, type Shown } from "../common/player";
import { Pretrained, pretrainedAt, pretrainedFor } from "../common/pretrained";
import { Settings, boardSide, wiringName } from "../common/settings";
import { shippedFor } from "../common/shipped";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { Training } from "../common/training";
import { WIRING_CONTROLS, chartPanel, runsPanel, wiringPanel } from "../common/training-panels";
import { insideAssets, insidePanels, type Subject } from "../inside/panels";
import { DEPTH, FORMS, GROUPS, NETWORK, rangesControl } from "./controls";
import { trainingChart } from "./curves";
import { ChaseBrush, withPieces, withPredator } from "./editing";
import * as pictures from "./pictures";
import { RECORDED, recordedTrials } from "./recorded";
import { type Offer, decisionTable, rangeTable } from "./tables";

const READS = Object.keys(FORMS) as Reads[];

const piecesKey = () =>
  Object.entries(pictures.PIECES)
    .reverse()
    .map(([name, { tone, shape }]) => html`<span class="row">${swatch(tone, shape)}${name}</span>`);

export async function open(given: State, work: Work) {
  const state = await besideHand(given, work, "prey/range", "prey/tags");
  const { experiment } = state.settings;
  const board = state.boards.main ?? (await makeBoard(experiment, "random", boardSide(experiment)));
  const usual = await describe("prey/range");
  return new PreyLab(
    { ...state, boards: { ...state.boards, main: withPieces(board) } },
    usual.experiment,
  );
}

@define("wirelab-prey")
class PreyLab extends PanelLab {
  readonly controlNames = ["boards", "predators", "steps", "ranges", ...WIRING_CONTROLS];
  protected readonly asking = ["board", "wiring"];

  private readonly circuit = new Settings(this, "hand");
  private readonly hand = new Player(this, "prey", "board");
  private readonly learned = new Player(this, "prey", "learned");
  private readonly deciders = { maps: new Player(this, "prey"), shelter: new Player(this, "prey") };
  protected override readonly playable = [this.hand, this.learned];
  private readonly brush = new ChaseBrush();
  private readonly drawing = new Drawing(this, (isNew) => this.present(isNew), "main", this.brush);
  private readonly ranges = rangesControl(() => this.rangeNetwork.experiment);
  private readonly pretrained = new Pretrained(this);
  private readonly recorded = new Task(this, {
    args: () => [this.shows("tables")] as const,
    task: async ([isWanted]): Promise<Trial[]> =>
      isWanted ? whenWanted(this).then(recordedTrials) : [],
  });
  private readonly training: Training = new Training(this, {
    trained: ["learned", "wiring", "chart", "decisions", "tables"],
    verdict: (result) => verdict(result),
    name: ({ experiment: { net }, result }) => [
      net.decision
        ? `Decision, ${FORMS[net.decision.reads]}, ${plural(net.depth, "step")}`
        : `Range ${net.depth}`,
      result && percent(result.metrics.error ?? result.metrics.accuracy ?? 0),
    ],
    pretrained: () => this.ownPretrained && this.pretrained,
  });
  override readonly button: TrainButton = new TrainButton(this, this.training);

  readonly panels: Panels = {
    board: [1, () => this.boardPanel()],
    territory: [1, () => this.territoryPanel()],
    learned: [1, () => this.learnedPanel()],
    wiring: [1, () => this.wiringPanel()],
    circuit: [1, () => this.circuitPanel()],
    decisions: [1, () => this.decisionsPanel()],
    chart: [2, () => this.chartPanel()],
    tables: [4, () => this.tablesPanel()],
    ...insidePanels(this.training, () => this.subject, ["table", "population", "rewire"]),
    runs: [0, () => runsPanel(this.training)],
  };

  /** `usualRange` is the range network that is shown until another is set up. */
  constructor(
    state: State,
    private readonly usualRange: Experiment,
  ) {
    super(state);
  }

  static override styles = [
    labStyles,
    tableStyles,
    css`
      .circuit {
        --trace-height: 112px;
      }
      .decisions {
        --trace-height: 44px;
        gap: 2px;
      }
      .decisions .row {
        min-height: 24px;
        justify-content: space-between;
      }
      .circuit h2 .hint,
      .decisions b {
        white-space: nowrap;
      }
      .sources {
        flex-wrap: wrap;
        white-space: nowrap;
      }
      .verdict {
        min-height: 2.8em;
      }
      .run {
        color: var(--wirelab-prey);
      }
      .hide {
        color: var(--wirelab-predator);
      }
      td[colspan] {
        background: var(--wirelab-board);
        text-align: center;
      }
      @container (660px <= width < 980px) {
        .panels:not(.pair) .chart {
          grid-column: 1 / -1;
        }
      }
      @container (width >= 660px) {
        .board .key.repeated {
          display: none;
        }
      }
      @container (width < 660px) {
        .board {
          order: -3;
        }
        .circuit {
          --trace-height: 48px;
          order: -2;
        }
        .answer {
          order: -1;
        }
      }
    `,
  ];

  override willUpdate(): void {
    const { training, pretrained } = this;
    const [{ board }, { experiment }] = [this.drawing, this.settings.now];
    const standsIn = this.shows("decisions") && !training.runs.of("maps");
    const usual = standsIn ? pretrainedFor("decision", 15, boardSide(experiment)) : undefined;
    pretrained.want(usual ?? this.ownPretrained);
    if (usual && pretrained.network) this.deciders.maps.show(board, pretrained.network);
    this.hand.show(board, { experiment: this.circuit.now.experiment });
    if (this.shows("learned")) this.learned.show(board, this.rangeNetwork);
    for (const reads of this.shows("decisions") ? READS : []) {
      const run = training.runs.of(reads);
      if (run) this.deciders[reads].show(board, training.network(run));
    }
    if (!this.hasUpdated) this.hand.open(this.autoplay);
  }

  override async follow({ experiment: { task } }: Description, { experiment }: Description) {
    const isSame = JSON.stringify(task) === JSON.stringify(experiment.task);
    return isSame ? undefined : this.drawing.next(experiment, "random", boardSide(experiment));
  }

  override assets() {
    const kinds = this.shows("wiring", "decisions") ? ["decision"] : [];
    const tables = this.shows("tables") ? RECORDED : [];
    return ["shipped" as const, ...tables, ...this.pretrained.assets(kinds), ...insideAssets(this)];
  }

  protected downloads(): Downloads[] {
    const byHand = networkFiles("circuit", { experiment: this.circuit.now.experiment });
    return [
      ...this.training.files(),
      ...(this.ownPretrained ? [] : this.pretrained.files),
      ["Hand-derived ranges", byHand],
      boardFiles(this.drawing.board),
    ];
  }

  override useBoard(board: BoardText): void {
    this.drawing.use(withPieces(board));
  }

  private present(isNew: boolean): void {
    this.hand[isNew ? "present" : "seek"]();
    this.learned.seek();
  }

  private get subject(): Omit<Subject, "training"> {
    const { rangeNetwork: own, drawing } = this;
    const byHand: Subject["networks"][0] = [
      "Hand-derived ranges",
      { experiment: this.circuit.now.experiment },
    ];
    return {
      drawing,
      networks: own.weights ? [[`${this.whoseRanges} ranges`, own], byHand] : [byHand],
    };
  }

  private get ownPretrained() {
    const { experiment } = this.settings.now;
    return this.training.runs.shown ? undefined : pretrainedAt(experiment.net.depth, experiment);
  }

  private get whoseRanges(): string {
    return this.training.runs.of("range") ? "Learned" : "Recorded";
  }

  private get rangeNetwork(): Network {
    const [{ experiment }, run] = [this.settings.now, this.training.runs.of("range")];
    if (run) return this.training.network(run);
    const left = this.settings.lastSetupOf("range") ?? {
      ...this.usualRange,
      task: experiment.task,
    };
    const ranges = experiment.net.decision ? (left as Experiment) : experiment;
    return shippedFor(ranges)?.network ?? { experiment: ranges };
  }

  private readonly offer: Offer = (network, depth, name) => {
    if (!this.offers("train")) return html`<span>–</span>`;
    const { active } = this.training.runs;
    if (active?.experiment.net.depth === depth && wiringName(active.experiment) === network) {
      const { samples, total } = active.progress;
      // This button takes the place of Train, and so gets the second click of a double click.
      const cancel = ({ detail }: MouseEvent) => detail < 2 && this.training.underWay()?.cancel();
      return html`<span
        >${Math.floor((100 * samples) / (total || 1))}%
        ${link("Cancel", cancel, { name: `Cancel training ${name}` })}</span
      >`;
    }
    const train = async () => {
      if (network !== wiringName(this.settings.now.experiment))
        await this.settings.set(NETWORK, network);
      await this.settings.set(DEPTH, depth);
      await this.training.train();
    };
    const press = ({ detail }: MouseEvent) => detail < 2 && void train();
    return link("Train", press, { name: `Train ${name}`, disabled: !!active });
  };

  private wiringPanel() {
    const ranges = this.settings.now.experiment.net.decision && this.ranges;
    return [
      wiringPanel(this.training, "Network", [NETWORK, DEPTH], ranges),
      this.settings.morePanel(GROUPS),
    ];
  }

  private chartPanel() {
    const subject = this.training.network().experiment.net.decision ? "Accuracy" : "Error";
    return chartPanel(this.training, `${subject} while training`, trainingChart);
  }

  /** Every picture of the chase can be edited. */
  private readonly look = {
    draw: pictures.rangesPicture,
    describe: pictures.describePixel,
    drawing: this.drawing,
  };

  private boardPanel() {
    const { hand, drawing } = this;
    const [{ board }, { rows, predators }] = [drawing, drawing.board];
    const edit = (change: Partial<ChaseText>) => drawing.use({ ...board, ...change }, false);
    const clear = button("Clear", () => edit({ rows: blankRows(rows.length, drawing.side) }));
    const removal = { name: "Remove a predator", disabled: !predators[0] };
    const counts = [
      button("+ Predator", () => edit(withPredator(board)), { name: "Add a predator" }),
      button("− Predator", () => edit({ predators: predators.slice(0, -1) }), removal),
    ];
    return html`<section class="board whole" aria-label="Hand-derived ranges">
      ${heading("Ranges", "drag pieces, paint walls")}
      ${hand.view({ ...this.look, label: `The board, with ${plural(predators.length, "predator")}.` })}
      <p class="hint row key ${this.shows("territory") ? "repeated" : ""}">${piecesKey()}</p>
      ${this.optional("steps", hand.scrubber("steps of the hand-derived ranges"))}
      <div class="row sources">
        ${this.optional("boards", [drawing.buttons(this.settings.now.experiment, ["random"]), clear])}
        ${this.optional("predators", counts)}
      </div>
    </section>`;
  }

  private territoryPanel() {
    const { hand } = this;
    const safe =
      hand.shown?.overview.territory.filter((decision) => decision === "run").length ?? 0;
    const describe = ({ overview }: Shown<"prey">, pixel: number) =>
      overview.territory[pixel] ?? "nobody gets here";
    const width = this.shows("learned") ? "" : "whole";
    return html`<section class="answer territory ${width}" aria-label="Territory">
      ${heading("Territory", "every shelter at once")}
      ${hand.view({ ...this.look, label: `Territory: the prey should run for ${plural(safe, "pixel")}.`, draw: pictures.territoryPicture, describe })}
      <p class="hint row key">${piecesKey()}</p>
      <p class="hint">
        <b class="run">Run</b> if the shelter is on green, and <b class="hide">hide</b> if it is
        anywhere else.
      </p>
    </section>`;
  }

  private learnedPanel() {
    const { learned } = this;
    const [wrong, isTrained] = [learned.shown?.frame.wrong.length, learned.shown?.network?.weights];
    const { tone, mark } = pictures.WRONG;
    const key = wrong
      ? html`<span class="row"
          >${isTrained && swatch(tone, undefined, mark)}${plural(wrong, "pixel")} wrong</span
        >`
      : html`<span class="good">✓ Every pixel is right</span>`;
    const width = this.shows("territory") ? "" : "whole";
    return html`<section class="answer learned ${width}" aria-label="Learned ranges">
      ${heading(`${isTrained ? this.whoseRanges : "Untrained"} ranges`)}
      ${learned.view({ ...this.look, label: `Learned ranges: ${plural(wrong ?? 0, "pixel")} wrong.` })}
      ${this.optional("steps", learned.scrubber("steps of the learned ranges"))}
      <p class="hint row key">${wrong === undefined ? nothing : key}</p>
    </section>`;
  }

  /** All traces share one axis: far enough to show the decision and every trained step. */
  private trace(name: string, shown: Shown<"prey"> | undefined, caption?: string) {
    const depths = READS.map((reads) => this.training.runs.of(reads)?.experiment.net.depth ?? 15);
    const last = Math.max(...depths, (this.hand.shown?.rest ?? 0) + 2, this.hand.position);
    const { trace = [], first_step: start = 0, decision } = shown?.overview ?? {};
    const values = (neuron: 0 | 1) => trace.slice(0, last - start + 1).map((step) => step[neuron]);
    return traceView({
      series: [
        { tone: "predator", values: values(0), dashed: true },
        { tone: "prey", values: values(1) },
      ],
      start,
      steps: [0, last],
      levels: [0, 1],
      now: this.hand.position,
      caption,
      summary: decision ? `${name} says ${decision}.` : `${name} has no answer.`,
    });
  }

  private circuitPanel() {
    const { shown } = this.hand;
    const { reason, board } = this.brush.refusal ?? {};
    const { decision, race } = shown?.overview ?? {};
    const verdict =
      race &&
      html`<b class=${decision}>${decision === "run" ? "Run" : "Hide"}</b>:
        ${pictures.describeRace(race)}`;
    return html`<section class="circuit whole" aria-label="Two-neuron circuit">
      <h2 class="wraps">
        Two neurons
        <span class="hint"
          ><span class="run">run: solid</span>, <span class="hide">hide: dashed</span></span
        >
      </h2>
      <p class="verdict" role="status">
        ${verdict} <span class="problem">${board === this.drawing.board ? reason : nothing}</span>
      </p>
      ${this.trace("The circuit", shown, "time, in steps")}
    </section>`;
  }

  private decisionsPanel() {
    let excuse: string | undefined;
    const form = (reads: Reads) => {
      const name = `the ${FORMS[reads]}`;
      const { entry, network, status } = this.pretrained;
      const isPretrained = reads === "maps" && !!network;
      if (reads === "maps" && entry && !network) excuse = status;
      const { shown, error } =
        this.training.runs.of(reads) || isPretrained ? this.deciders[reads] : {};
      const { decision, answer } = shown?.overview ?? {};
      const [look, mark] = decision === answer ? ["good", "✓"] : ["problem", "✗ wrong"];
      const says = html`<b class=${look}>${decision} ${mark}</b>`;
      if (shown && decision !== answer) excuse = pictures.whyHard(shown);
      const misfit = html`<span class="problem" title=${error?.message ?? ""}
        >does not fit this board</span
      >`;
      return html`<p class="hint row">
          <span>Reading ${name}${isPretrained ? ", pretrained" : ""}</span
          >${shown ? says : error ? misfit : this.offer(reads, 15, `reading ${name}`)}
        </p>
        ${this.trace(`The network that reads ${name}`, shown, reads === "shelter" ? "time, in steps" : undefined)}`;
    };
    return html`<section class="decisions whole" aria-label="Trained decisions">
      <h2>Trained decisions</h2>
      ${READS.map(form)}
      <p class="hint">${excuse}</p>
    </section>`;
  }

  /** Only runs on the boards now chosen can be compared. */
  private tablesPanel() {
    const { experiment } = this.settings.now;
    const task = JSON.stringify(experiment.task);
    const isOnTask = (it: { experiment: Experiment }) =>
      JSON.stringify(it.experiment.task) === task;
    const finished = this.training.runs.all.filter(isOnTask).flatMap(({ result }) => result ?? []);
    const { value = [], status } = this.recorded;
    const recorded = value.filter(isOnTask);
    const wait = status === TaskStatus.PENDING ? ". Loading recorded runs…" : "";
    const boards = `on ${boardSide(experiment)}×${boardSide(experiment)} boards${wait}`;
    return html`<section class="tables wide lone" aria-label="Range networks">
        <h2 class="wraps">Range networks <span class="hint">pixels wrong ${boards}</span></h2>
        ${rangeTable(finished, recorded, this.offer)}
      </section>
      <section class="tables wide lone" aria-label="Decision networks">
        <h2 class="wraps">Decision networks <span class="hint">${boards}</span></h2>
        ${decisionTable(finished, recorded, this.offer)}
      </section>`;
  }
}

function verdict({ metrics: { error, accuracy = 0 }, baselines }: RunResult) {
  if (error !== undefined) return html`<b>Test error ${percent(error)}</b>.`;
  const circuit = percent(baselines.circuit?.accuracy ?? 0);
  return html`<b>Test accuracy ${percent(accuracy)}</b>; the circuit, with as many steps, has
    ${circuit}.`;
}
