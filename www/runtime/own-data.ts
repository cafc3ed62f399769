// Reading the user's own files.
import type { Experiment } from "./core-types";
import { invalid } from "./messages";
import { withTrainer } from "./pool";

export const LARGEST_FILE = 512 << 20;
export const TOO_LARGE = "is larger than the limit of 512 MiB";

/** Has the core read the files as the experiment's task needs them. */
export function packFiles(source: Experiment | string, files: File[]) {
  const large = files.find(({ size }) => size > LARGEST_FILE);
  if (large) throw invalid(`${large.name}: ${TOO_LARGE}`);
  const names = files.map((file) => file.webkitRelativePath || file.name);
  return withTrainer("simd", (worker) => worker.call((api) => api.packFiles(source, names, files)));
}
