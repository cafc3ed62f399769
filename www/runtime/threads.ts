// How a worker starts: in a browser, unless the entry for Node says otherwise.
import type { Endpoint } from "comlink";
import { withTrustedUrl } from "../assets/trusted";

export interface Thread {
  endpoint: Endpoint;
  /** Says whether anything waits for it, since an idle one must not keep a process alive. */
  setNeeded?(needed: boolean): void;
  stop(): void;
}

interface Threads {
  cores(): number;
  /** The device's, in bytes. Infinite where that is not told. */
  memory(): number;
  start(source: string, onError: (message: string) => void): Thread;
}

/**
 * No event tells of a worker that ends without an error. So it holds a lock, which the browser
 * frees at its end. Insecure and sandboxed pages have no locks, and do without.
 */
const HOLD_LOCK = `navigator.locks
  ?.request(location.href, () => new Promise(() => postMessage("locked")))
  .catch(() => {});`;

export const threads: Threads = {
  cores: () => navigator.hardwareConcurrency || 2,
  memory: () => ((navigator as { deviceMemory?: number }).deviceMemory ?? Infinity) * 2 ** 30,
  start(source, onError) {
    const url = URL.createObjectURL(new Blob([HOLD_LOCK, source], { type: "text/javascript" }));
    const worker = withTrustedUrl(url, (trusted) => new Worker(trusted));
    let stopped = false;
    worker.onerror = (event) => {
      event.preventDefault();
      onError(event.message);
    };
    worker.onmessage = ({ data }) => {
      if (data !== "locked") return;
      worker.onmessage = null;
      const ended = () => {
        if (!stopped) onError("it ended without a word");
      };
      navigator.locks.request(url, ended).catch(() => undefined);
    };
    const stop = () => {
      stopped = true;
      worker.terminate();
      URL.revokeObjectURL(url);
    };
    return { endpoint: worker, stop };
  },
};
