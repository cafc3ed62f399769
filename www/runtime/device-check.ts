import type { Agreement, Speed } from "./core-types";
import { CoreWorker } from "./core-worker";
import { type Adapter, asError } from "./messages";

interface Workload {
  name: string;
  preset: string;
  depth: number;
  batch: number;
}

const workload = (name: string, layers: string, depth: number, batch: number): Workload => ({
  name: `${name}, ${depth} ${layers}, batch ${batch}`,
  preset: `edge/${name}`,
  depth,
  batch,
});

const LIGHT = [workload("neighbours", "steps", 30, 32), workload("square", "steps", 30, 32)];
/** One step of these takes a software adapter minutes. */
const HEAVY = [
  workload("input-augmented", "layers", 10, 128),
  workload("input-augmented", "layers", 30, 256),
];

/** Compares this device's GPU with `simd`, and then times both, in a worker of its own. */
export class DeviceCheck {
  state: "running" | "finished" | "cancelled" | "failed" = "running";
  adapter?: Adapter;
  cases = 0;
  agreements: Agreement[] = [];
  workloads: Workload[] = [];
  /** In the order of the workloads. */
  speeds: Speed[] = [];
  error?: Error;
  private worker?: CoreWorker;

  constructor(private readonly onChange: () => void) {
    this.run().then(
      () => this.end("finished"),
      (thrown: unknown) => this.end("failed", asError(thrown)),
    );
  }

  cancel(): void {
    this.end("cancelled");
  }

  private async run(): Promise<void> {
    const worker = (this.worker = new CoreWorker("simd"));
    this.adapter = await worker.call((api) => api.connectGpu());
    this.cases = await worker.call((api) => api.conformanceCases());
    this.workloads = this.adapter.software ? LIGHT : [...LIGHT, ...HEAVY];
    for (let index = 0; index < this.cases; index++) {
      this.onChange();
      this.agreements.push(await worker.call((api) => api.compareEngines(index)));
    }
    for (const { preset, depth, batch } of this.workloads) {
      this.onChange();
      const edits = { recipe: "paper", "net.depth": depth, "train.batch": batch };
      this.speeds.push(await worker.call((api) => api.timeEngines(preset, edits)));
    }
  }

  private end(state: DeviceCheck["state"], error?: Error): void {
    if (this.state !== "running") return;
    [this.state, this.error] = [state, error];
    this.worker?.stop();
    this.onChange();
  }
}
