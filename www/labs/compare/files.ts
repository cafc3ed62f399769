// A study's files: opening results and networks, and saving results and tables.
import type { StudyResult } from "../../runtime/core-types";
import { asError } from "../../runtime/messages";
import { viewer } from "../../runtime/pool";
import { modelKey } from "../../runtime/trial-store";
import { checkSize, download } from "../common/files";
import { type Shelved, store } from "./shelf";

const isModel = ({ name }: File) => /\.safetensors$/i.test(name);

/** One result, or each shard's, and any number of checkpoints. The checkpoints go on the shelf. */
export async function openFiles(
  files: File[],
): Promise<{ result?: StudyResult; networks: Shelved[] }> {
  const networks: Shelved[] = [];
  for (const file of files) {
    try {
      checkSize(file);
      if (!isModel(file)) continue;
      const { key, experiment } = await viewer().call((api) => api.readNetwork(file));
      // A copy, since a stored file is only a pointer to the reader's disk.
      await store.set(modelKey(key), new Blob([await file.arrayBuffer()]));
      networks.push({ name: file.name, experiment, key });
    } catch (cause) {
      throw new Error(`${file.name}: ${asError(cause).message}`, { cause });
    }
  }
  const results = files.filter((file) => !isModel(file));
  const result =
    results.length > 0 ? await viewer().call((api) => api.readResults(results)) : undefined;
  return { result, networks };
}

export function saveJson(name: string, value: unknown): void {
  download(name, new Blob([JSON.stringify(value, null, 2)], { type: "application/json" }));
}

export async function saveTable(result: StudyResult, name: string): Promise<void> {
  const tables = new Map(await viewer().call((api) => api.studyTables(result)));
  download(name, new Blob([tables.get(name) ?? ""], { type: "text/csv" }));
}
