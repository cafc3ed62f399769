// Painting a grid of cells on a canvas.
import { type Tone, toneVariable } from "./theme";

export type Mark = "ring" | "cross" | "triangle";

export interface Cell {
  tone: Tone;
  /** Opacity, from 0 to 1. */
  strength?: number;
  /** A shape over the cell, so that colour is never the only sign. */
  mark?: Mark;
  markTone?: Tone;
}

export interface Picture {
  rows: number;
  columns: number;
  /** `undefined` leaves the background. */
  cell(pixel: number): Cell | undefined;
}

/** Cells narrower than this, in CSS pixels, have no gaps and no shapes. */
const DETAILED = 7;

/** Signed values, as the strength of one of two tones. */
export function signedCell(value: number, largest = 1): Cell {
  const strength = Math.min(1, Math.abs(value) / largest);
  return { tone: value > 0 ? "positive" : "negative", strength };
}

export function paint(canvas: HTMLCanvasElement, picture: Picture, cursor?: number): void {
  const { rows, columns } = picture;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return;
  const style = getComputedStyle(canvas);
  const colours: Partial<Record<Tone, string>> = {};
  const colour = (tone: Tone) => (colours[tone] ??= style.getPropertyValue(toneVariable(tone)));

  const detailed = canvas.clientWidth / columns >= DETAILED;
  const gap = detailed ? Math.max(1, Math.floor(devicePixelRatio)) : 0;
  // Edges fall on whole device pixels, which keeps them sharp.
  const box = (pixel: number): Box => {
    const [row, column] = [Math.floor(pixel / columns), pixel % columns];
    const x = (at: number) => Math.round((at * (width + gap)) / columns);
    const y = (at: number) => Math.round((at * (height + gap)) / rows);
    return [x(column), y(row), x(column + 1) - x(column) - gap, y(row + 1) - y(row) - gap];
  };
  let lastTone: Tone | undefined;
  const fill = (tone: Tone, strength: number, area: Box) => {
    if (tone !== lastTone) context.fillStyle = colour((lastTone = tone));
    context.globalAlpha = strength;
    context.fillRect(...area);
  };

  if (!detailed) fill("board", 1, [0, 0, width, height]);
  for (let pixel = 0; pixel < rows * columns; pixel++) {
    const cell = picture.cell(pixel);
    if (detailed) fill("board", 1, box(pixel));
    if (!cell) continue;
    fill(cell.tone, cell.strength ?? 1, box(pixel));
    if (cell.mark && detailed) {
      context.strokeStyle = colour(cell.markTone ?? "paper");
      strokeMark(context, cell.mark, box(pixel));
    } else if (cell.markTone) {
      fill(cell.markTone, 0.35, box(pixel));
    }
  }
  if (cursor !== undefined) {
    const [x, y, w, h] = box(cursor);
    context.globalAlpha = 1;
    for (const [tone, lineWidth] of [["paper", 4] as const, ["ink", 2] as const]) {
      Object.assign(context, {
        strokeStyle: colour(tone),
        lineWidth: lineWidth * devicePixelRatio,
      });
      context.strokeRect(x, y, w, h);
    }
  }
}

type Box = [x: number, y: number, width: number, height: number];

/** In a square from −1 to 1. */
export const MARK_PATHS: Record<Mark, string> = {
  ring: "M-.45 0a.45 .45 0 1 0 .9 0a.45 .45 0 1 0-.9 0",
  cross: "M-.45-.45L.45 .45M-.45 .45L.45-.45",
  triangle: "M0-.45L.48 .38H-.48Z",
};

function strokeMark(context: CanvasRenderingContext2D, mark: Mark, [x, y, w, h]: Box): void {
  context.save();
  context.setTransform(w / 2, 0, 0, h / 2, x + w / 2, y + h / 2);
  Object.assign(context, { globalAlpha: 1, lineWidth: 0.26, lineCap: "round", lineJoin: "round" });
  context.stroke(new Path2D(MARK_PATHS[mark]));
  context.restore();
}
