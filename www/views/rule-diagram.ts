// One pixel's rule: the neighbours that it reads, its hidden units, and its channels.
import { html, svg } from "lit";
import type { RuleShape } from "../runtime/core-types";
import { plural } from "./format";
import { arrowhead } from "./wiring-diagram";

const [WIDTH, HEIGHT, MIDDLE] = [272, 104, 56];
const PATCH = 54;
const MOST_DOTS = 8;

export function ruleDiagram({ offsets, hidden, channels, symmetric }: RuleShape) {
  const reach = Math.max(1, ...offsets.flat().map(Math.abs));
  const pitch = PATCH / (2 * reach + 1);
  const tap = ([down, right]: [number, number], role: string) =>
    svg`<rect class=${role} x=${17 + (right + reach) * pitch + 0.7} y=${MIDDLE + (down - 0.5) * pitch + 0.7} width=${pitch - 1.4} height=${pitch - 1.4} />`;
  const column = (x: number, units: number, role: string, name: string) => {
    const dots = Math.min(units, MOST_DOTS);
    const dot = (_: unknown, index: number) =>
      svg`<circle class=${role} cx=${x} cy=${MIDDLE + 7.4 * (index - (dots - 1) / 2)} r=${dots > 2 ? 3 : 3.5} />`;
    return svg`${Array.from({ length: dots }, dot)}<text x=${x} y=${HEIGHT - 4} text-anchor="middle">${name}</text>`;
  };
  const [reads, held] = [plural(offsets.length, "neighbour"), plural(channels, "channel")];
  const label = `Each pixel reads ${symmetric ? "the sum of " : ""}${reads}, through ${plural(hidden, "hidden unit")}, into ${held}, at every step`;
  return html`<svg class="diagram" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label}>
    ${arrowhead}
    <rect class="units" x="17" y=${MIDDLE - PATCH / 2} width=${PATCH} height=${PATCH} rx="2" />
    ${offsets.map((offset) => tap(offset, "read"))} ${tap([0, 0], "own")}
    <text x="44" y=${HEIGHT - 4} text-anchor="middle">${reads}</text>
    ${hidden > 0 ? svg`<path class="arrow" d="M74 ${MIDDLE}H130" />${column(140, hidden, "units", plural(hidden, "hidden unit"))}` : ""}
    <path class="arrow" d="M${hidden > 0 ? 148 : 74} ${MIDDLE}H220" />
    ${column(230, channels, "own", held)}
    <path class="arrow" d="M238 ${MIDDLE}h10q6 0 6-6V22q0-6-6-6H50q-6 0-6 6v6" />
    <text x="149" y="11" text-anchor="middle">every pixel, at every step</text>
  </svg>`;
}
