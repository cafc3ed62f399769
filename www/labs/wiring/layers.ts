// A layered wiring, as a row of cards that can be edited.
import { css, html, nothing } from "lit";
import type { Activation } from "../../runtime/core-types";
import { type Choices, button, control, link, select, tick } from "../../views/fields";
import { count } from "../../views/format";
import { ACTIVATIONS, tapsView } from "../../views/rule-editor";
import * as edits from "./document";
import type { Block, Reads } from "./document";

/** A longer network has cards for its first layers and its last. */
const MOST_CARDS = 12;

export const layerStyles = css`
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 178px), 1fr));
    align-items: start;
    gap: 10px;
  }
  .card {
    display: grid;
    gap: 6px;
    min-width: 0;
    margin: 0;
    padding: 6px 8px 8px;
    border: 1px solid var(--wirelab-line);
    border-radius: 8px;
  }
  .card header.row {
    height: 24px;
  }
  .card .remove.link {
    margin: 0;
  }
  .card label.named {
    display: grid;
    grid-template-columns: 58px minmax(0, 1fr);
    align-items: center;
  }
  .card :is(select, input[type="number"]) {
    width: 100%;
  }
  .card wirelab-board {
    width: 112px;
    justify-self: center;
  }
`;

export interface Layers {
  blocks: Block[];
  /** The name of the task's first input. */
  input: string;
  /** Whether the first layer's "layer below" is the input. */
  startsFromInput: boolean;
  /** `card` is where a refusal is shown. */
  edit: (blocks: Block[], card: number) => unknown;
  problem: (card: number) => unknown;
}

export function layerCards({ blocks, input, startsFromInput, edit, problem }: Layers) {
  const card = (block: Block, index: number) => {
    const [isReadout, isTied] = [block.kind === "readout", block.kind === "tied"];
    const name = isReadout ? "Readout" : `Layer ${index + 1}`;
    const change = (changed: Block) => void edit(blocks.with(index, changed), index);
    const named = (label: string, field: unknown) =>
      html`<label class="named"><span class="hint">${label}</span>${field}</label>`;
    const menu = (
      label: string,
      choices: Choices,
      value: string,
      onChange: (value: string) => Block,
    ) =>
      named(
        label,
        select(`${name}: ${label.toLowerCase()}`, "", choices, value, (it) =>
          change(onChange(String(it))),
        ),
      );
    const [[field, size], reads, tapped] = [
      edits.sizeOf(block),
      edits.readsOf(block),
      edits.tappedPath(block),
    ];
    const below = isTied
      ? "Itself"
      : index === 0
        ? startsFromInput
          ? "The input"
          : "The start"
        : "Below";
    const sources: Choices = Object.entries({
      ...(!reads && { "": "As written" }),
      below,
      ...(below !== "The input" && { input: "The input", both: "Both" }),
      ...((reads === "split" || (size > 1 && index > 0 && index < blocks.length - 1)) && {
        split: "Half each",
      }),
    });
    const sizeField = control({ label: `${name}: ${field}`, hint: "", step: 1 }, size, (to) =>
      change(edits.resized(block, Number(to))),
    );
    const remove = link("×", () => edit(blocks.toSpliced(index, 1), index), {
      look: "remove",
      name: `Remove layer ${index + 1}`,
    });
    const tie = (ties: boolean) =>
      change({
        ...(ties && reads === "below" ? edits.reading(block, "both", input) : block),
        kind: ties ? "tied" : "layer",
      });
    return html`<div class="card" role="group" aria-label=${name}>
      <header class="row">
        <h3>${name}</h3>
        ${isReadout ? nothing : remove}
      </header>
      ${index === blocks.length - 1 ? nothing : named(field === "units" ? "Units" : "Channels", sizeField)}
      ${menu("Reads", sources, reads ?? "", (it) => (it ? edits.reading(block, it as Reads, input) : block))}
      ${menu("Kind", ACTIVATIONS, block.parts[0]?.activation ?? "tanh", (it) => edits.withParts(block, () => ({ activation: it as Activation })))}
      ${field === "channels" ? menu("Links", Object.entries({ dense: "To all", local: "Nearby" }), tapped ? "local" : "dense", (it) => edits.linked(block, it as "dense")) : nothing}
      ${tapped && tapsView(`${name}'s taps`, tapped.offsets ?? [[0, 0]], (offsets) => change(edits.withTaps(block, offsets)), false)}
      ${isReadout ? nothing : tick("Tied: it repeats", isTied, tie)} ${problem(index)}
    </div>`;
  };
  const hidden = blocks.length - MOST_CARDS;
  const shown = blocks.map((block, index) =>
    index < MOST_CARDS - 2 || index >= blocks.length - 2
      ? card(block, index)
      : index === MOST_CARDS - 2
        ? html`<p class="hint">${count(hidden)} more, in the document below</p>`
        : nothing,
  );
  return html`<div class="cards">
    ${shown}
    <div>
      ${button("Add a layer", () => edit(edits.withLayer(blocks, input), -1))} ${problem(-1)}
    </div>
  </div>`;
}
