import { Task } from "@lit/task";
import { fastViewer } from "../../runtime/pool";
import type { PanelLab } from "../common/panel-lab";
import type { Images } from "../images/loading";

export const PAD_SIDE = 42;
/** In the pad's pixels. A digit that fills the pad then has strokes as thick as MNIST's. */
const BRUSH_RADIUS = 2.4;
/** How many images show whether their paper is light or dark. */
const EXAMPLES = 32;

const BLANK = Array<number>(PAD_SIDE * PAD_SIDE).fill(0);

/** The drawing, made to look like the data set's images. If the worker fails, the reconstructions say so. */
export const drawnImage = (lab: PanelLab, images: Images) =>
  new Task(lab, {
    args: () => [lab.history.now.ink, images.set] as const,
    task: ([ink, set]) => {
      if (!ink || !set) return undefined;
      const examples = set.test.images.slice(0, EXAMPLES * set.info.rows * set.info.columns);
      const levels = Uint8Array.from(BLANK, (_, pixel) => ink[pixel] ?? 0);
      return fastViewer().call((api) => api.drawnImage(levels, set.info, examples));
    },
  });

export function inked(ink = BLANK, pixels: number[]): number[] {
  const distance = (a: number, b: number) =>
    Math.hypot(
      Math.floor(a / PAD_SIDE) - Math.floor(b / PAD_SIDE),
      (a % PAD_SIDE) - (b % PAD_SIDE),
    );
  return BLANK.map((_, pixel) => {
    const nearest = Math.min(...pixels.map((touched) => distance(pixel, touched)));
    return Math.max(ink[pixel] ?? 0, Math.floor(255 * Math.min(1, BRUSH_RADIUS + 0.5 - nearest)));
  });
}
