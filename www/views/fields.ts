// Form controls, drawn from a lab's table of them.
import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";

export type FieldValue = string | number | boolean;

export type Choices = [FieldValue, string][];

export interface Field {
  label: string;
  hint: string;
  /** Without these it is a number. */
  choices?: Choices;
  /** A slider's ends. */
  slider?: [number, number];
  /** What the arrow keys add. Typed numbers are not held to it. */
  step?: number;
}

export const either = (no: string, yes: string): Choices => [
  [false, no],
  [true, yes],
];

export const choicesOf = <Value extends FieldValue>(
  values: Value[],
  name: (value: Value) => string = String,
): Choices => values.map((value) => [value, name(value)]);

export const fieldStyles = css`
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 134px;
    align-items: center;
    align-content: start;
    gap: 1px 8px;
  }
  .tick {
    min-height: 24px;
    gap: 4px;
  }
  .field p {
    grid-column: 1 / -1;
  }
  .field label {
    display: contents;
  }
`;

/** The bare control. A rejected value springs back to `value` at the next render. */
export function control(field: Field, value: FieldValue, onChange: (value: FieldValue) => void) {
  const { label, hint, choices, slider, step } = field;
  if (choices) {
    const chosen = (event: Event) => {
      const choice = choices[(event.target as HTMLSelectElement).selectedIndex];
      if (choice) onChange(choice[0]);
    };
    return html`<select aria-label=${label} title=${hint} @change=${chosen}>
      ${choices.map(([choice, name]) => html`<option .selected=${live(choice === value)}>${name}</option>`)}
    </select>`;
  }
  const entered = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    onChange(Number.isNaN(input.valueAsNumber) ? input.value : input.valueAsNumber);
  };
  if (slider) {
    return html`<input
      class="grow"
      type="range"
      aria-label=${label}
      title=${hint}
      .min=${String(slider[0])}
      .max=${String(Math.max(slider[1], Number(value)))}
      .value=${String(value)}
      @input=${entered}
    />`;
  }
  const shown = String(Number.isInteger(value) ? value : Number(Number(value).toPrecision(8)));
  // Not `live`, which would wipe what is being typed each time a run redraws the lab.
  const restored = (event: Event) => {
    entered(event);
    (event.target as HTMLInputElement).value = shown;
  };
  return html`<input
    type="number"
    aria-label=${label}
    aria-invalid="false"
    title=${hint}
    step=${step ?? "any"}
    .value=${shown}
    @change=${restored}
  />`;
}

/** The control with its label, and under it its hint or what was wrong. */
export function labelled(field: Field, input: unknown, problem?: string) {
  return html`<div class="field">
    <label><span>${field.label}</span>${input}</label>
    ${problem ? html`<p class="hint problem" role="alert">${problem}</p>` : nothing}
    <p class="hint">${field.hint}</p>
  </div>`;
}

export const select = (
  label: string,
  hint: string,
  choices: Choices,
  value: FieldValue,
  onChange: (value: FieldValue) => void,
) => control({ label, hint, choices }, value, onChange);

/** `name` is what it is called aloud, if its text is not enough. */
export function button(
  text: unknown,
  press: (event: MouseEvent) => unknown,
  { look, name, disabled }: { look?: string; name?: string; disabled?: boolean } = {},
) {
  return html`<button
    class=${look ?? nothing}
    aria-label=${name ?? nothing}
    title=${name ?? nothing}
    ?disabled=${disabled}
    @click=${press}
  >
    ${text}
  </button>`;
}

/** A button that looks like a link. */
export const link: typeof button = (text, press, more) =>
  button(text, press, { ...more, look: `link ${more?.look ?? ""}` });

export const tick = (
  label: unknown,
  checked: boolean,
  onChange: (checked: boolean) => unknown,
  disabled = false,
) =>
  html`<label class="row tick"
    ><input
      type="checkbox"
      .checked=${live(checked)}
      ?disabled=${disabled}
      @change=${() => onChange(!checked)}
    />${label}</label
  >`;
