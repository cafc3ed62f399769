// The room that a slide leaves for a figure.
import { windowOf } from "../views/window";
import type { Room } from "./fit";

/** The boxes of fixed size in reveal.js and Quarto, and in Marp. */
export const SLIDE = ".reveal .pdf-page, .reveal .slides, foreignObject > section";

const MARGIN = 8;

export function slideRoom(figure: HTMLElement): Room | undefined {
  const [box, section] = [figure.closest<HTMLElement>(SLIDE), figure.closest("section")];
  if (!box || !section) return undefined;
  return {
    leastScale: 0.45,
    height({ style }) {
      const { paddingTop, paddingBottom } = windowOf(figure).getComputedStyle(section);
      const inside = box.offsetHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
      // While the figure is this tall, what stands beside it adds nothing to the slide's height.
      style.height = `${2 * box.offsetHeight}px`;
      const stack = [...section.querySelectorAll("wire-lab")].filter((one) => inLine(one, figure));
      const rest = stack.reduce((left, one) => left - one.offsetHeight, contentHeight(section));
      style.height = "";
      return (inside - rest - MARGIN) / stack.length;
    },
    fitted() {
      // reveal.js centred the slide before its figure had loaded.
      const top = Math.max(0, (box.offsetHeight - section.offsetHeight) / 2);
      if (parseFloat(section.style.top) > top) section.style.top = `${top}px`;
    },
  };
}

/** Whether one is above the other. */
function inLine(one: Element, other: Element): boolean {
  const [first, second] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return first.left + 1 < second.right && second.left + 1 < first.right;
}

/** From the top of its first content to the bottom of its last, without the slide's scaling. */
function contentHeight(section: HTMLElement): number {
  const boxes = [...section.children]
    .filter((child) => !/absolute|fixed/.test(windowOf(child).getComputedStyle(child).position))
    .map((child) => child.getBoundingClientRect())
    .filter(({ height }) => height > 0);
  const span =
    Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  return (span * section.offsetWidth) / section.getBoundingClientRect().width;
}
