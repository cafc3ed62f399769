// How a task's boards and a rule's answers look.
import { html, nothing } from "lit";
import type { Example, Legend } from "../../runtime/core-types";
import { count, plural } from "../../views/format";
import type { Cell, Picture } from "../../views/picture";
import { type Token, swatch } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import type { Shown } from "./player";
import { shapeOf } from "./rows";

/** A board of more pixels a side has no gaps between them. */
const GAPPED_SIDE = 21;

const PIECES: Omit<Token, "pixel">[] = [
  { shape: "disc", tone: "prey" },
  { shape: "diamond", tone: "predator" },
  { shape: "house", tone: "stray" },
];
const KINDS: Tone[] = ["stray", "positive", "negative", "muted", "prey", "predator"];
const EXTRA: Cell = { tone: "distractor", mark: "cross" };
const MISSED: Cell = { tone: "stray", mark: "ring" };
const BEYOND_THE_END: Cell = { tone: "paper" };

/** The characters besides the two that a stroke paints, as one string. */
const othersOf = ({ kinds }: Legend) =>
  kinds
    .map(([symbol]) => symbol)
    .join("")
    .replace(/[#.]/g, "");

/** A few other kinds are pieces, which can be dragged. Many are only colours. */
export const piecesOf = (legend: Legend) =>
  othersOf(legend).length <= PIECES.length ? othersOf(legend) : "";

const markTone = ({ marks }: Legend, mark: number): Tone =>
  marks.length === 1
    ? "path"
    : (([...PIECES.map(({ tone }) => tone), ...KINDS.slice(1)] as const)[(mark - 1) % 8] ?? "path");

function plainCell(legend: Legend, symbol: string): Cell | undefined {
  if (symbol === "#") return { tone: "on" };
  const index = piecesOf(legend) ? -1 : othersOf(legend).indexOf(symbol);
  return index < 0 ? undefined : { tone: KINDS[index % KINDS.length] ?? "muted", strength: 0.6 };
}

export const hasWalls = ({ kinds }: Legend) => kinds.some(([, name]) => name.includes("wall"));

/** A single row is wrapped, as text is. */
export function layout({ rows }: Example) {
  const shape = shapeOf(rows);
  const columns = shape.rows === 1 ? Math.ceil(Math.sqrt(shape.columns)) : shape.columns;
  return { rows: Math.ceil((shape.rows * shape.columns) / columns), columns };
}

/** Without `marks`, the board alone. `errors` are drawn in place of the marks that they are about. */
export function boardPicture(
  legend: Legend,
  board: Example,
  marks?: ArrayLike<number>,
  errors?: Uint8Array,
): Picture {
  const symbols = board.rows.join("");
  const cells = new Map<string, (Cell | undefined)[]>();
  const looks = (symbol: string) => {
    const isFull = symbol === "#" || hasWalls(legend);
    const strength = legend.marks.length > 1 ? 0.6 : isFull ? 1 : 0.45;
    const marked = Array.from(legend.marks, (_, index) => ({
      tone: markTone(legend, index + 1),
      strength,
    }));
    return cells.set(symbol, [plainCell(legend, symbol), ...marked]).get(symbol);
  };
  const cell = (pixel: number) => {
    const [symbol, mark = 0] = [symbols[pixel], marks?.[pixel]];
    if (!symbol) return BEYOND_THE_END;
    if (errors?.[pixel]) return mark ? EXTRA : MISSED;
    return (cells.get(symbol) ?? looks(symbol))?.[mark];
  };
  const tokens = Array.from(piecesOf(legend)).flatMap((piece, index) => {
    const found: Token[] = [];
    for (let pixel = symbols.indexOf(piece); pixel >= 0; pixel = symbols.indexOf(piece, pixel + 1))
      found.push({ pixel, shape: "disc", tone: "ink", ...PIECES[index] });
    return found;
  });
  const shape = layout(board);
  return { ...shape, cell, tokens, seamless: shape.columns > GAPPED_SIDE };
}

export function describePixel(
  legend: Legend,
  { rows }: Example,
  pixel: number,
  isMarked?: unknown,
): string {
  const [, name = "past the end"] =
    legend.kinds.find(([symbol]) => symbol === rows.join("")[pixel]) ?? [];
  return `${name}${isMarked ? ", marked" : ""}`;
}

export const isAtRest = ({ frame, rest }: Shown<"rule" | "activity">) => frame.step === rest;

export const isSolved = (shown?: Shown<"rule" | "activity">) =>
  !!shown && isAtRest(shown) && shown.frame.wrong === 0 && !shown.frame.is_unsettled;

/** How the network has done on the board, as far as it has got. */
export function outcome(shown?: Shown<"rule" | "activity">): string {
  if (!shown) return "";
  const { wrong, is_unsettled, last_step } = shown.frame;
  if (!isAtRest(shown)) return "Still working…";
  if (is_unsettled && shown.frame.step > 999)
    return `It has not settled by step ${count(shown.frame.step)}, so this is no answer.`;
  if (is_unsettled || last_step === null) return "It does not settle, so this is no answer.";
  if (wrong === null) return "It has settled.";
  return wrong === 0 ? "✓ Solved: every pixel is right." : `✗ ${plural(wrong, "pixel")} wrong.`;
}

export function key(legend: Legend, hasErrors: boolean) {
  const entry = (icon: unknown, name: string) => html`<span class="row">${icon}${name}</span>`;
  const kinds = legend.kinds.slice(0, 8).map(([symbol, name]) => {
    const [piece, tone] = [
      PIECES[piecesOf(legend).indexOf(symbol)],
      plainCell(legend, symbol)?.tone,
    ];
    if (piece)
      return entry(
        swatch(piece.tone, piece.shape),
        name === symbol || /^[\d-]/.test(name) ? name : `${symbol}, ${name}`,
      );
    return tone ? entry(swatch(tone), name) : nothing;
  });
  const marks = legend.marks.length === 1 ? entry(swatch("path"), "its answer") : nothing;
  const error = ({ tone, mark, markTone }: Cell, name: string) =>
    entry(swatch(tone, undefined, mark, markTone), name);
  return [
    kinds,
    marks,
    hasErrors ? [error(EXTRA, "wrongly marked"), error(MISSED, "missed")] : nothing,
  ];
}

/** A chase has no legend of its own. */
export const BARRIERS: Legend = {
  kinds: [
    ["#", "a wall"],
    [".", "open"],
  ],
  unique: "",
  marks: "o",
  is_one_row: false,
};
