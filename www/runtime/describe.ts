import type { Remote } from "comlink";
import type { Description } from "./core-types";
import { type Edits, asError } from "./messages";
import { fastViewer, viewer } from "./pool";
import type { WorkerApi } from "./worker/main";

/** The viewer hands on what it is too small to know. */
export function askViewer<T>(request: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
  return viewer()
    .call(request)
    .catch((thrown: unknown) => {
      if (asError(thrown).name === "LeftOut") return fastViewer().call(request);
      throw thrown;
    });
}

/** Has the core check an experiment. */
export function describe(source: unknown, edits?: Edits): Promise<Description> {
  return askViewer((api) => api.describe(source, edits));
}
