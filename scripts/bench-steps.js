// Times the bare training step of each engine, in one worker, interleaved.
import { readFile } from "node:fs/promises";

export const WORKLOADS = [
  { name: "neighbours, 30 steps, batch 32", preset: "edge/neighbours", depth: 30, batch: 32 },
  { name: "square, 30 steps, batch 32", preset: "edge/square", depth: 30, batch: 32 },
  {
    name: "input-augmented, 10 layers, batch 128",
    preset: "edge/input-augmented",
    depth: 10,
    batch: 128,
  },
];

const MODULES = { simd: "core", candle: "candle" };

/** Runs in the worker. Gives each engine's samples a second in each round. */
async function measure({ modules, workload }) {
  const [rounds, roundMs] = [7, 400];
  const sides = [];
  for (const { engine, glue, wasm } of modules) {
    const core = new Function(`${glue}; return wasm_bindgen;`)();
    await core({ module_or_path: Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0)) });
    const bench = new core.StepBench(workload.preset, [
      ["recipe", "paper"],
      ["engine", engine],
      ["net.depth", workload.depth],
      ["train.batch", workload.batch],
    ]);
    sides.push({ engine, bench, losses: [bench.step(), bench.step(), bench.step()], rates: [] });
  }
  for (const { engine, losses } of sides) {
    if (!losses.every((loss, step) => Math.abs(loss / sides[0].losses[step] - 1) < 1e-4)) {
      throw new Error(`${engine} computes ${losses}, and simd ${sides[0].losses}`);
    }
  }
  // Round 0 lets the optimising compiler finish, and is dropped.
  for (let round = 0; round <= rounds; round++) {
    for (const { bench, rates } of sides) {
      const start = performance.now();
      let steps = 0;
      for (; performance.now() - start < roundMs; steps++) bench.step();
      if (round > 0) rates.push((1000 * steps * workload.batch) / (performance.now() - start));
    }
  }
  return Object.fromEntries(sides.map(({ engine, rates }) => [engine, rates]));
}

export async function timeSteps(page, workload) {
  const modules = await Promise.all(
    Object.entries(MODULES).map(async ([engine, name]) => ({
      engine,
      glue: await readFile(`.build/${name}/wirelab.js`, "utf8"),
      wasm: await readFile(`.build/${name}/module.wasm`, "base64"),
    })),
  );
  const source = `onmessage = ({ data }) => (${measure})(data).then(postMessage, reportError);`;
  return page.evaluate(
    ([source, job]) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source])));
      worker.postMessage(job);
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }).finally(() => worker.terminate());
    },
    [source, { modules, workload }],
  );
}
