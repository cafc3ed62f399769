// The form that sets a study up.
import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { CellResult, Description, NetKind } from "../../runtime/core-types";
import type { Edits } from "../../runtime/messages";
import { control } from "../../views/fields";
import { swatch } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import { type Settings, valueOf } from "../common/settings";
import { WIRINGS } from "../connectedness/controls";
import { SWEEP } from "./controls";
import { SWEEPABLE, fieldName, kindName, samplesName } from "./names";
import {
  type SweepForm,
  newRow,
  parseValues,
  readForm,
  suggestValues,
  writeForm,
} from "./sweep-form";

export const setupStyles = css`
  fieldset {
    display: grid;
    gap: 6px;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  fieldset:disabled {
    opacity: 1;
  }
  .sweep {
    display: grid;
    grid-template-columns: minmax(132px, max-content) minmax(0, 1fr) 112px;
    align-items: center;
    gap: 4px 8px;
  }
  @container (width < 480px) or (660px <= width < 980px) {
    .sweep {
      grid-template-columns: max-content minmax(0, 1fr) 72px;
      column-gap: 6px;
      font-size: 13px;
    }
    .sweep input[type="number"] {
      appearance: textfield;
    }
    .sweep ::-webkit-inner-spin-button {
      display: none;
    }
  }
  .sweep.awaited {
    height: 209px;
  }
  .sweep .rest {
    grid-column: 2 / -1;
  }
  .sweep label {
    min-height: 28px;
    white-space: nowrap;
  }
  .setup .options {
    flex-wrap: wrap;
    gap: 6px 16px;
  }
  .setup .options input {
    width: 64px;
  }
  .setup .status p {
    min-height: 2.8em;
  }
  textarea {
    height: 220px;
    font: 12px monospace;
  }
`;

function list(
  label: string,
  values: unknown[],
  onChange: (values: unknown[]) => void,
  wide = false,
) {
  const text = values.map(String).join(", ");
  // A refused list springs back, and an accepted one comes with the next render.
  const changed = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    onChange(parseValues(input.value));
    input.value = text;
  };
  return html`<input
    type="text"
    class=${wide ? "rest" : ""}
    aria-label=${label}
    .value=${text}
    @change=${changed}
  />`;
}

export function sweepFields(settings: Settings, cells: CellResult[]) {
  const { now } = settings;
  const { experiment } = now;
  const form = readForm(experiment, cells);
  const change = (edits: Edits) => void settings.change(() => edits, SWEEP);
  const write = (part: Partial<SweepForm>) => change(writeForm({ ...form, ...part }, now));

  const wiringRow = (kind: NetKind) => {
    const [row, name] = [form.rows[kind], kindName(kind)];
    const set = (changed?: typeof row) => write({ rows: { ...form.rows, [kind]: changed } });
    const budget = { label: `${name}: training boards`, hint: "", step: 1000 };
    return html`<label class="row">
        <input
          type="checkbox"
          .checked=${live(!!row)}
          ?disabled=${!!row && Object.keys(form.rows).length === 1}
          @change=${() => set(row ? undefined : newRow(kind, now))}
        />
        ${swatch(kind as Tone)}${name}
      </label>
      ${
        row
          ? [
              list(`${name}: depths`, row.depths, (depths) => set({ ...row, depths })),
              control(budget, Number(row.samples), (samples) => set({ ...row, samples })),
            ]
          : html`<span class="rest"></span>`
      }`;
  };

  const axisRow = (axis: SweepForm["axes"][0] | undefined, index: number) => {
    const [field = "", values = []] = axis ?? [];
    const free = Object.keys(SWEEPABLE[experiment.task.kind] ?? {}).filter(
      (name) => !form.axes.some(([taken]) => taken === name),
    );
    const names = [...(field ? [field] : []), ...free].map((name): [string, string] => [
      name,
      fieldName(name, experiment),
    ]);
    const choices: [string, string][] = [["", field ? "Remove" : "Also sweep…"], ...names];
    const set = (...axes: SweepForm["axes"]) =>
      write({ axes: form.axes.flatMap((axis, at) => (at === index ? axes : [axis])) });
    const choose = (chosen: unknown) => {
      const name = String(chosen);
      if (name) set([name, suggestValues(name, valueOf({ ...SWEEP, field: name }, now))]);
      else set();
    };
    return html`${control({ label: `Swept field ${index + 1}`, hint: "Each value is tried with each of the others'.", choices }, field, choose)}
    ${field ? list(`${fieldName(field, experiment)}: values`, values, (changed) => set([field, changed]), true) : html`<span class="rest"></span>`}`;
  };

  const budget = { label: samplesName(experiment), hint: "For each run.", step: 1000 };
  return html`<div class="sweep">
    ${
      experiment.task.kind === "edge"
        ? html`<span class="hint">Wiring</span><span class="hint">Layers or steps</span
            ><span class="hint">Boards</span>
            ${(Object.keys(WIRINGS).reverse() as NetKind[]).map(wiringRow)}`
        : html`<span>${budget.label}</span>
            ${control(budget, experiment.train.samples, (samples) => change({ "train.samples": samples }))}<span
            ></span>`
    }
    ${[...form.axes, undefined].map(axisRow)}
  </div>`;
}

/** The whole document, for what the form does not offer. */
export function advancedEditor(
  { experiment }: Description,
  apply: (text: string) => void,
  problem?: string,
) {
  const submit = (event: Event) => {
    event.preventDefault();
    apply((event.target as HTMLFormElement).querySelector("textarea")?.value ?? "");
  };
  return html`<form class="actions" @submit=${submit}>
    <h3>Advanced: the study as JSON</h3>
    <textarea
      aria-label="The study as JSON"
      spellcheck="false"
      .value=${JSON.stringify(experiment, null, 2)}
    ></textarea>
    <div class="row">
      <button>Apply</button><span class="hint">Any field can be swept or searched here.</span>
    </div>
    ${problem ? html`<p class="hint problem" role="alert">${problem}</p>` : nothing}
  </form>`;
}
