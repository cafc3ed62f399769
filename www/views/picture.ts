// Painting a grid of cells on a canvas.
import { channels } from "./colour";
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
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return;
  context.clearRect(0, 0, width, height);
  const style = getComputedStyle(canvas);
  const colours: Partial<Record<Tone, string>> = {};
  const colour = (tone: Tone) =>
    (colours[tone] ??= style.getPropertyValue(toneVariable(tone)).trim());

  const detailed = across / columns >= DETAILED;
  const gap = detailed && !picture.seamless ? Math.max(1, Math.floor(ratio)) : 0;
  // Edges fall on whole device pixels, which keeps them sharp.
  const box = (pixel: number): Box => {
    const [row, column] = [Math.floor(pixel / columns), pixel % columns];
    const x = (at: number) => Math.round((at * (width + gap)) / columns);
    const y = (at: number) => Math.round((at * (height + gap)) / rows);
    return [x(column), y(row), x(column + 1) - x(column) - gap, y(row + 1) - y(row) - gap];
  };
  const fill = (tone: Tone, strength: number, area: Box) => {
    Object.assign(context, { fillStyle: colour(tone), globalAlpha: strength });
    context.fillRect(...area);
  };

  // Without gaps, plain cells are one small image that is enlarged. A call for each is too slow.
  const image = gap ? undefined : new PixelImage(picture, colour);
  const others: [number, Cell | undefined][] = [];
  for (let pixel = 0; pixel < rows * columns; pixel++) {
    const cell = picture.cell(pixel);
    const isPlain = image && !cell?.others?.length && !(cell?.mark && detailed);
    image?.set(pixel, isPlain ? cell : undefined);
    if (!isPlain) others.push([pixel, cell]);
  }
  image?.draw(context, width, height);
  for (const [pixel, cell] of others) {
    fill("board", 1, box(pixel));
    if (cell?.others?.length) {
      context.globalAlpha = cell.strength ?? 1;
      drawWedges(context, [cell.tone, ...cell.others].map(colour), box(pixel));
    } else if (cell) fill(cell.tone, cell.strength ?? 1, box(pixel));
    if (cell?.mark && detailed) {
      context.strokeStyle = colour(cell.markTone ?? "paper");
      drawMark(context, cell.mark, box(pixel));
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

/** A picture's cells, at one pixel each. */
class PixelImage {
  private readonly image: ImageData;
  private readonly tones: Partial<Record<Tone, number[]>> = {};

  constructor(
    { rows, columns }: Picture,
    private readonly colour: (tone: Tone) => string,
  ) {
    this.image = new ImageData(columns, rows);
  }

  /** A mark is too small to draw here, so its colour tints the cell. */
  set(pixel: number, cell?: Cell): void {
    const strength = cell?.strength ?? 1;
    if (!cell || strength < 1) this.blend(pixel, "board", 1);
    if (cell) this.blend(pixel, cell.tone, strength);
    if (cell?.markTone) this.blend(pixel, cell.markTone, 0.35);
  }

  draw(context: CanvasRenderingContext2D, width: number, height: number): void {
    const small = Object.assign(document.createElement("canvas"), {
      width: this.image.width,
      height: this.image.height,
    });
    small.getContext("2d")?.putImageData(this.image, 0, 0);
    // Shrinking without smoothing would drop whole rows.
    Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: width < small.width });
    context.drawImage(small, 0, 0, width, height);
  }

  private blend(pixel: number, tone: Tone, share: number): void {
    const over = (this.tones[tone] ??= channels(this.colour(tone)));
    const { data } = this.image;
    for (let channel = 0, at = 4 * pixel; channel < 4; channel++, at++)
      data[at] = (over[channel] ?? 0) * share + (data[at] ?? 0) * (1 - share);
  }
}
