// A worker's entry. The bundler puts wasm-bindgen's glue, which defines `wasm_bindgen`, before it.
import { expose } from "comlink";
import type {
  ChaseText,
  Description,
  Experiment,
  Pattern,
  Sandbox,
  SandboxPreset,
} from "../core-types";
import type { Board, BoardText, Edits } from "../messages";
import * as files from "./files";
import * as gpu from "./gpu";
import * as images from "./images";
import { inflate } from "./inflate";
import * as runs from "./runs";
import * as scenes from "./scenes";
import * as studies from "./studies";

const api = {
  async start(base64: string): Promise<void> {
    await wasm_bindgen({ module_or_path: await (await inflate([base64])).arrayBuffer() });
  },

  describe: (source: unknown, edits: Edits = {}) =>
    wasm_bindgen.describe(source, Object.entries(edits)) as Description,

  typicalSeconds: (experiment: Experiment) => wasm_bindgen.typicalSeconds(experiment),

  checkBoard: (board: unknown) => wasm_bindgen.checkBoard(board) as BoardText,

  resolveSandbox: (source: unknown) => wasm_bindgen.resolveSandbox(source) as Sandbox,

  sandboxPresets: () => wasm_bindgen.sandboxPresets() as SandboxPreset[],

  exampleBoard: (experiment: Experiment | string, side: number, seed: number): Board => ({
    side,
    cells: wasm_bindgen.exampleBoard(experiment, side, seed) as Uint8Array,
  }),

  exampleChase: (experiment: Experiment, side: number, seed: number) =>
    wasm_bindgen.exampleBoard(experiment, side, seed) as ChaseText,

  patternBoard: (pattern: Pattern, side: number): Board => ({
    side,
    cells: wasm_bindgen.patternBoard(pattern, side),
  }),

  inflate,
  ...files,
  ...gpu,
  ...images,
  ...runs,
  ...scenes,
  ...studies,
};

export type WorkerApi = typeof api;

expose(api);
