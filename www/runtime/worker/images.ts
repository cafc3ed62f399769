// Data sets, and the work on images that is not a run.
import { transfer } from "comlink";
import type { DataInfo, Example, Experiment, ImportanceMaps } from "../core-types";
import type { Network, PackedImages } from "../messages";
import { intoBlob, withBytes } from "./bytes";

/** The last data set used, which this worker's runs share. */
let kept: { key: string; images: wasm_bindgen.Dataset } | undefined;
const importances = new Map<number, wasm_bindgen.Importance>();

/** Gives a handle for the caller to pass on or free. */
export async function dataset({ info, packed }: PackedImages): Promise<wasm_bindgen.Dataset> {
  const key = JSON.stringify(info);
  if (kept?.key === key) return kept.images.share();
  return withBytes(packed, (bytes) => {
    // Another run may have loaded it during that wait.
    if (kept?.key !== key) {
      kept?.images.free();
      kept = undefined;
      kept = { key, images: new wasm_bindgen.Dataset(info, bytes) };
    }
    return kept.images.share();
  });
}

/** This also checks the data's hash. */
export async function testSet(data: PackedImages) {
  const images = await dataset(data);
  const test = { images: images.testImages(), labels: images.testLabels() };
  images.free();
  return transfer(test, [test.images.buffer]);
}

/** A few of the user's own boards for training, and then one for testing. */
export async function ownExamples(experiment: Experiment, data: PackedImages, count: number) {
  const boards = await dataset(data);
  try {
    return boards.examples(experiment, count) as Example[];
  } finally {
    boards.free();
  }
}

export const drawnFiles = (examples: Example[], isTurned: boolean) =>
  wasm_bindgen.drawnFiles(examples, isTurned);

/** The names travel apart, since Node 20 and 22 clone a file without its name. */
export async function packFiles(source: Experiment | string, names: string[], files: Blob[]) {
  const contents = await Promise.all(
    files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
  );
  const [experiment, info, packed, summary] = wasm_bindgen.packData(source, names, contents) as [
    Experiment,
    DataInfo,
    Uint8Array<ArrayBuffer>,
    string,
  ];
  return { experiment, data: { info, packed: intoBlob(packed) }, summary };
}

export const drawnImage = (drawing: Uint8Array, data: DataInfo, examples: Uint8Array) =>
  wasm_bindgen.drawnImage(drawing, data, examples);

/** Only candle's module has this, and the functions below. */
export function openImportance(id: number, { experiment, weights }: Network): void {
  importances.set(id, new wasm_bindgen.Importance(experiment, weights));
}

export function addImportance(id: number, images: Uint8Array): ImportanceMaps | undefined {
  return importances.get(id)?.add(images) as ImportanceMaps | undefined;
}

export function closeImportance(id: number): void {
  importances.get(id)?.free();
  importances.delete(id);
}
