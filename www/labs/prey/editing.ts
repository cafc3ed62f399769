// Changes to a chase. Each makes a new one, and keeps it valid.
import type { ChaseText } from "../../runtime/core-types";
import { type BoardText, invalid } from "../../runtime/messages";
import type { Brush } from "../common/drawing";
import { type Position, painted, pixelAt, positionOf, symbolAt } from "../common/rows";

/** The prey, the shelter, or a predator's index. */
type Piece = "prey" | "shelter" | number;

export class ChaseBrush implements Brush<ChaseText> {
  /** Why a stroke was not followed, and the board that it left. */
  refusal?: { reason?: string; board: ChaseText };
  private stroke: { carries: Piece } | { paints: string } = { paints: "#" };

  press(chase: ChaseText, pixel: number): ChaseText {
    const carries = pieceAt(chase, pixel);
    const paints = symbolAt(chase.rows, pixel) === "#" ? "." : "#";
    this.stroke = carries === undefined ? { paints } : { carries };
    return this.sweep(chase, [pixel]);
  }

  sweep(chase: ChaseText, pixels: number[]): ChaseText {
    const { stroke } = this;
    if ("paints" in stroke) {
      const free = pixels.filter((pixel) => pieceAt(chase, pixel) === undefined);
      const isBlocked = stroke.paints === "#" && free.length < pixels.length;
      const reason = isBlocked ? "No barrier can go under an animal or the shelter." : undefined;
      return (this.refusal = {
        reason,
        board: { ...chase, rows: painted(chase.rows, free, stroke.paints) },
      }).board;
    }
    const open = pixels.findLast((pixel) => symbolAt(chase.rows, pixel) === ".");
    const name = typeof stroke.carries === "number" ? "A predator" : `The ${stroke.carries}`;
    const reason = open === pixels.at(-1) ? undefined : `${name} cannot stand on a barrier.`;
    const board =
      open === undefined ? chase : moved(chase, stroke.carries, positionOf(chase.rows, open));
    return (this.refusal = { reason, board }).board;
  }
}

/** A board of barriers alone gets a piece on its first, middle and last open pixel. */
export function withPieces(board: BoardText): ChaseText {
  if ("prey" in board) return board;
  const open = openPixels(board.rows);
  const [prey, shelter, predator] = [0, open.length >> 1, -1].map((index) => open.at(index));
  if (!prey || !shelter || !predator) throw invalid("board: has no open pixel for the animals");
  return { rows: board.rows, prey, shelter, predators: [predator] };
}

/** Puts it on the open pixel that is furthest from every piece. */
export function withPredator(chase: ChaseText): ChaseText {
  const pieces = [chase.prey, chase.shelter, ...chase.predators];
  const room = ([row, column]: Position) =>
    Math.min(...pieces.map((piece) => Math.hypot(piece[0] - row, piece[1] - column)));
  const place = openPixels(chase.rows).reduce((best, next) =>
    room(next) > room(best) ? next : best,
  );
  return { ...chase, predators: [...chase.predators, place] };
}

function openPixels(rows: string[]): Position[] {
  return [...rows.join("").matchAll(/\./g)].map(({ index }) => positionOf(rows, index));
}

/** The one that is drawn on top. */
function pieceAt({ rows, prey, predators, shelter }: ChaseText, pixel: number): Piece | undefined {
  const here = (position: Position) => pixelAt(rows, position) === pixel;
  if (here(prey)) return "prey";
  if (predators.some(here)) return predators.findLastIndex(here);
  return here(shelter) ? "shelter" : undefined;
}

function moved(chase: ChaseText, piece: Piece, to: Position): ChaseText {
  if (typeof piece === "string") return { ...chase, [piece]: to };
  return { ...chase, predators: chase.predators.with(piece, to) };
}
