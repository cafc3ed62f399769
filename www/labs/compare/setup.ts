// The form that sets a study up.
import { css, html } from "lit";
import type { Description } from "../../runtime/core-types";
import { type Choices, choicesOf, control, tick } from "../../views/fields";
import { swatch } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import type { View } from "../../work/state";
import type { PanelLab } from "../common/panel-lab";
import { valueOf } from "../common/settings";
import { WIRINGS } from "../connectedness/controls";
import { SWEEP } from "./controls";
import { fieldName, kindName, samplesName, sweepable } from "../common/names";
import * as form from "./sweep-form";
import type { Grid } from "./sweep-form";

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
  @container (width < 360px) {
    .sweep {
      grid-template-columns: 124px minmax(0, 1fr) 72px;
    }
    .sweep svg {
      flex: none;
    }
  }
  .sweep .rest {
    grid-column: 2 / -1;
  }
  .sweep label {
    min-height: 28px;
    max-width: 200px;
    overflow-wrap: anywhere;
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
`;

function list(label: string, values: unknown[], onChange: (values: unknown[]) => void, look = "") {
  const text = values.map(String).join(", ");
  // A refused list springs back, and an accepted one comes with the next render.
  const changed = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    onChange(form.parseValues(input.value));
    input.value = text;
  };
  return html`<input
    type="text"
    class=${look}
    aria-label=${label}
    .value=${text}
    @change=${changed}
  />`;
}

export function sweepFields({ settings, history }: PanelLab) {
  const { experiment } = settings.now;
  const grids = form.gridsOf(experiment);
  // A study with a title is somebody's design, and keeps its recipe.
  const fair = history.now.title ? (grids: Grid[]) => grids : form.withComparableRecipe;
  // The edit is made once the changes before it have been, so that none is lost.
  const change = (edit: (grids: Grid[], now: Description) => Grid[], view?: View) =>
    void settings.change(
      (now) => ({ "study.sweep": fair(edit(form.gridsOf(now.experiment), now), now) }),
      SWEEP,
      view && { view },
    );

  const wiringRow = (name: string) => {
    const isOwn = (grid: Grid) => form.rowOf(grid) === name;
    const own = grids.filter(isOwn);
    const left = Object.values(history.object(`row.${name}`) ?? {}).map(
      (grid) => Object(grid) as Grid,
    );
    const kind = WIRINGS.find((kind) => name.endsWith(kindName(kind)));
    const inRow = (edit: (own: Grid[]) => Grid[]) =>
      change((all) =>
        all.flatMap((grid, at) =>
          !isOwn(grid) ? [grid] : at === all.findIndex(isOwn) ? edit(all.filter(isOwn)) : [],
        ),
      );
    // An unticked row is kept as it was, for when it is ticked again.
    const remove = async () => {
      const kept = form.gridsOf((await settings.settled()).experiment).filter(isOwn);
      change((all) => all.filter((grid) => !isOwn(grid)), {
        [`row.${name}`]: JSON.stringify(kept),
      });
    };
    const add = () =>
      change(
        (all, now) => [...all, ...(left.length > 0 || !kind ? left : [form.newRow(kind, now)])],
        { [`row.${name}`]: undefined },
      );
    const setDepths = (depths: unknown[]) =>
      inRow((own) => form.withValues(own, "net.depth", depths));
    const setSamples = (samples: unknown) =>
      inRow((own) =>
        own.map((grid) => ({ ...grid, with: { ...grid.with, "train.samples": samples } })),
      );
    const fields = (first: Grid) => [
      list(`${name}: depths`, form.valuesOf(own, "net.depth"), setDepths),
      control(
        { label: `${name}: training boards`, hint: "", step: 1000 },
        form.samplesOf(first, experiment),
        setSamples,
      ),
    ];
    const [label, isOnly] = [[swatch((kind ?? "ink") as Tone), name], own.length === grids.length];
    return html`${tick(label, own.length > 0, own.length > 0 ? remove : add, isOnly)}
    ${own[0] ? fields(own[0]) : html`<span class="rest"></span>`}`;
  };

  const axes = form.axesOf(experiment);
  const axisRow = (field: string, index: number) => {
    const free = Object.keys(sweepable(experiment)).filter((name) => !axes.includes(name));
    const names = choicesOf(field ? [field, ...free] : free, (name) => fieldName(name, experiment));
    const choices: Choices = [["", field ? "Remove" : "Also sweep…"], ...names];
    const choose = (chosen: unknown) =>
      change((all, now) => {
        const name = String(chosen);
        const added = name && {
          [name]: form.suggestValues(name, valueOf({ field: name }, now)),
        };
        return form.withoutField(all, field).map((grid) => ({ ...grid, ...added }));
      });
    const setValues = (values: unknown[]) => change((all) => form.withValues(all, field, values));
    return html`${control({ label: `Swept field ${index + 1}`, hint: "Each value is tried with each of the others'.", choices }, field, choose)}
    ${field ? list(`${fieldName(field, experiment)}: values`, form.valuesOf(grids, field), setValues, "rest") : html`<span class="rest"></span>`}`;
  };

  const unticked = Object.entries(history.now.view).flatMap(
    ([key, kept]) => (kept && /^row\.(.*)/.exec(key)?.[1]) || [],
  );
  const rows = new Set([
    ...WIRINGS.toReversed().map(kindName),
    ...[...grids.map(form.rowOf), ...unticked].sort(),
  ]);
  const budget = { label: samplesName(experiment), hint: "For each run.", step: 1000 };
  const setBudget = (samples: unknown) =>
    void settings.change(() => ({ "train.samples": samples }), SWEEP);
  return html`<div class="sweep">
    ${
      form.hasRows(experiment)
        ? html`<span class="hint">Wiring</span><span class="hint">Layers or steps</span
            ><span class="hint">Boards</span> ${[...rows].map(wiringRow)}`
        : html`<span>${budget.label}</span
            >${control(budget, experiment.train.samples, setBudget)}<span></span>`
    }
    ${[...axes, ""].map(axisRow)}
  </div>`;
}
