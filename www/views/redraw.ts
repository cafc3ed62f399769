import type { LitElement } from "lit";

/** Updates an element when its size, the colour scheme or the pixel ratio changes. */
export function redrawOnChange(host: LitElement): void {
  const redraw = () => host.requestUpdate();
  const resizes = new ResizeObserver(redraw);
  let connection: AbortController | undefined;
  const watchRatio = (signal: AbortSignal) => {
    const changed = () => {
      redraw();
      watchRatio(signal);
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
      signal,
      once: true,
    });
  };
  host.addController({
    hostConnected() {
      const { signal } = (connection = new AbortController());
      resizes.observe(host);
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
      watchRatio(signal);
    },
    hostDisconnected() {
      resizes.disconnect();
      connection?.abort();
    },
  });
}
