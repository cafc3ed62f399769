// Finding the GPU, and checking it.
import type { Agreement, EngineKind, Speed } from "../core-types";
import type { Adapter, Edits } from "../messages";

// wgpu asks for every limit that it knows, and a browser refuses a name that is newer than itself.
if ("GPUAdapter" in self) {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its `this`
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = function (this: GPUAdapter, wanted) {
    const limits = Object.entries(wanted?.requiredLimits ?? {});
    const requiredLimits = Object.fromEntries(limits.filter(([name]) => name in this.limits));
    return request.call(this, { ...wanted, requiredLimits });
  };
}

export async function connectGpu() {
  // Without it, wgpu panics.
  if (!("gpu" in navigator))
    throw new Error("this browser has no WebGPU, or hides it from this page");
  if (!("info" in GPUAdapter.prototype)) throw new Error("this browser's WebGPU is too old");
  return wasm_bindgen.connectGpu() as Promise<Adapter>;
}

export const conformanceCases = () => wasm_bindgen.conformanceCases();

export const compareEngines = (index: number) =>
  wasm_bindgen.compareEngines(index) as Promise<Agreement>;

export const timeEngines = (preset: string, edits: Edits) =>
  wasm_bindgen.timeEngines(preset, Object.entries(edits)) as Promise<Speed>;

/** Before a run that may use the GPU. If there is none, the run itself says so. */
export async function prepareGpu(engine: EngineKind): Promise<void> {
  if (engine === "webgpu" || engine === "auto") await connectGpu().catch(() => undefined);
}
