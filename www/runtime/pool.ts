// The workers that every lab on a page shares. They start when first needed.
import type { ModuleName } from "../assets/registry";
import type { EngineKind } from "./core-types";
import { CoreWorker } from "./core-worker";
import { threads } from "./threads";

/** The rest of a device's memory is for its system, its other tabs and this page. */
const MEMORY_SHARE = 0.25;
/** What a trainer is reckoned to take, however small its run. */
const LEAST_TRAINER_BYTES = 128 << 20;

/** How many runs of this size the device has memory for. One is always tried. */
export const runsInMemory = (bytes: number) =>
  Math.max(1, Math.floor((threads.memory() * MEMORY_SHARE) / Math.max(1, bytes)));

/** One core is left for the page and the viewer, unless there are only two. */
export const maxTrainers = () =>
  Math.min(8, Math.max(2, threads.cores() - 1), runsInMemory(LEAST_TRAINER_BYTES));

/** How many more one run may take. The page and the viewer keep a core, so with two there is none. */
export const spareTrainers = () => Math.min(maxTrainers(), threads.cores() - 1) - 1;

let trainers: CoreWorker[] = [];
let lastId = 0;

/** Names a run or a scene within its worker. */
export function newId(): number {
  return ++lastId;
}

function oneWorker(module: ModuleName): () => CoreWorker {
  let worker: CoreWorker | undefined;
  return () => (worker && !worker.stopped ? worker : (worker = new CoreWorker(module)));
}

/** Checks settings and answers drawing. It does nothing long, so drawing never waits. */
export const viewer = oneWorker("viewer");

/** The same for what the viewer lacks or is too slow for: dense networks and large boards. */
export const fastViewer = oneWorker("simd");

/** Plans studies, probes networks, and reads and writes files. It never trains. */
export const analyst = oneWorker("simd");

/** For a job that leaves much garbage, which then goes with its worker. */
export function withOwnWorker<T>(use: (worker: CoreWorker) => Promise<T>): Promise<T> {
  const worker = new CoreWorker("viewer");
  return use(worker).finally(() => worker.stop());
}

/** Gives `use` the least busy trainer for an engine; it must take its hold before it returns. */
export function withTrainer<T>(
  engine: EngineKind,
  use: (worker: CoreWorker) => Promise<T>,
): Promise<T> {
  const module = engine === "candle" ? "candle" : "simd";
  trainers = trainers.filter((worker) => !worker.stopped);
  const able = trainers
    .filter((worker) => worker.module === module)
    .sort((a, b) => a.load - b.load);
  let [worker] = able;
  if (!worker || (worker.load > 0 && able.length < maxTrainers())) {
    worker = new CoreWorker(module);
    trainers.push(worker);
  }
  return use(worker);
}
