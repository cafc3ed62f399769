// The room that a slide leaves for a figure.
import { windowOf } from "../views/window";
import type { Room } from "./fit";

/** The boxes of fixed size in reveal.js and Quarto, and in Marp. */
const SLIDE = ".reveal .pdf-page, .reveal .slides, foreignObject > section";

const MARGIN = 8;

/** The height of each figure when reveal.js last laid its slide out. */
const laidOut = new WeakMap<Element, number>();

export function slideRoom(figure: HTMLElement): Room | undefined {
  const [box, section] = [figure.closest<HTMLElement>(SLIDE), figure.closest("section")];
  if (!box || !section) return undefined;
  const view = windowOf(figure);
  return {
    leastScale: 0.45,
    height(natural) {
      const { paddingTop, paddingBottom } = view.getComputedStyle(section);
      const padding = parseFloat(paddingTop) + parseFloat(paddingBottom);
      const spare = box.offsetHeight - padding - contentHeight(section) - MARGIN;
      // Figures on one slide share what is missing, or what is to spare.
      const heights = [...section.querySelectorAll("wire-lab")].map((one) => one.offsetHeight);
      return natural + (spare * figure.offsetHeight) / heights.reduce((sum, one) => sum + one);
    },
    fitted() {
      // reveal.js centres a slide once, before its figure has loaded.
      if (box === section || laidOut.get(figure) === figure.offsetHeight) return;
      laidOut.set(figure, figure.offsetHeight);
      const spare = box.offsetHeight - section.offsetHeight;
      if (parseFloat(section.style.top) > spare / 2) section.style.top = `${Math.max(0, spare / 2)}px`;
    },
  };
}

/** From the top of its first content to the bottom of its last, without the slide's scaling. */
function contentHeight(section: HTMLElement): number {
  const boxes = [...section.children]
    .filter((child) => !/absolute|fixed/.test(windowOf(child).getComputedStyle(child).position))
    .map((child) => child.getBoundingClientRect())
    .filter(({ height }) => height > 0);
  const span = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  return (span * section.offsetWidth) / section.getBoundingClientRect().width;
}
