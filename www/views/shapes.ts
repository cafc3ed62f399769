// The shapes drawn over a picture's cells, on a canvas or in a key.
import { html } from "lit";
import { type Tone, toneColour } from "./theme";

export type Box = [x: number, y: number, width: number, height: number];
export type Mark = "ring" | "cross" | "triangle";

/** Something that stands on a pixel. */
export interface Token {
  pixel: number;
  shape: "disc" | "diamond" | "house";
  tone: Tone;
}

/** In a square from −1 to 1. */
const MARK_PATHS: Record<Mark, string> = {
  ring: "M-.45 0a.45 .45 0 1 0 .9 0a.45 .45 0 1 0-.9 0",
  cross: "M-.45-.45L.45 .45M-.45 .45L.45-.45",
  triangle: "M0-.45L.48 .38H-.48Z",
};

const TOKEN_PATHS: Record<Token["shape"], string> = {
  disc: "M-.85 0a.85 .85 0 1 0 1.7 0a.85 .85 0 1 0-1.7 0",
  diamond: "M0-1.05L1.05 0L0 1.05L-1.05 0Z",
  house: "M0-1.1L1 -.1V1H-1V-.1Z",
};

/** In CSS pixels. On a large board a token covers more than its cell. */
const SMALLEST_TOKEN = 11;

type Context = CanvasRenderingContext2D;

/** Lets `draw` treat a box as the square from −1 to 1. */
function inBox(context: Context, [x, y, w, h]: Box, least: number, draw: () => void): void {
  context.save();
  context.setTransform(Math.max(w, least) / 2, 0, 0, Math.max(h, least) / 2, x + w / 2, y + h / 2);
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  draw();
  context.restore();
}

export function drawMark(context: Context, mark: Mark, box: Box): void {
  inBox(context, box, 0, () => {
    Object.assign(context, { globalAlpha: 1, lineWidth: 0.26 });
    context.stroke(new Path2D(MARK_PATHS[mark]));
  });
}

export function drawToken(
  context: Context,
  shape: Token["shape"],
  [fillStyle, strokeStyle]: string[],
  box: Box,
): void {
  inBox(context, box, SMALLEST_TOKEN * devicePixelRatio, () => {
    const path = new Path2D(TOKEN_PATHS[shape]);
    Object.assign(context, { fillStyle, strokeStyle, lineWidth: 0.5 });
    context.stroke(path);
    context.fill(path);
  });
}

/** Shares a box among two to four colours. */
export function drawWedges(context: Context, colours: string[], box: Box): void {
  const rims = [
    ["-1-1 1-1 1 1", "1 1-1 1-1-1"],
    ["-1-1 1-1 1 0", "1 0 1 1-1 1-1 .5", "-1 .5-1-1"],
    ["-1-1 1-1", "1-1 1 1", "1 1-1 1", "-1 1-1-1"],
  ][colours.length - 2];
  inBox(context, box, 0, () => {
    colours.forEach((colour, index) => {
      context.fillStyle = colour;
      context.fill(new Path2D(`M0 0L${rims?.[index] ?? "0 0"}Z`));
    });
  });
}

export function drawLink(context: Context, colour: string, from: Box, to: Box): void {
  const centre = ([x, y, w, h]: Box) => [x + w / 2, y + h / 2] as const;
  const [[x1, y1], [x2, y2]] = [centre(from), centre(to)];
  const bend = [(x1 + x2) / 2 + (y2 - y1) / 5, (y1 + y2) / 2 - (x2 - x1) / 5].join(" ");
  Object.assign(context, {
    strokeStyle: colour,
    lineCap: "round",
    lineWidth: 1.2 * devicePixelRatio,
  });
  context.stroke(new Path2D(`M${x1} ${y1}Q${bend} ${x2} ${y2}`));
  context.lineWidth *= 4;
  context.stroke(new Path2D(`M${x1} ${y1}h.01M${x2} ${y2}h.01`));
}

/** A key's picture of a token or a plain cell, with any mark on it. */
export function swatch(tone: Tone, shape?: Token["shape"], mark?: Mark, markTone: Tone = "paper") {
  return html`<svg width="12" height="12" viewBox="-1.1 -1.1 2.2 2.2" aria-hidden="true">
    <path d=${shape ? TOKEN_PATHS[shape] : "M-1-1h2v2h-2z"} fill=${toneColour(tone)} />
    <path
      d=${mark ? MARK_PATHS[mark] : ""}
      fill="none"
      stroke=${toneColour(markTone)}
      stroke-width="0.28"
    />
  </svg>`;
}
