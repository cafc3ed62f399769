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
import type { Board, Edits } from "../messages";
import * as runs from "./runs";
import * as scenes from "./scenes";

const api = {
  async start(base64: string): Promise<void> {
    const gzipped = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
    await wasm_bindgen({ module_or_path: await new Response(stream).arrayBuffer() });
  },

  describe: (source: unknown, edits: Edits = {}) =>
    wasm_bindgen.describe(source, Object.entries(edits)) as Description,

  describeCheckpoint: (bytes: Uint8Array) => wasm_bindgen.describeCheckpoint(bytes) as Description,

  resolveSandbox: (source: unknown) => wasm_bindgen.resolveSandbox(source) as Sandbox,

  sandboxPresets: () => wasm_bindgen.sandboxPresets() as SandboxPreset[],

  exampleBoard: (experiment: Experiment, side: number, seed: number): Board => ({
    side,
    cells: wasm_bindgen.exampleBoard(experiment, side, seed) as Uint8Array,
  }),

  exampleChase: (experiment: Experiment, seed: number) =>
    wasm_bindgen.exampleBoard(experiment, experiment.task.size, seed) as ChaseText,

  patternBoard: (pattern: Pattern, side: number): Board => ({
    side,
    cells: wasm_bindgen.patternBoard(pattern, side),
  }),

  ...runs,
  ...scenes,
};

export type WorkerApi = typeof api;

expose(api);
