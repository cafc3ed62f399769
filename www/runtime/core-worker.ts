import { type Remote, wrap } from "comlink";
import { loadAsset } from "../assets/load";
import { whilePending } from "../assets/pending";
import type { ModuleName } from "../assets/registry";
import { UntrustedUrl } from "../assets/trusted";
import { asError } from "./messages";
import { type Thread, threads } from "./threads";
import type { WorkerApi } from "./worker/main";

/** Wasm memory never shrinks, so an unused worker is stopped to give it back. */
const IDLE_MS = 20_000;

const BLOCKED_WORKER =
  "This page does not let wirelab start a Web Worker. Its content security policy needs worker-src blob:.";

/** A worker that had started has died, so another may do better. */
export class WorkerCrash extends Error {}

/** How often one piece of work starts again on a new worker. */
export const MOST_CRASHES = 3;

/** One worker running the core. It lives while anything holds it. */
export class CoreWorker {
  /** How many holds there are. */
  load = 0;
  stopped?: Error;
  private thread?: Thread;
  private readonly ready: Promise<Remote<WorkerApi>>;
  private readonly onStop = new Set<(cause: Error) => void>();
  private idleTimer?: number;

  constructor(readonly module: ModuleName) {
    this.ready = this.start();
    this.ready.catch((thrown: unknown) => this.stop(asError(thrown)));
  }

  private async start(): Promise<Remote<WorkerApi>> {
    const { source, wasm, isLzma } = await loadAsset(this.module);
    if (this.stopped) throw this.stopped;
    let started = false;
    try {
      this.thread = threads.start(source, (message) => {
        this.stop(
          started ? new WorkerCrash(`A worker crashed: ${message}`) : new Error(BLOCKED_WORKER),
        );
      });
    } catch (cause) {
      throw cause instanceof UntrustedUrl ? cause : new Error(BLOCKED_WORKER, { cause });
    }
    const remote = wrap<WorkerApi>(this.thread.endpoint);
    await remote.start(wasm, isLzma).catch((thrown: unknown) => {
      throw unsupported(asError(thrown));
    });
    started = true;
    return remote;
  }

  /** Keeps the worker alive until the returned function is called. */
  hold(onStop: (cause: Error) => void): () => void {
    clearTimeout(this.idleTimer);
    this.load++;
    this.onStop.add(onStop);
    this.thread?.setNeeded?.(true);
    return () => {
      if (this.onStop.delete(onStop) && --this.load === 0) {
        this.thread?.setNeeded?.(false);
        this.idleTimer = setTimeout(() => this.stop(), IDLE_MS);
        // Under Node, a timer would keep the process alive too.
        (this.idleTimer as { unref?(): void }).unref?.();
      }
    };
  }

  /** Unlike a bare Comlink call, this rejects if the worker dies. */
  call<T>(request: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    if (this.stopped) return Promise.reject(this.stopped);
    const answer = new Promise<T>((resolve, reject) => {
      const release = this.hold(reject);
      const reply = this.ready.then(request);
      void reply
        .then(resolve, (thrown: unknown) => reject(this.noteFailure(thrown)))
        .finally(release);
    });
    return whilePending(answer);
  }

  /** After a trap the core's memory cannot be trusted, so the worker is retired. */
  noteFailure(thrown: unknown): Error {
    const error = asError(thrown);
    if (error.name === "RuntimeError" || error.message === "unreachable") {
      this.stop(new WorkerCrash("The core stopped, most likely because it ran out of memory."));
    }
    return this.stopped ?? error;
  }

  stop(cause = new Error("The worker is no longer needed.")): void {
    this.stopped ??= cause;
    this.thread?.stop();
    for (const listener of [...this.onStop]) listener(this.stopped);
    this.onStop.clear();
  }
}

function unsupported(cause: Error): Error {
  const advice =
    /WebAssembly/.test(cause.message) && cause.name === "ReferenceError"
      ? "WebAssembly is switched off in this browser, as it is in Lockdown Mode."
      : /content security|CSP|unsafe-eval/i.test(cause.message)
        ? "This page blocks WebAssembly. Its content security policy needs script-src 'wasm-unsafe-eval'."
        : "This browser has no WebAssembly SIMD. wirelab needs Chrome 111, Firefox 115, Safari 16.4 or later.";
  return new Error(`${advice} (${cause.message})`, { cause });
}
