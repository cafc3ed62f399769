// The questions about a network that are answered in one call.
import type { Experiment, Explanation, TableRow } from "../core-types";
import type { Network, PackedImages, Scenes } from "../messages";
import { dataset } from "./images";

export const explain = async ({ experiment, weights }: Network, data?: PackedImages) =>
  wasm_bindgen.explain(experiment, weights, data && (await dataset(data))) as Explanation;

export const tableInWords = (experiment: Experiment, table: TableRow[]) =>
  wasm_bindgen.tableInWords(experiment, table);

export const tableDifferences = (ours: Explanation, theirs: Explanation) =>
  wasm_bindgen.tableDifferences([ours, theirs]);

export const spelledOut = (source: Experiment | string) =>
  wasm_bindgen.spelledOut(source) as Experiment;

export function activityFile(
  { experiment, weights }: Network,
  board: Scenes["activity"]["board"],
  form: "npy" | "csv",
): Blob {
  const scene = new wasm_bindgen.ActivityScene(experiment, weights, board);
  try {
    return new Blob([scene[form]() as Uint8Array<ArrayBuffer>]);
  } finally {
    scene.free();
  }
}
