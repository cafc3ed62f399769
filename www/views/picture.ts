// Painting a grid of cells on a canvas.
import {
  type Box,
  type Mark,
  type Token,
  drawLink,
  drawMark,
  drawToken,
  drawWedges,
} from "./shapes";
import { type Tone, toneVariable } from "./theme";
import { windowOf } from "./window";

export interface Cell {
  tone: Tone;
  /** Further tones, which share the cell with the first. */
  others?: Tone[];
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
  /** An image, with no gaps between its cells however large they are. */
  seamless?: boolean;
  tokens?: Token[];
  /** Pairs of pixels, joined by an arc. */
  links?: [number, number][];
}

/** Cells narrower than this, in CSS pixels, have no gaps and no shapes. */
const DETAILED = 7;
/** A hidden canvas is still painted, since printing may show it without warning. */
const HIDDEN_WIDTH = 300;

/** Signed values, as the strength of one of two tones. */
export function signedCell(value: number, largest = 1): Cell {
  const strength = Math.min(1, Math.abs(value) / largest);
  return { tone: value > 0 ? "positive" : "negative", strength };
}

export function paint(canvas: HTMLCanvasElement, picture: Picture, cursor?: number): void {
  const { rows, columns } = picture;
  const across = canvas.clientWidth || HIDDEN_WIDTH;
  const enlarged = Math.min(4, Math.max(1, canvas.getBoundingClientRect().width / across));
  // A width with a fraction is not an enlargement.
  const ratio = windowOf(canvas).devicePixelRatio * (enlarged > 1.05 ? enlarged : 1);
  const width = Math.round(across * ratio);
  const height = Math.round((canvas.clientHeight || (across * rows) / columns) * ratio);
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return;
  const style = getComputedStyle(canvas);
  const colours: Partial<Record<Tone, string>> = {};
  const colour = (tone: Tone) => (colours[tone] ??= style.getPropertyValue(toneVariable(tone)));

  const detailed = !picture.seamless && across / columns >= DETAILED;
  const gap = detailed ? Math.max(1, Math.floor(ratio)) : 0;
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
    if (cell.others?.length) {
      context.globalAlpha = cell.strength ?? 1;
      drawWedges(context, [cell.tone, ...cell.others].map(colour), box(pixel));
    } else {
      fill(cell.tone, cell.strength ?? 1, box(pixel));
    }
    if (cell.mark && detailed) {
      context.strokeStyle = colour(cell.markTone ?? "paper");
      drawMark(context, cell.mark, box(pixel));
    } else if (cell.markTone) {
      fill(cell.markTone, 0.35, box(pixel));
    }
  }
  context.globalAlpha = 1;
  for (const [from, to] of picture.links ?? [])
    drawLink(context, colour("ink"), box(from), box(to));
  for (const { shape, tone, pixel } of picture.tokens ?? []) {
    drawToken(context, shape, [colour(tone), colour("paper")], box(pixel));
  }
  if (cursor !== undefined) {
    const [x, y, w, h] = box(cursor);
    for (const [tone, lineWidth] of [["paper", 4] as const, ["ink", 2] as const]) {
      Object.assign(context, {
        strokeStyle: colour(tone),
        lineWidth: lineWidth * ratio,
      });
      context.strokeRect(x, y, w, h);
    }
  }
}
