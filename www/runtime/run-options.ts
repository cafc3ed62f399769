// The options of `run` come from untyped scripts too, so each is checked before any work starts.
import type { RunOptions } from "./api";
import { invalid } from "./messages";
import { kindOf, named, plainData } from "./plain-data";

const OPTIONS = ["set", "data", "signal", "onProgress"];

function expect(fits: boolean, name: string, wanted: string, given: unknown): void {
  if (!fits) throw invalid(`${name}: must be ${wanted}, not ${named(given)}`);
}

export const checkedCall = (source: string | object, given?: RunOptions) =>
  [plainData("experiment", source), checkedOptions(given)] as const;

/** An option that is null is left out, as one that is undefined is. */
function checkedOptions(given: RunOptions | null = {}) {
  const options = given ?? {};
  expect(kindOf(options) === "Object", "options", "an object", options);
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown !== undefined) {
    const advice = "A field of the experiment goes in set, as in {set: {seed: 3}}";
    throw invalid(`${unknown}: unknown option; there are ${OPTIONS.join(", ")}. ${advice}`);
  }
  const [set, signal, onProgress] = [options.set ?? {}, options.signal, options.onProgress];
  expect(kindOf(set) === "Object", "set", "a plain object of fields and values", set);
  expect(signal == null || kindOf(signal) === "AbortSignal", "signal", "an AbortSignal", signal);
  const isCallable = onProgress == null || typeof onProgress === "function";
  expect(isCallable, "onProgress", "a function", onProgress);
  return { set: plainData("set", set), data: filesOf(options.data ?? []), signal, onProgress };
}

function filesOf(data: Iterable<File>): File[] {
  const isList = typeof data === "object" && Symbol.iterator in data;
  expect(isList, "data", "a list of Files, such as [new File([bytes], name)]", data);
  const files = [...data];
  for (const file of files) expect(kindOf(file) === "File", "data", "a list of Files only", file);
  return files;
}
