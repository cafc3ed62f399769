// What any network makes of its task: a board that can be drawn on, or a few images.
import { html, nothing } from "lit";
import type { Description } from "../../runtime/core-types";
import type { BoardText } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { button } from "../../views/fields";
import { heading } from "../../views/heading";
import { type State, ownData } from "../../work/state";
import { answerLook, isJudged } from "../common/answer-look";
import { type Brush, Drawing, SymbolBrush, makeBoard } from "../common/drawing";
import { Player } from "../common/player";
import { boardSide } from "../common/settings";
import type { Training } from "../common/training";
import { BARRIERS, boardPicture, key, outcome, piecesOf } from "../common/grid-pictures";
import { ChaseBrush } from "../prey/editing";
import { COLUMNS, imageRows } from "../images/rows";
import type { Images } from "../images/loading";

/** Undefined for a task whose answer is no board, or whose files are not here. */
export async function firstBoard(
  state: State,
  { experiment, legend }: Description,
): Promise<BoardText | undefined> {
  const { task, net } = experiment;
  if (task.kind === "images" || net.decision) return undefined;
  if (task.kind !== "own") return makeBoard(experiment, "random", boardSide(experiment));
  const data = legend && ownData(state, experiment);
  return data
    ? (await analyst().call((api) => api.ownExamples(experiment, data, 2))).at(-1)
    : undefined;
}

export class Answer {
  readonly player: Player<"activity">;
  readonly drawing: Drawing;
  private readonly reconstructor: Player<"images">;
  private preparation?: { board: BoardText };
  private sample?: { of: unknown; images: Uint8Array };

  constructor(
    private readonly training: Training,
    private readonly images: Images,
  ) {
    const { lab } = training;
    const [chases, symbols] = [
      new ChaseBrush() as Brush,
      new SymbolBrush(() => ({ ink: "#", blank: ".", pieces: piecesOf(this.legend) })),
    ];
    const brush = (board: BoardText) => ("prey" in board ? chases : symbols);
    this.player = new Player(lab, "activity", "answer");
    this.reconstructor = new Player(lab, "images");
    this.drawing = new Drawing(lab, () => this.player.seek(), "main", {
      press: (board, pixel) => brush(board).press(board, pixel),
      sweep: (board, pixels) => brush(board).sweep(board, pixels),
    });
  }

  get hasBoard(): boolean {
    return !!this.training.lab.history.now.boards.main;
  }

  private get legend() {
    return this.training.lab.settings.now.legend ?? BARRIERS;
  }

  /** Call before each render. */
  update(): void {
    const [{ set }, { board }] = [this.images, this.drawing];
    const network = { ...this.training.network(), isLight: false };
    if (this.hasBoard) {
      if (this.preparation?.board !== board) this.preparation = { board };
      this.player.show(this.preparation, network);
    } else if (set) {
      const images = () => set.test.images.slice(0, COLUMNS * set.info.rows * set.info.columns);
      if (this.sample?.of !== set) this.sample = { of: set, images: images() };
      this.reconstructor.show(this.sample, network);
    }
  }

  render() {
    const { lab } = this.training;
    const title = this.training.whose("Its answer");
    if (!this.hasBoard)
      return html`<section class="answer whole" aria-label="Its answer">
        ${heading(title)} ${this.reconstructions()}
      </section>`;
    const [{ player, drawing, legend }, { experiment }] = [this, lab.settings.now];
    const [isTrained, look] = [!!player.shown?.network?.weights, answerLook(legend, player)];
    const view = player.view({
      label: `Its answer. ${outcome(player.shown)}`,
      ...{ ...look, drawing },
      // An untrained network's marks would only hide the board.
      draw: (shown) => (isTrained ? look.draw(shown) : boardPicture(legend, shown.board.board)),
    });
    const another = button("New", () => drawing.load(experiment, "random", boardSide(experiment)));
    return html`<section class="answer whole" aria-label="Its answer">
      ${heading(title, "draw on it", experiment.task.kind === "own" ? nothing : another)} ${view}
      ${lab.optional("steps", player.scrubber("steps of the network"))}
      <p class="hint" role="status">
        ${isTrained ? outcome(player.shown) : "Train it, and its answer shows here."}
      </p>
      <p class="hint row key">
        ${key(legend, isTrained && isJudged(player) && !!player.shown?.frame.wrong)}
      </p>
    </section>`;
  }

  private reconstructions() {
    const { set, loading, problem } = this.images;
    const absent = "Its answer is no board to draw on, or its files are not here.";
    if (!set)
      return html`<p class="hint" role="status">
        ${problem ?? (loading ? "Loading the images…" : absent)}
      </p>`;
    return imageRows(
      set.info,
      [
        { name: "Image", tone: "muted", pixels: this.sample?.images },
        { name: "Rebuilt", tone: "ink", pixels: this.reconstructor.shown?.overview.pixels },
      ],
      false,
    );
  }
}
