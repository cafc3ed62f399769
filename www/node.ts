// The entry of the ES module under Node: `run`, on worker threads.
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/esm/node-adapter";
import { threads } from "./runtime/threads";

export { run } from "./runtime/run";

/** Gives a thread what it uses of a Web Worker's globals. */
const PRELUDE = `{
  const port = process.getBuiltinModule("node:worker_threads").parentPort;
  globalThis.self = globalThis;
  for (const name of ["addEventListener", "removeEventListener", "postMessage"])
    self[name] = port[name].bind(port);
}`;

threads.cores = availableParallelism;
threads.memory = totalmem;
threads.start = (source, onError) => {
  const worker = new Worker(`${PRELUDE}\n${source}`, { eval: true, execArgv: [] });
  worker.on("error", (error: unknown) => onError(String(error)));
  return {
    endpoint: nodeEndpoint(worker),
    setNeeded: (needed) => (needed ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
};
