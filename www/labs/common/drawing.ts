import type { Experiment, Pattern } from "../../runtime/core-types";
import { askViewer } from "../../runtime/describe";
import type { BoardText } from "../../runtime/messages";
import { boardView } from "../../views/board";
import { type FieldValue, button, choicesOf, select } from "../../views/fields";
import type { History } from "../../work/history";
import type { Change } from "../../work/state";
import { columnsOf, painted, symbolAt } from "./rows";

export type BoardSource = Pattern | "random" | "empty";

const SOURCES: Record<BoardSource, string> = {
  random: "New",
  spiral: "Spiral",
  snake: "Snake",
  ring: "Ring",
  block: "Block",
  empty: "Clear",
};

export const blankRows = (rows: number, columns = rows) =>
  Array<string>(rows).fill(".".repeat(columns));

export async function makeBoard(
  experiment: Experiment | string,
  source: BoardSource,
  side: number,
  seed = 0,
) {
  if (source === "empty") return { rows: blankRows(side) };
  return askViewer((api) =>
    source === "random" ? api.exampleBoard(experiment, side, seed) : api.patternBoard(source, side),
  );
}

/** Turns presses and drags into new boards, remembering what the stroke began as. */
export interface Brush<Board extends BoardText = BoardText> {
  press(board: Board, pixel: number): Board;
  sweep(board: Board, pixels: number[]): Board;
}

/** Paints `ink`, or takes it away if the stroke began on it. A stroke that begins on a piece carries it. */
export class SymbolBrush implements Brush {
  private stroke: { paints: string } | { carries: string; from: number } = { paints: "#" };

  constructor(private readonly kit = () => ({ ink: "#", blank: ".", pieces: "" })) {}

  press(board: BoardText, pixel: number): BoardText {
    const [{ ink, blank, pieces }, symbol = ""] = [this.kit(), symbolAt(board.rows, pixel)];
    const isPiece = symbol !== ink && pieces.includes(symbol);
    this.stroke = isPiece
      ? { carries: symbol, from: pixel }
      : { paints: symbol === ink ? blank : ink };
    return isPiece ? board : this.sweep(board, [pixel]);
  }

  sweep(board: BoardText, pixels: number[]): BoardText {
    const [{ stroke }, { rows }, { ink, blank, pieces }] = [this, board, this.kit()];
    const symbol = (pixel: number) => symbolAt(rows, pixel) ?? "";
    if ("paints" in stroke) {
      const free = pixels.filter(
        (pixel) => symbol(pixel) === ink || !pieces.includes(symbol(pixel)),
      );
      return { rows: painted(rows, free, stroke.paints) };
    }
    const to = pixels.findLast((pixel) => symbol(pixel) === blank);
    if (to === undefined) return board;
    const left = painted(rows, [stroke.from], blank);
    stroke.from = to;
    return { rows: painted(left, [to], stroke.carries) };
  }
}

/** One of the work's boards, which the reader draws on. */
export class Drawing<Board extends BoardText = BoardText> {
  private requests = 0;

  /** `onChange` is told whether the board is a new one, and not only a stroke further. */
  constructor(
    private readonly host: { history: History },
    private readonly onChange?: (isNew: boolean) => void,
    private readonly name = "main",
    private readonly brush: Brush<Board> = new SymbolBrush() as Brush as Brush<Board>,
  ) {}

  get board(): Board {
    return this.host.history.now.boards[this.name] as Board;
  }

  get side(): number {
    return columnsOf(this.board.rows);
  }

  /** Another board, by default of the kind and size last asked for. Each random one is a new one. */
  async next(
    experiment: Experiment | string,
    source?: BoardSource,
    side = this.side,
  ): Promise<Change> {
    const { history } = this.host;
    const [sourceKey, drawsKey] = [`${this.name}.source`, `${this.name}.draws`];
    const last = Object.keys(SOURCES).find((name) => name === history.text(sourceKey));
    source ??= (last ?? "random") as BoardSource;
    const draws = ((history.number(drawsKey) ?? 0) + Number(source === "random")) % 2 ** 32;
    const boards = { [this.name]: await makeBoard(experiment, source, side, draws) };
    return { boards, view: { [sourceKey]: source, [drawsKey]: draws } };
  }

  /** A later request or stroke wins over this one. */
  async load(...request: Parameters<Drawing["next"]>): Promise<void> {
    const [number, { board }] = [++this.requests, this];
    // If the worker has failed, the panels say so.
    const change = await this.next(...request).catch(() => undefined);
    if (!change || number !== this.requests || board !== this.board) return;
    this.host.history.edit(change);
    this.onChange?.(true);
  }

  use(board: Board, isNew = true): void {
    this.host.history.edit({ boards: { [this.name]: board } });
    this.onChange?.(isNew);
  }

  readonly press = ({ detail }: CustomEvent<number>) =>
    this.use(this.brush.press(this.board, detail), false);

  readonly sweep = ({ detail }: CustomEvent<number[]>) =>
    this.host.history.amend({ boards: { [this.name]: this.brush.sweep(this.board, detail) } });

  buttons(experiment: Experiment | string, sources: BoardSource[]) {
    return sources.map((source) => button(SOURCES[source], () => this.load(experiment, source)));
  }

  /** A menu of sizes. Without a `source`, the new board is of the last kind. */
  sizes(label: string, hint: string, sides: number[], source?: BoardSource) {
    const resize = (side: FieldValue) => void this.load("edge/tags", source, Number(side));
    return select(
      label,
      hint,
      choicesOf(sides, (side) => `${side}×${side}`),
      this.side,
      resize,
    );
  }

  /** The board, for a picture that needs no network. */
  view(
    label: string,
    picture: unknown,
    describe?: (pixel: number) => string,
    onPoint?: (pixel: number) => void,
  ) {
    return boardView({ label, picture, describe, onPoint, drawing: this });
  }
}
