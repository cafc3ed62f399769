import { type View, disconnectOn, whileConnected } from "./window";

/** Global, since the site's pages bundle views of their own. */
const REDRAW = "wirelab-redraw";

/** For a change of colours or of scale that no media query tells. */
export function redrawAll(view: Window): void {
  view.dispatchEvent(new Event(REDRAW));
}

/** Updates an element when its size or scale, the colours or the pixel ratio change. */
export function redrawOnChange(host: View): void {
  const redraw = () => host.requestUpdate();
  whileConnected(host, (view, signal) => {
    const onChange = (query: string, listener: () => void, once = false) =>
      view.matchMedia(query).addEventListener("change", listener, { signal, once });
    const watchRatio = () => {
      const changed = () => {
        redraw();
        watchRatio();
      };
      onChange(`(resolution: ${view.devicePixelRatio}dppx)`, changed, true);
    };
    const resizes = new view.ResizeObserver(redraw);
    resizes.observe(host);
    disconnectOn(signal, resizes);
    onChange("(prefers-color-scheme: dark)", redraw);
    watchRatio();
    view.addEventListener(REDRAW, redraw, { signal });
    // A slide is scaled anew once the window has its new size.
    view.addEventListener("resize", () => view.requestAnimationFrame(redraw), { signal });
  });
}
