import type { Description } from "./core-types";
import { type Edits, asError, invalid } from "./messages";
import { fastViewer, viewer } from "./pool";

/** Has the core check an experiment. The viewer hands on what it is too small to know. */
export async function describeAny(source: unknown, edits?: Edits): Promise<Description> {
  const ask = (worker: typeof viewer) => worker().call((api) => api.describe(source, edits));
  return ask(viewer).catch((thrown: unknown) => {
    if (asError(thrown).name === "LeftOut") return ask(fastViewer);
    throw thrown;
  });
}

/** The same for an experiment that a lab is to show. */
export async function describe(source: unknown, edits?: Edits): Promise<Description> {
  const description = await describeAny(source, edits);
  if (description.has_lab) return description;
  throw invalid(
    "experiment: no lab shows this task or network; Wirelab.run and the command line run it",
  );
}
