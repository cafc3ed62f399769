// Fits a figure into a height that cannot grow, as a slide's or an iframe's.
import { redrawAll } from "../views/redraw";
import { type View, disconnectOn, whileConnected } from "../views/window";

export interface Room {
  /** Is given the figure's frame as it would be unfitted, and gives the most that it may take. */
  height(frame: HTMLElement): number;
  /** Below this scale, scrolling is the lesser evil. */
  leastScale: number;
  /** Called once the figure has its size. */
  fitted?(): void;
}

/** A wider layout has more panels in a row, and a narrower one smaller boards. None is cramped. */
const WIDTHS = [1300, 1136, 1040, 900, 820, 740, 600, 540, 490, 440, 380, 320, 260];

/** Takes whichever layout needs the least shrinking, and of equals the widest. */
function fit(frame: HTMLElement, room: Room): void {
  const { style } = frame;
  style.cssText = "";
  const most = frame.offsetWidth > 0 ? room.height(frame) : Infinity;
  const [across, natural] = [frame.offsetWidth, frame.offsetHeight];
  if (!(natural > most)) return;
  // A shorter layout, tried for a moment, must not scroll the page back.
  const around = frame.parentElement?.style;
  around?.setProperty("min-height", `${natural}px`);
  const layout = (width: number) => {
    style.width = `${width}px`;
    const height = frame.offsetHeight;
    return { width, height, scale: Math.min(1, across / width, most / height) };
  };
  const { width, height, scale } = [across, ...WIDTHS]
    .sort((a, b) => b - a)
    .map(layout)
    .reduce((best, next) => (next.scale > best.scale + 0.02 ? next : best));
  // A transform leaves the layout as it was, so the margins take back what it saves.
  // Widths are shares, since a printer changes the page's without a chance to fit again.
  const share = (100 * width) / across;
  style.cssText =
    scale < room.leastScale
      ? ""
      : `width: ${share}%; margin: 0 ${50 - share / 2}% ${height * (scale - 1)}px; scale: ${scale}`;
  around?.removeProperty("min-height");
}

/** Fits the host's `.frame` whenever that or its room has another size. */
export function keepFitted(host: View, roomOf: () => Room | undefined): void {
  whileConnected(host, (view, signal) => {
    let waits = false;
    const refit = () => {
      waits = false;
      const [frame, room] = [host.shadowRoot?.querySelector<HTMLElement>(".frame"), roomOf()];
      if (!frame || signal.aborted) return;
      const before = frame.style.cssText;
      if (room) fit(frame, room);
      else frame.style.cssText = "";
      if (frame.style.cssText !== before) redrawAll(view);
      room?.fitted?.();
    };
    // Changing a size while it is being reported would be an error.
    const soon = () => {
      if (!waits) view.setTimeout(refit);
      waits = true;
    };
    const resizes = new view.ResizeObserver(soon);
    resizes.observe(host);
    disconnectOn(signal, resizes);
    view.addEventListener("resize", soon, { signal });
  });
}
