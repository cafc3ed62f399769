// The benchmark's one thread in the browser. It keeps named pieces of work, and times them on request.
import * as jax from "./peers/jax.js";
import { formulations } from "./peers/model.js";
import { plainProblem } from "./peers/problem.js";
import * as tfjs from "./peers/tfjs.js";

let core, candle, mnist;
/** Each gives a number when it is called: a loss, or a count of what it did. */
const work = new Map();

const fetched = async (name) => (await fetch(`${self.origin}/bench/${name}`)).arrayBuffer();

async function module(name) {
  const glue = new TextDecoder().decode(await fetched(`${name}.js`));
  const loaded = new Function(`${glue}; return wasm_bindgen;`)();
  const { memory } = await loaded({ module_or_path: await fetched(`${name}.wasm`) });
  return { ...loaded, memory };
}

function stepBench(preset, set) {
  const images = preset.startsWith("shann/") ? mnist.share() : undefined;
  return new core.StepBench(preset, Object.entries(set), images);
}

const api = {
  async start() {
    [core, candle] = [await module("core"), await module("candle")];
    await Promise.all([jax.start(), tfjs.start(await fetched("tfjs.wasm"))]);
    const { data } = core.describe("shann/shann", []).experiment.task;
    mnist = new core.Dataset(data, new Uint8Array(await fetched("mnist")));
  },

  /** Keeps `simd`'s bare step. */
  addStep(name, preset, set) {
    const bench = stepBench(preset, set);
    work.set(name, () => bench.step());
  },

  /** Keeps the bare step of a trained network, and gives its error. */
  addTrainedStep(name, preset, set) {
    const run = new core.Run(core.describe(preset, Object.entries(set)).experiment);
    while (!run.advance(1000).done);
    const bench = core.StepBench.resume(run.checkpoint());
    work.set(name, () => bench.step());
    return run.result().metrics.error;
  },

  addProducts(units, lanes) {
    const bench = new core.ProductBench(units, lanes);
    work.set("f32", () => bench.multiply(false)).set("int16", () => bench.multiply(true));
    work.set("peak", () => core.ProductBench.peak());
  },

  /** Keeps each formulation of each peer. Gives the problem, and their names by peer. */
  addPeers(preset, set) {
    const problem = plainProblem(stepBench(preset, set).problem());
    const peers = {};
    const add = (peer, name, step) => {
      (peers[peer] ??= []).push(name);
      work.set(`${peer}: ${name}`, step);
    };
    for (const link of new Set(formulations(problem).map(({ link }) => link))) {
      const trainer = candle.Trainer.of(JSON.stringify(problem), link === "shifts");
      add("candle", link, () => trainer.step());
    }
    for (const formulation of formulations(problem)) {
      add("TensorFlow.js", formulation.name, tfjs.trainer(problem, formulation));
      add("jax-js", formulation.name, jax.trainer(problem, formulation));
    }
    return { problem, peers };
  },

  losses: (name, steps) => Array.from({ length: steps }, work.get(name)),

  /** Calls a second. */
  time(name, milliseconds) {
    const [call, start] = [work.get(name), performance.now()];
    let calls = 0;
    for (; performance.now() - start < milliseconds; calls++) call();
    return (1000 * calls) / (performance.now() - start);
  },

  /** The bytes that a whole run takes in a module of its own. */
  async memory(preset, set) {
    const { memory, ...fresh } = await module("core");
    const before = memory.buffer.byteLength;
    const run = new fresh.Run(fresh.describe(preset, Object.entries(set)).experiment);
    while (!run.advance(1000).done);
    return memory.buffer.byteLength - before;
  },
};

onmessage = async ({ data: [name, ...given] }) => {
  try {
    postMessage({ value: await api[name](...given) });
  } catch (error) {
    postMessage({ error: `${name} ${JSON.stringify(given)}: ${error.stack ?? error}` });
  }
};
