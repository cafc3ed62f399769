// Starts the places where steps are timed: a worker in the browser, and native programs.
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { gunzipSync } from "node:zlib";
import { build } from "vite";

const FILES = {
  "core.js": ".build/simd/wirelab.js",
  "core.wasm": ".build/simd/module.wasm",
  "candle.js": ".build/candle_peer/candle_peer.js",
  "candle.wasm": ".build/candle_peer/candle_peer_bg.wasm",
  "tfjs.wasm":
    "scripts/bench/peers/node_modules/@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm",
  mnist: ".build/mnist.gz",
};

/** Gives `ask(name, …arguments)`, which calls into `worker.js`. */
export async function openWorker(page) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"production"' },
    build: {
      write: false,
      lib: { entry: "scripts/bench/worker.js", formats: ["iife"], name: "_" },
    },
  });
  await page.context().route("**/bench/*", async (route) => {
    const path = FILES[route.request().url().split("/").at(-1)];
    const body = await readFile(path);
    await route.fulfill({ body: path.endsWith(".gz") ? gunzipSync(body) : body });
  });
  await page.evaluate((source) => {
    document.body.replaceChildren();
    window.bench = new Worker(URL.createObjectURL(new Blob([source])));
  }, output[0].code);
  const relay = (request) =>
    new Promise((resolve) => {
      window.bench.onmessage = ({ data }) => resolve(JSON.stringify(data));
      window.bench.onerror = ({ message }) => resolve(JSON.stringify({ error: message }));
      window.bench.postMessage(request);
    });
  const ask = async (...request) => {
    const { value, error } = JSON.parse(await page.evaluate(relay, request));
    if (error) throw new Error(error);
    return value;
  };
  await ask("start");
  return ask;
}

/** Gives an `ask` as above, with a `close`. */
export function openProgram(command, ...given) {
  const program = spawn(command, given, {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, OMP_NUM_THREADS: "1", TORCHINDUCTOR_COMPILE_THREADS: "1" },
  });
  const lines = createInterface(program.stdout)[Symbol.asyncIterator]();
  const ask = async (...request) => {
    program.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await lines.next();
    if (done) throw new Error(`${command} stopped; its message is above.`);
    return JSON.parse(value);
  };
  return Object.assign(ask, { close: () => program.kill() });
}

export const openNative = () => openProgram("target/release/examples/native");

export const openPython = (script) =>
  openProgram(".tools/torch/bin/python", "-B", `scripts/bench/peers/${script}`);

/**
 * Times each side in turn, again and again. A side is a function from milliseconds to its rate.
 * The first round lets the compilers finish, and is dropped.
 */
export async function interleaved(sides, rounds = 21, milliseconds = 120) {
  const rates = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, time] of Object.entries(sides)) {
      const rate = await time(milliseconds);
      if (round > 0) rates[name].push(rate);
    }
  }
  return rates;
}
