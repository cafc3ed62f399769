// Reading and writing the files that a lab opens and saves.
import type { Model } from "../api";
import type { CurvePoint, Description, Experiment } from "../core-types";
import type { BoardText, Network } from "../messages";
import { intoBlob, withBytes } from "./bytes";

function withSaved<T>(checkpoint: Blob, use: (saved: wasm_bindgen.SavedRun) => T): Promise<T> {
  return withBytes(checkpoint, (bytes) => {
    const saved = new wasm_bindgen.SavedRun(bytes);
    try {
      return use(saved);
    } finally {
      saved.free();
    }
  });
}

/** With the key that its run has in a study. */
export const describeCheckpoint = (checkpoint: Blob) =>
  withSaved(checkpoint, (saved) => ({
    description: saved.description() as Description,
    key: saved.key(),
    imported: saved.imported(),
    curve: saved.curve() as CurvePoint[],
    snapshot: { samples: saved.samples(), weights: saved.weights() },
  }));

export const readNetwork = (checkpoint: Blob): Promise<Network & { curve: CurvePoint[] }> =>
  withSaved(checkpoint, (saved) => ({
    experiment: (saved.description() as Description).experiment,
    weights: saved.weights(),
    curve: saved.curve() as CurvePoint[],
  }));

export const checkpointOf = ({ experiment, weights }: Network) =>
  intoBlob(wasm_bindgen.checkpointOf(experiment, weights) as Uint8Array<ArrayBuffer>);

export const pytorch = (experiment: Experiment) => wasm_bindgen.pytorch(experiment);

export const curvesCsv = (curve: CurvePoint[], title?: string) =>
  intoBlob(wasm_bindgen.curvesCsv(curve, title) as Uint8Array<ArrayBuffer>);

export const readBoard = (file: Blob, rule?: Experiment) =>
  withBytes(
    file,
    (bytes) => wasm_bindgen.readBoard(bytes, rule) as [board: BoardText, summary: string],
  );

export const namedWeights = (checkpoint: Blob) =>
  withBytes(
    checkpoint,
    (bytes) => wasm_bindgen.namedWeights(bytes) as Awaited<ReturnType<Model["weights"]>>,
  );

/** With `data`, `boards` is the shape of that array. */
export const askModel = (
  checkpoint: Blob,
  forActivity: boolean,
  boards: unknown,
  data?: Float64Array,
  steps?: number,
) =>
  withBytes(checkpoint, (bytes): unknown =>
    wasm_bindgen.askModel(bytes, forActivity, boards, data, steps),
  );

export const boardArray = (experiment: Experiment, board: BoardText) =>
  intoBlob(wasm_bindgen.boardArray(experiment, board) as Uint8Array<ArrayBuffer>);
