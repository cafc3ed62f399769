// The colours of the page around a figure.
import { channels } from "../views/colour";
import { disconnectOn, windowOf } from "../views/window";

export type Scheme = "light" | "dark";

/** The element and all that it stands in, through any shadow roots. */
function lineage(element: Element | undefined): Element[] {
  if (!element) return [];
  return [element, ...lineage(element.parentElement ?? (element.getRootNode() as ShadowRoot).host)];
}

const styleOf = (element: Element) => windowOf(element).getComputedStyle(element);

function paintOf(element: Element): string | undefined {
  const colour = styleOf(element).backgroundColor;
  return colour && (channels(colour)[3] ?? 0) > 127 ? colour : undefined;
}

/** The nearest background that the page has painted behind the figure. */
export const backdrop = (figure: Element) => lineage(figure).slice(1).map(paintOf).find(Boolean);

export function isSameColour(first: string, second: string): boolean {
  const other = channels(second);
  return channels(first).every((value, index) => Math.abs(value - (other[index] ?? 0)) < 3);
}

function isDark(colour: string): boolean {
  const [red = 0, green = 0, blue = 0] = channels(colour);
  return 0.3 * red + 0.6 * green + 0.1 * blue < 128;
}

/** Undefined if a `color-scheme` offers both, or neither. */
function onlyScheme(offer = ""): Scheme | undefined {
  const offered = offer.match(/light|dark/g);
  return offered?.length === 1 ? (offered[0] as Scheme) : undefined;
}

/** By the nearest `color-scheme` or background that the page sets, and else by the reader's system. */
export function pageScheme(figure: Element): Scheme {
  const line = lineage(figure);
  const offers = line.map((element) => styleOf(element).colorScheme);
  for (const [index, element] of line.entries()) {
    const set = offers[index] !== offers[index + 1] && onlyScheme(offers[index]);
    if (set) return set;
    const paint = index > 0 && paintOf(element);
    if (paint) return isDark(paint) ? "dark" : "light";
  }
  const meta = figure.ownerDocument.querySelector<HTMLMetaElement>("meta[name=color-scheme]");
  return (offers[0] === "normal" && onlyScheme(meta?.content)) || readersScheme(figure);
}

export const readersScheme = (figure: Element): Scheme =>
  windowOf(figure).matchMedia(DARK).matches ? "dark" : "light";

export const FORCED = "(forced-colors: active)";
const DARK = "(prefers-color-scheme: dark)";

/** A site's own switch sets an attribute somewhere above the figure, or swaps a style sheet. */
export function watchSurroundings(figure: Element, signal: AbortSignal, changed: () => void): void {
  const view = windowOf(figure);
  const observer = new view.MutationObserver(changed);
  for (const element of lineage(figure)) observer.observe(element, { attributes: true });
  const { head } = view.document as Partial<Document>;
  if (head) observer.observe(head, { attributes: true, childList: true, subtree: true });
  disconnectOn(signal, observer);
  for (const query of [DARK, FORCED, "print"])
    view.matchMedia(query).addEventListener("change", changed, { signal });
  // The new colours may fade in, or be in a sheet that has yet to arrive.
  const arrived = ({ type, target }: Event) => {
    const element = target as Element;
    if (type === "load" ? element.localName === "link" : lineage(figure).includes(element))
      changed();
  };
  for (const type of ["load", "transitionend"])
    view.document.addEventListener(type, arrived, { signal, capture: true });
}
