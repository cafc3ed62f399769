// As an article, Compare shows its study or one other question at a time.
import { html } from "lit";
import type { Chapter } from "../../views/panels";
import type { History } from "../../work/history";
import type { View } from "../../work/state";

/** By its panel's name. */
const PARTS = {
  hybrid: {
    name: "A hybrid",
    text: html`<p>
      A feedforward network answers after a fixed, short time, and makes some errors. Spreading tags
      make none, but only in the end. A <b>hybrid</b> runs both, and gives whichever answer is
      likely to be better when the <b>deadline</b> comes. Move the deadline, and see who answers.
    </p>`,
  },
  stress: {
    name: "Stress",
    text: html`<p>
      A network that has found the rule works on any board. One that has only fitted its training
      boards fails when those change. Here a network meets other boards, noise and silenced units.
      Your study's networks join the list once they have trained.
    </p>`,
  },
  perceptron: {
    name: "The perceptron",
    text: html`<p>
      A <b>perceptron</b> has one hidden layer, and answers in a single step. To be exact it needs a
      unit for each path to the border, and the table shows how fast their number grows. Tags need
      one neuron a pixel.
    </p>`,
  },
  pyramid: {
    name: "The pyramid",
    text: html`<p>
      Tags cross a wide region as slowly as a thin line. A <b>pyramid</b> adds coarser copies of the
      board, on which one move covers many pixels. Press Block and then Spiral: it helps on the
      first, and hardly on the second.
    </p>`,
  },
};

type Name = keyof typeof PARTS;

function nameIn({ part }: View = {}): Name | undefined {
  return Object.hasOwn(PARTS, String(part)) ? (part as Name) : undefined;
}

/** Undefined for the study itself. */
export function partOfCompare(view?: View): { chapters: Chapter[] } | undefined {
  const name = nameIn(view);
  return name && { chapters: [{ figure: [name] }, { text: PARTS[name].text, figure: ["files"] }] };
}

export function partsOfCompare(history?: History) {
  const shown = nameIn(history?.now.view) ?? "study";
  const button = ([part, { name }]: [string, { name: string }]) =>
    html`<button aria-pressed=${part === shown} @click=${() => history?.look({ part })}>
      ${name}
    </button>`;
  return Object.entries({ study: { name: "The study" }, ...PARTS }).map(button);
}
