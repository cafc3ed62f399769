// What every worker can do, the viewer included.
import { decompress } from "lzma1";
import { fromBase64, inflate } from "../base64";
import type { Description, Experiment, Pattern, Sandbox, SandboxPreset } from "../core-types";
import type { BoardText, Edits } from "../messages";
import * as scenes from "./scenes";

export const viewing = {
  async start(base64: string, isLzma: boolean): Promise<void> {
    const unzipped = async () => (await inflate([base64])).arrayBuffer();
    const wasm = isLzma ? decompress(fromBase64(base64)) : await unzipped();
    await wasm_bindgen({ module_or_path: wasm });
  },

  describe: (source: unknown, edits: Edits = {}) =>
    wasm_bindgen.describe(source, Object.entries(edits)) as Description,

  typicalSeconds: (experiment: Experiment) => wasm_bindgen.typicalSeconds(experiment),

  checkBoard: (experiment: Experiment, board: unknown) =>
    wasm_bindgen.checkBoard(experiment, board) as BoardText,

  resolveSandbox: (source: unknown) => wasm_bindgen.resolveSandbox(source) as Sandbox,

  sandboxPresets: () => wasm_bindgen.sandboxPresets() as SandboxPreset[],

  exampleBoard: (experiment: Experiment | string, side: number, seed: number) =>
    wasm_bindgen.exampleBoard(experiment, side, seed) as BoardText,

  patternBoard: (pattern: Pattern, side: number) =>
    wasm_bindgen.patternBoard(pattern, side) as BoardText,

  inflate,
  ...scenes,
};
