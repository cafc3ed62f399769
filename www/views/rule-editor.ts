// One pixel's rule, as a diagram that can be edited: its taps, its hidden units and its channels.
import { css, html, nothing } from "lit";
import type { Activation, RuleShape } from "../runtime/core-types";
import { boardView } from "./board";
import { type Choices, button, select, tick } from "./fields";
import { plural } from "./format";
import type { Cell, Picture } from "./picture";

type Offsets = RuleShape["offsets"];

/** A grid of taps reaches this far, unless the wiring reaches further. */
const LEAST_REACH = 3;
const MOST_DOTS = 16;
const MOST_PICTURES = 8;

export const ACTIVATIONS: Choices = Object.entries({
  relu: "ReLU",
  tanh: "Tanh",
  sigmoid: "Sigmoid",
  linear: "Linear",
});

export const ruleEditorStyles = css`
  .editor-of-rule {
    display: grid;
    grid-template-columns: minmax(88px, 112px) repeat(2, minmax(min-content, 1fr));
    grid-auto-flow: column;
    grid-template-rows: 112px auto auto;
    gap: 2px 8px;
    max-width: 320px;
    text-align: center;
    white-space: nowrap;
  }
  .stage {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    place-content: center;
    gap: 3px;
    padding-inline: 6px;
  }
  .stage::before {
    content: "→" / "";
    position: absolute;
    inset: calc(50% - 0.75em) auto auto -11px;
    color: var(--wirelab-muted);
  }
  .stage i {
    width: 9px;
    height: 9px;
    border: 1px solid var(--wirelab-muted);
    border-radius: 50%;
  }
  .stage wirelab-picture {
    flex: 1 1 26px;
  }
  .stage wirelab-picture:not(:only-child) {
    flex-grow: 0;
  }
  .stepper {
    justify-content: center;
    gap: 4px;
  }
  .stepper button {
    width: 26px;
    height: 24px;
    padding: 0;
  }
  .choices-of-rule {
    flex-wrap: wrap;
    gap: 0 10px;
  }
`;

/** The neighbours that a pixel reads, around the pixel itself. Pressing one adds or removes it. */
export function tapsView(
  name: string,
  offsets: Offsets,
  onChange?: (offsets: Offsets) => unknown,
  readsOwn = true,
) {
  const reach = Math.max(LEAST_REACH, ...offsets.flat().map(Math.abs));
  const side = 2 * reach + 1;
  const offset = (pixel: number): Offsets[0] => [
    Math.floor(pixel / side) - reach,
    (pixel % side) - reach,
  ];
  const without = (pixel: number) => offsets.filter((it) => String(it) !== String(offset(pixel)));
  const [isOwn, isRead] = [
    (pixel: number) => 2 * pixel + 1 === side * side,
    (pixel: number) => without(pixel).length < offsets.length,
  ];
  const cell = (pixel: number): Cell | undefined =>
    isOwn(pixel)
      ? { tone: "ink", strength: readsOwn || isRead(pixel) ? 1 : 0.3 }
      : isRead(pixel)
        ? { tone: "positive" }
        : undefined;
  const press = ({ detail: pixel }: CustomEvent<number>) =>
    !(readsOwn && isOwn(pixel)) &&
    onChange?.(isRead(pixel) ? without(pixel) : [...offsets, offset(pixel)]);
  return boardView({
    label: `${name}: ${plural(offsets.length, "tap")}.`,
    picture: { rows: side, columns: side, cell },
    describe: (pixel: number) =>
      `${isOwn(pixel) ? "the pixel itself, " : ""}${isRead(pixel) || (readsOwn && isOwn(pixel)) ? "read" : "not read"}`,
    drawing: onChange && { press, sweep: () => undefined },
  });
}

export type RuleEdit = Partial<RuleShape> & { activation?: Activation };

/** `channels` has a live picture of each. Without `edit` it is only a diagram. */
export function ruleEditor(
  shape: RuleShape,
  activation: Activation,
  channels: Picture[],
  edit?: (change: RuleEdit) => unknown,
) {
  const { offsets, hidden, symmetric, memory } = shape;
  const stepper = (field: "hidden" | "channels", noun: string, [fewer, more]: number[]) =>
    html`<span class="hint">${plural(shape[field], noun)}</span>
      <span class="row stepper">
        ${edit && button("−", () => edit({ [field]: fewer }), { name: `Fewer ${noun}s`, disabled: shape[field] === 0 })}
        ${edit && button("+", () => edit({ [field]: more }), { name: `More ${noun}s` })}
      </span>`;
  const picture = (picture: Picture, index: number) =>
    html`<wirelab-picture
      label="Channel ${index + 1}, on a small board."
      .picture=${picture}
    ></wirelab-picture>`;
  const choices = html`<div class="row hint choices-of-rule">
    ${tick("Symmetric", symmetric, (symmetric) => edit?.({ symmetric }))}
    ${tick("Memory", memory, (memory) => edit?.({ memory }))}
    ${select("Activation", "Of the hidden units.", ACTIVATIONS, activation, (it) => void edit?.({ activation: it as Activation }))}
  </div>`;
  return html`<div class="editor-of-rule">
      ${tapsView("The neighbours that a pixel reads", offsets, edit && ((offsets) => edit({ offsets })))}
      <span class="hint">${plural(offsets.length, "neighbour")}</span>
      <span class="hint">${edit && "click to add more"}</span>
      <span class="stage"
        >${Array.from({ length: Math.min(hidden, MOST_DOTS) }, () => html`<i></i>`)}</span
      >
      ${stepper("hidden", "unit", [hidden >> 1, Math.max(1, 2 * hidden)])}
      <span class="stage">${channels.slice(0, MOST_PICTURES).map(picture)}</span>
      ${stepper("channels", "channel", [shape.channels - 1, shape.channels + 1])}
    </div>
    ${edit ? choices : nothing}`;
}

/** From every unit's level, channel after channel. */
export function channelPictures(
  { rows, columns }: Pick<Picture, "rows" | "columns">,
  pixels: number,
  levels: Uint8Array,
): Picture[] {
  return Array.from({ length: Math.floor(levels.length / pixels) }, (_, channel) => {
    const cell = (pixel: number): Cell => ({
      tone: "path",
      strength: pixel < pixels ? (levels[channel * pixels + pixel] ?? 0) / 255 : 0,
    });
    return { rows, columns, cell, seamless: true };
  });
}
