import { type Remote, wrap } from "comlink";
import type { WasmModule } from "../assets/deliver";
import { asError } from "./messages";
import type { WorkerApi } from "./worker/main";

/** Wasm memory never shrinks, so an unused worker is stopped to give it back. */
const IDLE_MS = 20_000;

const BLOCKED_WORKER =
  "This page does not let wirelab start a Web Worker. Its content security policy needs worker-src blob:.";

/** One worker running the core. It lives while anything holds it. */
export class CoreWorker {
  /** How many holds there are. */
  load = 0;
  stopped?: Error;
  private readonly worker: Worker;
  private readonly remote: Remote<WorkerApi>;
  private readonly ready: Promise<void>;
  private readonly onStop = new Set<(cause: Error) => void>();
  private started = false;
  private idleTimer?: number;

  constructor(readonly module: WasmModule) {
    const url = URL.createObjectURL(new Blob([module.source], { type: "text/javascript" }));
    try {
      this.worker = new Worker(url);
    } catch (cause) {
      throw new Error(BLOCKED_WORKER, { cause });
    }
    this.worker.onerror = ({ message }) => {
      this.stop(new Error(this.started ? `A worker crashed: ${message}` : BLOCKED_WORKER));
    };
    this.remote = wrap<WorkerApi>(this.worker);
    this.ready = this.remote.start(module.wasm).then(
      () => {
        this.started = true;
        URL.revokeObjectURL(url);
      },
      (thrown: unknown) => this.stop(unsupported(asError(thrown))),
    );
  }

  /** Keeps the worker alive until the returned function is called. */
  hold(onStop: (cause: Error) => void): () => void {
    clearTimeout(this.idleTimer);
    this.load++;
    this.onStop.add(onStop);
    return () => {
      if (this.onStop.delete(onStop) && --this.load === 0) {
        this.idleTimer = setTimeout(() => this.stop(), IDLE_MS);
      }
    };
  }

  /** Unlike a bare Comlink call, this rejects if the worker dies. */
  call<T>(request: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    if (this.stopped) return Promise.reject(this.stopped);
    return new Promise((resolve, reject) => {
      const release = this.hold(reject);
      const reply = this.ready.then(() => request(this.remote));
      void reply
        .then(resolve, (thrown: unknown) => reject(this.noteFailure(thrown)))
        .finally(release);
    });
  }

  /** After a trap the core's memory cannot be trusted, so the worker is retired. */
  noteFailure(thrown: unknown): Error {
    const error = asError(thrown);
    if (error.name === "RuntimeError" || error.message === "unreachable") {
      this.stop(new Error("The core stopped, most likely because it ran out of memory."));
    }
    return this.stopped ?? error;
  }

  stop(cause = new Error("The worker is no longer needed.")): void {
    this.stopped ??= cause;
    this.worker.terminate();
    for (const listener of [...this.onStop]) listener(this.stopped);
    this.onStop.clear();
  }
}

function unsupported(cause: Error): Error {
  const advice =
    typeof WebAssembly === "undefined"
      ? "WebAssembly is switched off in this browser, as it is in Lockdown Mode."
      : /content security|CSP|unsafe-eval/i.test(cause.message)
        ? "This page blocks WebAssembly. Its content security policy needs script-src 'wasm-unsafe-eval'."
        : "wirelab needs WebAssembly SIMD: Chrome 111, Firefox 113, Safari 16.4 or later.";
  return new Error(`${advice} (${cause.message})`, { cause });
}
