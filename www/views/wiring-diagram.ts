// Draws any wiring from its summary: layers in a row, the input below, and a loop for a tied block.
import { css, html, svg } from "lit";
import type { BlockSummary, Summary } from "../runtime/core-types";
import { plural } from "./format";

const [WIDTH, HEIGHT] = [272, 104];
const [MIDDLE, INPUT_Y] = [48, 96];
/** A longer network shows its first and last layers. */
const MOST_LAYERS = 11;

export const diagramStyles = css`
  .diagram {
    display: block;
    width: 100%;
    height: ${HEIGHT}px;
    fill: none;
    stroke: var(--wirelab-muted);
    stroke-width: 1.2;
  }
  .diagram text,
  .diagram marker path {
    fill: var(--wirelab-muted);
    stroke: none;
    font-size: 11px;
  }
  .diagram .units {
    fill: var(--wirelab-board);
    stroke: var(--wirelab-on);
  }
  .diagram .read,
  .diagram .own {
    stroke: none;
    fill: var(--wirelab-positive);
  }
  .diagram .own {
    fill: var(--wirelab-ink);
  }
  .diagram .arrow {
    marker-end: url(#arrowhead);
  }
`;

/** What the class `arrow` needs in its picture. */
export const arrowhead = svg`<marker id="arrowhead" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="4.5" markerHeight="4.5" orient="auto">
  <path d="M0 0L6 3L0 6z" />
</marker>`;

export function wiringDiagram({ blocks }: Summary, depth: number) {
  const recurrent = blocks.some((block) => block.kind === "tied");
  const hidden = blocks.length - Number(blocks.at(-1)?.kind === "readout");
  const label = recurrent
    ? `One layer that feeds itself, for ${plural(depth, "step")}`
    : `${plural(hidden, "layer")} in a chain, of which ${blocks.filter(readsInput).length} read the input`;
  const shown =
    blocks.length > MOST_LAYERS
      ? [...blocks.slice(0, MOST_LAYERS - 3), undefined, ...blocks.slice(-2)]
      : blocks;
  const [left, right] = [10, WIDTH - 46];
  const pitch = (right - left) / shown.length;
  const centre = (index: number) => left + pitch * (index + 0.5);
  const half = (block?: BlockSummary) => (block?.kind === "tied" ? 27 : Math.min(7, pitch / 5));
  const lastReader = shown.findLastIndex((block) => block && readsInput(block));

  const layers = shown.map((block, index) => {
    const [x, reach] = [centre(index), half(block)];
    const next =
      index + 1 < shown.length
        ? centre(index + 1) - half(shown[index + 1])
        : Math.min(right, x + reach + 36);
    const onward = svg`<path class="arrow" d="M${x + reach} ${MIDDLE}H${next - 1}" />`;
    if (!block) return svg`<text x=${x} y=${MIDDLE + 1} text-anchor="middle">…</text>`;
    return svg`
      ${onward}
      ${index + 1 === shown.length ? svg`<text x=${next + 4} y=${MIDDLE + 4}>answer</text>` : ""}
      ${readsInput(block) ? svg`<path class="arrow" d="M${x} ${INPUT_Y}V${MIDDLE + 28}" />` : ""}
      ${block.kind === "tied" ? tiedBlock(block, x, depth) : svg`<rect class="units" x=${x - reach} y=${MIDDLE - 27} width=${2 * reach} height="54" rx="2" />`}
    `;
  });
  return html`
    <svg class="diagram" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label}>
      ${arrowhead}
      <path d="M${centre(0)} ${INPUT_Y}H${centre(lastReader) + 12}" />
      <text x=${centre(lastReader) + 16} y=${INPUT_Y + 4}>input</text>
      ${recurrent ? "" : svg`<text x=${(left + right) / 2} y="12" text-anchor="middle">${plural(hidden, "layer")} and a readout</text>`}
      ${layers}
    </svg>
  `;
}

function readsInput(block: BlockSummary): boolean {
  return block.paths.some((path) => path.from !== "previous");
}

/** A patch of the layer, with one unit and those that it reads, under its loop. */
function tiedBlock(block: BlockSummary, x: number, depth: number) {
  const taps = block.paths.find((path) => path.from === "previous")?.taps;
  const [reach, pitch] = [3, 54 / 7];
  const span = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const cells = span.flatMap((down) =>
    span.map((right) => {
      const read = !taps || taps.some((tap) => tap[0] === down && tap[1] === right);
      const role = down === 0 && right === 0 ? "own" : read ? "read" : undefined;
      const [cellX, cellY] = [x + (right - 0.5) * pitch + 0.7, MIDDLE + (down - 0.5) * pitch + 0.7];
      return (
        role &&
        svg`<rect class=${role} x=${cellX} y=${cellY} width=${pitch - 1.4} height=${pitch - 1.4} />`
      );
    }),
  );
  return svg`
    <rect class="units" x=${x - 27} y=${MIDDLE - 27} width="54" height="54" rx="2" />
    ${cells}
    <path class="arrow" d="M${x + 14} ${MIDDLE - 27}c0-22-28-22-28-1" />
    <text x=${x + 18} y="11">${plural(depth, "step")}</text>
  `;
}
