// SHANN's layers, each split into its hierarchical and shallow units, with its depth and hierarchy.
import { html, svg } from "lit";
import type { BlockSummary, Summary } from "../../runtime/core-types";
import { toneColour } from "../../views/theme";
import { arrowhead } from "../../views/wiring-diagram";

const [LEFT, RIGHT, TOP, TALL, BUS, HALF] = [62, 268, 4, 62, 82, 7];
/** A deeper network shows its first layers and its last. */
const MOST_LAYERS = 7;

const hierarchical = ({ paths }: BlockSummary) =>
  paths.find(({ from }) => from === "previous")?.units ?? 0;

export function shannDiagram({ blocks }: Summary) {
  const layers = blocks.slice(0, -1);
  const shown =
    layers.length > MOST_LAYERS
      ? [...layers.slice(0, MOST_LAYERS - 2), undefined, layers.at(-1)]
      : layers;
  const pitch = (RIGHT - LEFT) / shown.length;
  const centre = (index: number) => LEFT + pitch * (index + 0.5);
  const layer = (block: BlockSummary | undefined, index: number) => {
    const x = centre(index);
    if (!block) return svg`<text x=${x} y=${TOP + TALL / 2} text-anchor="middle">…</text>`;
    const upper = (TALL * hierarchical(block)) / block.units;
    const box = (tone: "shallow" | "hierarchical", y: number, height: number) =>
      svg`<rect x=${x - HALF} y=${y} width=${2 * HALF} height=${height} stroke="none" fill=${toneColour(tone)} />`;
    return svg`
      ${upper > 0 ? svg`<path class="arrow" d="M${x - pitch + HALF + 2} ${TOP + TALL / 2}L${x - HALF - 2} ${TOP + upper / 2}" />` : ""}
      ${upper < TALL ? svg`<path class="arrow" d="M${x} ${BUS}V${TOP + TALL + 2}" />` : ""}
      ${box("hierarchical", TOP, upper)} ${box("shallow", TOP + upper, TALL - upper)}
      <text x=${x} y=${BUS + 16} text-anchor="middle">${block.depth}</text>
      <text x=${x} y=${BUS + 30} text-anchor="middle">${block.hierarchy}</text>`;
  };
  const lastReader = shown.findLastIndex((block) => block && hierarchical(block) < block.units);
  const top = layers.at(-1);
  const label = `${layers.length} layers. The last has ${top ? hierarchical(top) : 0} hierarchical units of ${top?.units ?? 0}, depth ${top?.depth ?? 0} and hierarchy ${top?.hierarchy ?? 0}.`;
  return html`<svg class="diagram shann" viewBox="0 0 272 116" role="img" aria-label=${label}>
    ${arrowhead}
    <text class="hierarchical" y=${TOP + 18}>hierarchical</text>
    <text class="shallow" y=${TOP + TALL - 10}>shallow</text>
    <text y=${BUS + 3}>image</text>
    <text y=${BUS + 16}>depth</text>
    <text y=${BUS + 30}>hierarchy</text>
    <path d="M36 ${BUS}H${centre(lastReader)}" />
    ${shown.map(layer)}
  </svg>`;
}
