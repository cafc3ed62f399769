import type { Lab } from "../labs";

/** In `show`, where naming no control would mean all of them. */
export const NO_CONTROLS = "no-controls";

/** Parts `show` into panels and controls. Naming none of a kind means all of that kind. */
export function readShow(show: string | string[] | null, { element }: Lab) {
  const lab = { panels: Object.keys(element.panels), controls: [...element.controlNames, "undo"] };
  // A framework may hand over a list.
  const names: string[] =
    String(show ?? "")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  const panels = names.filter((name) => lab.panels.includes(name));
  const controls = names.filter((name) => lab.controls.includes(name) || name === NO_CONTROLS);
  const unknown = names.find((name) => !panels.includes(name) && !controls.includes(name));
  return {
    show: panels.length > 0 ? panels : undefined,
    controls: controls.length > 0 ? controls : undefined,
    problem:
      unknown &&
      `show: there is no panel "${unknown}"; there are ${lab.panels.join(", ")}, and the controls ${lab.controls.join(", ")}`,
  };
}
