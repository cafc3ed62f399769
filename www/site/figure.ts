// `#/figure?…`: one element and nothing else, for an iframe or a link.
import { SLIDE } from "../element/slide";
import type { WireLab } from "../element/wire-lab";

export const FIGURE_ROUTE = "figure";

/** Not `experiment` or `checkpoint`: a link may neither set up heavy work unasked, nor fetch. */
const ATTRIBUTES = ["preset", "state", "board", "show", "question", "scheme", "autoplay"];

/** Above and below the figure together, as in site.css. */
const MARGINS = 16;

export function figure(query: URLSearchParams): HTMLElement {
  const element = new (customElements.get("wire-lab") as typeof WireLab)();
  element.className = "figure";
  for (const name of ATTRIBUTES) {
    const value = query.get(name);
    if (value !== null) element.setAttribute(name, value);
  }
  const { style } = document.documentElement;
  const isFramed = parent !== window;
  element.room = {
    leastScale: isFramed ? 0.7 : 1,
    height(frame) {
      // A scroll bar would narrow the figure while it is measured.
      style.overflow = "hidden";
      if (isFramed && element.lab) askForHeight(frame.offsetHeight + MARGINS + 1);
      return innerHeight - MARGINS;
    },
    fitted: () => (style.overflow = ""),
  };
  return element;
}

let asked: number | undefined;

function askForHeight(height: number): void {
  if (height === asked) return;
  asked = height;
  // Only a page of the same origin gives its frame. Its own styles outrank the attribute.
  if (!frameElement?.closest(SLIDE)) frameElement?.setAttribute("height", String(height));
  // This is the message that learning platforms listen for.
  parent.postMessage({ subject: "lti.frameResize", height }, "*");
  // The browser would measure the page at the width that it first had.
  const { style } = document.body;
  style.cssText = `height: ${height}px; contain: strict`;
  try {
    (window as { requestResize?(): void }).requestResize?.();
  } catch {
    // That serves an iframe with the style `frame-sizing`, and throws in an <object> or <embed>.
  }
  style.cssText = "";
}
