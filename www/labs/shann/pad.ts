import type { ReactiveControllerHost } from "lit";
import type { DataInfo } from "../../runtime/core-types";
import type { ImageSet } from "../../runtime/image-sets";
import { fastViewer } from "../../runtime/pool";

export const PAD_SIDE = 42;
/** In the pad's pixels. A digit that fills the pad then has strokes as thick as MNIST's. */
const BRUSH_RADIUS = 2.4;
/** How many images show whether their paper is light or dark. */
const EXAMPLES = 32;

/** What the user has drawn, and the same as a network should see it. */
export class Pad {
  ink = new Uint8Array(PAD_SIDE * PAD_SIDE);
  /** Made to look like the data set's images. Absent while the pad is blank. */
  image?: Uint8Array;

  constructor(private readonly host: ReactiveControllerHost) {}

  draw(pixels: number[], data: DataInfo, images?: ImageSet): Promise<void> {
    const distance = (a: number, b: number) =>
      Math.hypot(
        Math.floor(a / PAD_SIDE) - Math.floor(b / PAD_SIDE),
        (a % PAD_SIDE) - (b % PAD_SIDE),
      );
    const ink = this.ink.map((before, pixel) => {
      const nearest = Math.min(...pixels.map((touched) => distance(pixel, touched)));
      return Math.max(before, 255 * Math.min(1, BRUSH_RADIUS + 0.5 - nearest));
    });
    return this.use(ink, data, images);
  }

  async use(levels: ArrayLike<number>, data: DataInfo, images?: ImageSet): Promise<void> {
    const examples = images?.test.images.slice(0, EXAMPLES * data.rows * data.columns);
    const ink = (this.ink = this.ink.map((_, pixel) => levels[pixel] ?? 0));
    this.host.requestUpdate();
    // If the worker has failed, the reconstructions say so.
    const image = await fastViewer()
      .call((api) => api.drawnImage(ink, data, examples ?? new Uint8Array()))
      .catch(() => undefined);
    if (this.ink !== ink) return;
    this.image = image;
    this.host.requestUpdate();
  }

  clear(): void {
    this.ink = new Uint8Array(this.ink.length);
    this.image = undefined;
    this.host.requestUpdate();
  }
}
