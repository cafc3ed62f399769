import { Task } from "@lit/task";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { QUESTIONS } from "../../runtime/core-facts";
import type { Description, Example, Experiment } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { type BoardText, type Network, asError } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { define, emit } from "../../views/define";
import { control } from "../../views/fields";
import { percent, plural } from "../../views/format";
import { heading } from "../../views/heading";
import { ruleEditorStyles } from "../../views/rule-editor";
import { type Downloads, boardFiles, jsonBlob } from "../../work/downloads";
import { isCheckpoint, readDocument } from "../../work/opening";
import { type Change, type State, dataOf, ownData } from "../../work/state";
import { Drawing, SymbolBrush } from "../common/drawing";
import { PanelLab, type Panels } from "../common/panel-lab";
import { Player } from "../common/player";
import { shapeOf } from "../common/rows";
import { boardSide } from "../common/settings";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { shippedFor } from "../common/shipped";
import { Training } from "../common/training";
import { TRAINING_CONTROLS, runsPanel, trainingActions } from "../common/training-panels";
import { insideAssets, insidePanels } from "../inside/panels";
import { SMALL_BOARDS, isOwn, smallBoards, start } from "./boards";
import { EDITOR, groupsFor } from "./controls";
import { wiringEditor } from "./editor";
import { solvedChart, verdict } from "./outcome";
import { DRAWN_LEGEND, OwnTask, enlarged, isFromFile } from "./own-task";
import * as pictures from "../common/grid-pictures";
import { learnStyles } from "./styles";

const [LEAST_SIDE, MOST_SIDE] = [3, 255];
/** A shipped network settles soon, so up to this the viewer is enough for it. */
const LIGHT_PIXELS = 64 * 64;

export async function open(state: State) {
  const { boards, ...rest } = await start(state, state.settings as Description);
  return new LearnLab({
    ...state,
    ...rest,
    boards: { ...state.boards, main: state.boards.main ?? boards?.main },
  });
}

@define("wirelab-learn")
class LearnLab extends PanelLab {
  readonly controlNames = ["boards", "size", "tools", "steps", "editor", ...TRAINING_CONTROLS];
  protected readonly asking = ["tasks", "examples", "board", "wiring"];

  private readonly large = new Player(this, "rule", "board");
  private readonly small = Array.from({ length: SMALL_BOARDS }, () => new Player(this, "rule"));
  protected override readonly playable = [this.large];
  private readonly own = new OwnTask(this);
  private readonly brush = new SymbolBrush(() => this.kit);
  private readonly drawing = new Drawing<Example>(
    this,
    (isNew) => this.large[isNew ? "present" : "seek"](),
    "main",
    this.brush,
  );
  private readonly training: Training = new Training(this, {
    trained: ["board", "examples", "wiring", "chart"],
    verdict: (result) => verdict(result),
    name: ({ experiment, result }) => [
      [
        isFromFile(experiment) ? dataOf(experiment)?.name : experiment.task.kind,
        result && plural(result.parameters, "weight"),
      ]
        .filter(Boolean)
        .join(", "),
      result && `${percent(result.metrics.solved ?? 0)} solved`,
    ],
    hint: () => this.own.hint(),
    prepare: () => {
      this.large.seek();
      return this.own.prepare();
    },
  });
  override readonly button: TrainButton = new TrainButton(this, this.training);

  readonly panels: Panels = {
    tasks: [0, () => this.tasksPanel()],
    examples: [1, () => this.examplesPanel()],
    board: [2, () => this.boardPanel()],
    wiring: [1, () => this.wiringPanel()],
    chart: [2, () => solvedChart(this.training)],
    ...insidePanels(this.training, () => ({ drawing: this.drawing, networks: this.networks })),
    runs: [
      0,
      () => [this.settings.morePanel(groupsFor(this.experiment)), runsPanel(this.training)],
    ],
  };
  private sizeProblem?: Example;

  private readonly examples = new Task(this, {
    args: () =>
      [JSON.stringify(this.experiment.task), ownData(this.history.now, this.experiment)] as const,
    task: async ([task]) => ({
      task,
      boards: await smallBoards(this.history.now, this.experiment),
    }),
  });

  static override styles = [labStyles, ruleEditorStyles, learnStyles];

  override willUpdate(): void {
    const { large, network } = this;
    const show = (player: Player<"rule">, board?: Example) => {
      const isSmall =
        (board?.rows.join("").length ?? 0) <= (this.training.standIn ? LIGHT_PIXELS : 256);
      if (board && this.settings.now.legend)
        player.show(board, { ...network, isLight: isSmall && !isOwn(network.experiment) });
    };
    if (this.shows("board")) show(large, this.drawing.board);
    const boards = this.own.drawn ? [this.own.chosen] : this.smallBoards;
    if (this.shows("examples", "wiring"))
      this.small.forEach((player, index) => show(player, boards[index]));
    if (!this.hasUpdated) large.open(this.autoplay);
  }

  /** Each task keeps its own large board. */
  override async follow(
    before: Description,
    after: Description,
    more?: Change,
  ): Promise<Change | undefined> {
    const state = { ...this.history.now, ...more };
    const [from, to] = [before, after].map(({ experiment }) =>
      isFromFile(experiment)
        ? `own.${dataOf(experiment)?.sha256.slice(0, 8) ?? ""}`
        : experiment.task.kind,
    ) as [string, string];
    // An earlier run brings its data back, which are not the examples on screen.
    const isEarlier = dataOf(before.experiment)?.sha256 !== dataOf(after.experiment)?.sha256;
    if (from === to) return isEarlier && !more?.examples ? { view: { redrawn: true } } : undefined;
    // Its run is kept, and can be gone on with.
    void this.training.runs.active?.stop().then(() => this.requestUpdate());
    const { boards, ...rest } = await start(state, after);
    const main = this.history.now.boards[to] ?? boards?.main;
    return {
      ...rest,
      boards: { [from]: this.drawing.board, [to]: undefined, main },
      view: { "step.board": undefined, tool: undefined },
    };
  }

  override assets() {
    return ["shipped" as const, ...insideAssets(this)];
  }

  protected downloads(): Downloads[] {
    const [{ experiment }, { drawn }] = [this, this.own];
    const lines = () =>
      jsonBlob((drawn ?? []).map((example) => JSON.stringify(example)).join("\n"));
    const examples: Downloads = [
      "Examples",
      [{ label: "JSON Lines", name: "examples.jsonl", make: lines }],
    ];
    // A network that learned from arrays is asked with one.
    const isFromArrays =
      isOwn(experiment) && (dataOf(experiment)?.boards?.form ?? "text") !== "text";
    const make = () => analyst().call((api) => api.boardArray(experiment, this.drawing.board));
    const asArray: Downloads = ["Board", [{ label: "NumPy", name: "board.npy", make }]];
    const board = {
      ...(!isOwn(experiment) && { task: experiment.task.kind }),
      ...this.drawing.board,
    };
    return [
      ...this.training.files(),
      ...(drawn ? [examples] : []),
      isFromArrays ? asArray : boardFiles(board),
    ];
  }

  override useBoard({ rows }: BoardText): void {
    this.drawing.use({ rows });
  }

  /** A file of boards is either one to try, or a task to learn. The likelier reading comes first. */
  override async openOwn(files: File[]): Promise<boolean> {
    for (const file of files)
      if ((await isCheckpoint(file)) || (await readDocument(file))) return false;
    const { name = "" } = files[0] ?? {};
    const asTask = () => this.own.open(files);
    const asBoard = async () => {
      const [board, summary] = await analyst().call((api) =>
        api.readBoard(files[0] as File, this.experiment),
      );
      this.useBoard(board);
      const isHalf = isOwn(this.experiment) && /\.npy$/i.test(name);
      emit(
        this,
        "told",
        isHalf ? `${summary} To learn from it, open it together with its answers.` : summary,
      );
    };
    const hasNoAnswers = /\.(csv|tsv|png)$/i.test(name);
    const isTask =
      files.length > 1 || /\.npz$/i.test(name) || (isOwn(this.experiment) && !hasNoAnswers);
    const [first, second] = isTask ? [asTask, asBoard] : [asBoard, asTask];
    await first().catch(async (thrown: unknown) => {
      if (files.length > 1) throw thrown;
      await second().catch(() => Promise.reject(asError(thrown)));
    });
    return true;
  }

  private get experiment(): Experiment {
    return this.settings.now.experiment;
  }

  private get legend() {
    return this.own.drawn ? DRAWN_LEGEND : (this.settings.now.legend ?? DRAWN_LEGEND);
  }

  private get network(): Network {
    return this.training.network();
  }

  /** An untrained network's answer is only noise. */
  private get hasAnswer(): boolean {
    return !!this.settings.now.legend && !!(this.network.weights ?? this.training.runs.shown);
  }

  private get networks(): [string, Network][] {
    const [{ training }, shipped] = [this, shippedFor(this.experiment)?.network];
    const own: [string, Network] = [`${training.whose("Your")} network`, this.network];
    return shipped && !training.standIn ? [own, ["Recorded network", shipped]] : [own];
  }

  private get smallBoards(): Example[] {
    const { task, boards = [] } = this.examples.value ?? {};
    return task === JSON.stringify(this.experiment.task) ? boards : [];
  }

  /** The kinds that a stroke can paint. The first kind of the reader's own is their background. */
  private get inks() {
    const { kinds, unique } = this.legend;
    const blank = kinds.some(([symbol]) => symbol === ".") ? "." : (kinds[0]?.[0] ?? ".");
    return {
      blank,
      inks: kinds.filter(([symbol]) => symbol !== blank && !unique.includes(symbol)),
    };
  }

  private get kit() {
    const { blank, inks } = this.inks;
    const [ink = "#"] =
      inks.find(([symbol]) => symbol === this.history.text("tool")) ?? inks[0] ?? [];
    return { ink, blank, pieces: pictures.piecesOf(this.legend) };
  }

  private async chooseTask(task: string, main?: Example): Promise<void> {
    const { settings } = this;
    const next = settings.settled().then(({ experiment: { seed } }) => {
      const [fresh, left] = [() => describe(`rule/${task}`, { seed }), settings.lastSetupOf(task)];
      return left ? describe(left).catch(fresh) : fresh();
    });
    await settings.replace(next, main && { boards: { main } });
    this.large.present();
  }

  private tasksPanel() {
    const { kind } = this.experiment.task;
    const button = (task: string) =>
      html`<button
        aria-pressed=${task === kind}
        @click=${() => task !== kind && void this.chooseTask(task)}
      >
        ${task === "own" ? "Your own" : task}
      </button>`;
    return html`<section class="tasks" aria-label="Task">
      ${[...Object.keys(QUESTIONS), "own"].map(button)}
      <p>${QUESTIONS[kind] ?? "Show it a few boards with their answers."}</p>
    </section>`;
  }

  private examplesPanel() {
    const { own, experiment, legend, smallBoards } = this;
    const data = dataOf(experiment);
    const view = (player: Player<"rule">, index: number) =>
      html`<div class="framed ${pictures.isSolved(player.shown) ? "good" : ""}">
        ${player.view({
          label: `Training board ${index + 1}. ${pictures.outcome(player.shown)}`,
          draw: ({ board, frame, network }) =>
            // An untrained network's marks would only hide the board.
            this.isHidden || !network?.weights
              ? pictures.boardPicture(legend, board)
              : pictures.boardPicture(legend, board, frame.marks, frame.errors),
          inputs: [legend, this.isHidden],
        })}
      </div>`;
    const side = boardSide(experiment);
    const title = own.drawn
      ? "Your examples"
      : `Trains on ${data?.boards?.size.join("×") ?? (legend.is_one_row ? `rows of ${side}` : `${side}×${side}`)}`;
    const redraw = () =>
      void this.settings.change(() => ({ "task.data": null }), undefined, {
        view: { run: undefined },
      });
    const fromFile = html`<p class="hint understood">
        ${ownData(this.history.now, experiment)?.summary ?? `Its boards stayed with their owner. To train, open ${data?.name ?? ""}.`}
      </p>
      <div class="row hint links">
        ${own.fileButton()}<button class="link" @click=${redraw}>Draw examples</button>
      </div>`;
    const { shown } = this.small[0] ?? {};
    const said =
      shown?.network?.weights && shown.board === own.chosen && !this.isHidden
        ? pictures.outcome(shown)
        : "";
    const players = isOwn(experiment) ? this.small.slice(0, smallBoards.length) : this.small;
    return html`<section class="examples ${own.drawn ? "drawn" : ""}" aria-label="Training boards">
      ${heading(title)}
      ${
        own.drawn
          ? own.editor(said)
          : html`<div class="small">${players.map(view)}</div>
              ${data ? fromFile : nothing}`
      }
    </section>`;
  }

  private async newBoard(side = this.drawing.side): Promise<void> {
    const { drawing, own, history, experiment } = this;
    this.sizeProblem =
      Number.isInteger(side) && side >= LEAST_SIDE && side <= MOST_SIDE ? undefined : drawing.board;
    this.requestUpdate();
    if (this.sizeProblem) return;
    if (!isOwn(experiment)) return drawing.load(experiment, "random", side);
    const [examples, draws] = [
      own.drawn ?? this.smallBoards,
      (history.number("main.draws") ?? 0) + 1,
    ];
    drawing.use(enlarged(examples[draws % examples.length] ?? drawing.board, side, !own.drawn));
    history.look({ "main.draws": draws });
  }

  private boardPanel() {
    const { large, drawing, legend, kit, history } = this;
    const [{ board }, { playing }] = [drawing, large.playback];
    const { hasAnswer } = this;
    const shown = hasAnswer ? large.shown : undefined;
    const { rows, columns } = shapeOf(board.rows);
    const isOblong = rows > 1 && rows !== columns;
    const label = `The large board, ${rows} by ${columns}. ${pictures.outcome(shown)}`;
    const hasErrors =
      !!shown &&
      !playing &&
      (pictures.isAtRest(shown) || shown.rest === undefined) &&
      !this.isHidden;
    const bare = drawing.view(
      label,
      guard([board], () => pictures.boardPicture(legend, board)),
    );
    const clear = () =>
      drawing.use({
        rows: board.rows.map((row) =>
          Array.from(row, (it) => (legend.unique.includes(it) ? it : kit.blank)).join(""),
        ),
      });
    const clearButton = html`<button @click=${clear}>Clear</button>`;
    const view = large.view({
      label,
      draw: ({ board, frame }) =>
        pictures.boardPicture(
          legend,
          board,
          this.isHidden ? undefined : frame.marks,
          hasErrors ? frame.errors : undefined,
        ),
      inputs: [legend, hasErrors, this.isHidden],
      describe: ({ board, frame }, pixel) =>
        pictures.describePixel(legend, board, pixel, frame.marks[pixel]),
      drawing,
      failure: large.error?.message.startsWith("rows")
        ? html`<p class="hint">This board has a kind of pixel that none of its examples had.</p>
            ${clearButton}`
        : undefined,
    });
    const size = {
      label: "Size of this board",
      hint: `From ${LEAST_SIDE} to ${MOST_SIDE}. No retraining is needed.`,
      step: 2,
    };
    const { inks } = this.inks;
    const tools = {
      label: "What drawing paints",
      hint: "Drawing on it again takes it away.",
      choices: inks.map(([ink, name]): [string, string] => [
        ink,
        /^[\d-]/.test(name) ? `Draw ${name}` : name,
      ]),
    };
    return html`<section class="board wide" aria-label="Tested on">
      <header class="row">
        <h2>Tested on</h2>
        ${isOblong ? `${rows} ×` : nothing}
        ${this.optional(
          "size",
          control(size, columns, (side) => void this.newBoard(Number(side))),
          columns,
        )}
        <span class="hint grow">${rows === 1 ? "in a row" : isOblong ? "" : `× ${rows}`}</span>
        ${
          inks.length > 1
            ? this.optional(
                "tools",
                control(tools, kit.ink, (tool) => history.look({ tool })),
              )
            : nothing
        }
        ${this.optional("boards", [html`<button @click=${() => void this.newBoard()}>New</button>`, clearButton])}
      </header>
      <div class="framed ${pictures.isSolved(shown) && !this.isHidden ? "good" : ""}">
        ${hasAnswer ? view : bare}
      </div>
      ${this.optional("steps", large.scrubber("steps of the rule"))}
      <div class="outcome">
        <div
          class="verdict"
          role="status"
          aria-live=${playing || this.training.runs.active ? "off" : "polite"}
        >
          ${this.boardVerdict()}
        </div>
        <div class="hint row key">
          Draw on it. ${pictures.key(legend, hasErrors && !!shown.frame.wrong)}
        </div>
      </div>
    </section>`;
  }

  private boardVerdict() {
    const [{ shown }, { legend }, { board }] = [this.large, this.settings.now, this.drawing];
    if (this.sizeProblem === board)
      return html`<span class="problem"
        >The size must be a whole number from ${LEAST_SIDE} to ${MOST_SIDE}.</span
      >`;
    if (!legend && !this.own.drawn) return "This task has too many kinds of pixel to draw.";
    if (!legend || !this.hasAnswer) return "Train it, and its answer shows here.";
    const isEmpty = pictures.isSolved(shown) && !shown?.frame.marks.some(Boolean);
    const none = legend.unique === "SG" ? "There is no way from S to G." : "None is to be marked.";
    const isWrong = shown && pictures.isAtRest(shown) && shown.frame.wrong;
    const beyond = isWrong ? shown.overview : undefined;
    const lead =
      beyond &&
      html`<span class="hint">
        This board has ${beyond.has}, which no training board had.
        ${this.shows("tasks") ? html`<button class="link" @click=${() => void this.chooseTask(beyond.task, board)}>Try it with the ${beyond.task} task</button>` : nothing}
      </span>`;
    return html`${this.training.whose("Your")} network:
      <b class=${pictures.isSolved(shown) ? "good" : isWrong ? "problem" : ""}
        >${pictures.outcome(shown)}</b
      >
      ${isEmpty ? none : lead}`;
  }

  private wiringPanel() {
    const { settings, experiment, training } = this;
    const { rule } = experiment.net;
    const isKnown = !isOwn(experiment) || dataOf(experiment);
    return html`<section class="wiring" aria-label="Wiring and training">
        ${heading("Wiring", isKnown ? plural(settings.now.wiring.parameters, "weight") : "", settings.moreButton())}
        ${rule && wiringEditor(this.training, rule, this.small[0]?.shown)}
        ${settings.problem([EDITOR])}
        <p class="hint">Every pixel runs this one small network, at every step.</p>
        ${trainingActions(training, [], "Train from noise")}
      </section>
      ${this.shows("runs") ? nothing : settings.morePanel(groupsFor(experiment))}`;
  }
}
