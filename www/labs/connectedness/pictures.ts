// How boards, answers and errors look.
import { html } from "lit";
import type { BoardText } from "../../runtime/messages";
import { count, plural } from "../../views/format";
import { type Cell, type Picture, signedCell } from "../../views/picture";
import { swatch } from "../../views/shapes";
import type { Shown } from "../common/player";
import { shapeOf, symbolAt } from "../common/rows";

/** In the core's order of kinds: off, path, distractor. */
const ERRORS: { name: string; spoken: string; cell: Cell }[] = [
  { name: "off", spoken: "off, but called connected", cell: { tone: "stray", mark: "triangle" } },
  {
    name: "path",
    spoken: "connected, but missed",
    cell: { tone: "on", mark: "ring", markTone: "path" },
  },
  {
    name: "distractor",
    spoken: "not connected, but tagged",
    cell: { tone: "distractor", mark: "cross" },
  },
];

const INK: Cell = { tone: "ink", strength: 0.85 };
const UNTAGGED: Cell = { tone: "on" };

export const onOrOff = ({ rows }: BoardText, pixel: number) =>
  symbolAt(rows, pixel) === "#" ? "on" : "off";

export function inputPicture({ rows }: BoardText): Picture {
  const symbols = rows.join("");
  return { ...shapeOf(rows), cell: (pixel) => (symbols[pixel] === "#" ? INK : undefined) };
}

/** Errors are not marked while a wave is playing, since all that it has yet to reach is one. */
export function answerPicture({ board, frame }: Shown<"edge">, markErrors = true): Picture {
  const symbols = board.rows.join("");
  const cell = (pixel: number): Cell | undefined => {
    const value = frame.values[pixel] ?? 0;
    if (!frame.is_answer) return signedCell(value);
    const error = ERRORS[(frame.errors[pixel] ?? 0) - 1];
    if (error && (markErrors || error.name !== "path")) return error.cell;
    if (value > 0) return { tone: "path", strength: 0.5 + 0.5 * value };
    return symbols[pixel] === "#" ? UNTAGGED : undefined;
  };
  return { ...shapeOf(board.rows), cell };
}

export function describePixel({ frame }: Shown<"edge">, pixel: number): string {
  const value = frame.values[pixel] ?? 0;
  if (!frame.is_answer) return value.toFixed(2);
  return (
    ERRORS[(frame.errors[pixel] ?? 0) - 1]?.spoken ?? (value > 0 ? "connected" : "not connected")
  );
}

export function describeAnswer({ frame }: Shown<"edge">): string {
  if (!frame.is_answer) return "A hidden layer.";
  const wrong = frame.wrong.reduce((sum, more) => sum + more);
  return `${plural(frame.pixels[1], "pixel")} connected to the edge; ${count(wrong)} called wrongly.`;
}

/** The key to the marks, with how many there are of each. */
export function errorKey({ frame, network }: Shown<"edge">) {
  if (!frame.arrived) return html`Running until it settles…`;
  if (!frame.is_answer) return html`Hidden units, not an answer`;
  if (frame.is_unsettled && frame.step === frame.last_step)
    return html`It did not settle, so this is no answer`;
  if (frame.wrong.every((wrong) => wrong === 0)) {
    const { wrong_at_depth: tested } = frame;
    const steps = plural(network?.experiment.net.depth ?? 0, "step");
    return html`<span class="good">✓ Every pixel is right</span>
      ${tested ? `It needed more than its ${steps}, when ${count(tested)} were still wrong.` : undefined}`;
  }
  const entries = ERRORS.map(({ name, cell }, kind) => {
    const wrong = frame.wrong[kind];
    const icon = swatch(cell.tone, undefined, cell.mark, cell.markTone);
    return wrong ? html`<span class="row">${icon}${count(wrong)} ${name}</span>` : undefined;
  });
  return html`<span>Wrong:</span>${entries[1]}${entries[2]}${entries[0]}`;
}
