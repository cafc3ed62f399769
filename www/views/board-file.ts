// A board as a file: one picture, or its run as an animation that loops.
import { encode } from "modern-gif";
import type { BoardView, Film } from "./board";
import { type Picture, paint } from "./picture";
import { LIGHT, toneVariable, type Tone } from "./theme";

/** In pixels. */
const [PNG_SIDE, GIF_SIDE] = [1020, 480];
const MOST_FRAMES = 60;
const [FRAME_MS, REST_MS] = [100, 1500];

/** Light, whatever the screen's scheme, and about `side` across. */
function painted(board: BoardView, picture: Picture, side: number): HTMLCanvasElement {
  const { rows, columns } = picture;
  const pitch = Math.max(2, Math.round(side / Math.max(rows, columns))) / devicePixelRatio;
  const canvas = board.ownerDocument.createElement("canvas");
  canvas.style.cssText = `position: fixed; visibility: hidden; aspect-ratio: auto; width: ${columns * pitch}px; height: ${rows * pitch}px`;
  for (const [tone, colour] of Object.entries(LIGHT))
    canvas.style.setProperty(toneVariable(tone as Tone), colour);
  board.renderRoot.append(canvas);
  paint(canvas, picture);
  canvas.remove();
  const context = canvas.getContext("2d");
  if (context)
    Object.assign(context, {
      globalCompositeOperation: "destination-over",
      globalAlpha: 1,
      fillStyle: LIGHT.paper,
    });
  context?.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}

export function boardPng(board: BoardView, picture: Picture): Promise<Blob | undefined> {
  return new Promise((give) =>
    painted(board, picture, PNG_SIDE).toBlob((file) => give(file ?? undefined)),
  );
}

export async function boardGif(board: BoardView, film: Film): Promise<Blob> {
  const count = Math.min(MOST_FRAMES, film.lastStep + 1);
  const frames = [];
  for (let index = 0; index < count; index++) {
    const picture = await film.at(Math.round((index * film.lastStep) / Math.max(1, count - 1)));
    frames.push({
      data: painted(board, picture, GIF_SIDE),
      delay: index + 1 < count ? FRAME_MS : REST_MS,
    });
  }
  const { width = 1, height = 1 } = frames[0]?.data ?? {};
  return encode({ width, height, frames, maxColors: 64, looped: true, format: "blob" });
}
