// The studies that ship with wirelab, as the Compare page's figures take them.
import { loadAsset } from "../../assets/load";
import type { StudyResult } from "../../runtime/core-types";
import type { TagReference } from "./figures";
import { StudySeries } from "./series";

/** Those that gave the gallery its dense networks. */
export const GALLERY_STUDIES = ["dense-2", "dense-10"];

/** The studies' cells as those of one. Undefined if none has been run. */
export async function recordedStudy(names: string[]): Promise<StudyResult | undefined> {
  const { studies } = await loadAsset("report");
  const done = studies.filter(({ name, minutes }) => names.includes(name) && minutes !== null);
  const parts = await Promise.all(done.map(({ name }) => loadAsset(`run-${name}`)));
  return parts.reduce<StudyResult | undefined>((whole, part) => {
    if (!whole) return part;
    const before = whole.cells.length;
    const cells = part.cells.map((cell) => ({ ...cell, index: before + cell.index }));
    const trials = part.trials.map((trial) => ({ ...trial, cell: before + trial.cell }));
    return { ...whole, cells: [...whole.cells, ...cells], trials: [...whole.trials, ...trials] };
  }, undefined);
}

/** On the boards that the recorded connectedness studies share. */
export async function recordedTags(): Promise<TagReference | undefined> {
  const [{ tags: errors }, study] = await Promise.all([
    loadAsset("report"),
    recordedStudy(["tags"]),
  ]);
  const longest = study?.trials.at(-1);
  return longest && { ...longest, errors };
}

/** The two examples that take too long to record have studies of the same kind in their place. */
const SIMILAR: Partial<Record<string, string[]>> = {
  "study/paper": [2, 5, 10, 15, 25].map((depth) => `dense-${depth}`),
  "study/shallow-units": ["shann"],
};

export const recordedNames = (preset: string) =>
  SIMILAR[preset] ?? [preset.replace("study/", "example-")];

/** What an example shows until it is run. */
export async function recordedExample(preset: string) {
  const result = await recordedStudy(recordedNames(preset));
  if (!result) return undefined;
  const isSame = !SIMILAR[preset];
  // Named cells are controls, which the example lacks.
  const cells = result.cells.filter(({ values }) => isSame || !("name" in values));
  const of = isSame ? "this study" : "a similar study, whose seeds and budgets are in the table";
  return {
    study: new StudySeries({ ...result, cells }),
    status: `Showing a recorded run of ${of}.`,
  };
}
