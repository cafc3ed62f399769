import type { ReactiveControllerHost } from "lit";

/** Calls `stop` when the element leaves the page, but not when it is only moved. */
export function onRemoval(host: ReactiveControllerHost & Element, stop: () => void): void {
  host.addController({
    hostDisconnected() {
      queueMicrotask(() => {
        if (!host.isConnected) stop();
      });
    },
  });
}
