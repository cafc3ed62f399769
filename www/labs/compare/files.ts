// A study's files: opening results and networks, and saving results and tables.
import type { StudyResult } from "../../runtime/core-types";
import { analyst } from "../../runtime/pool";
import { modelKey } from "../../runtime/trial-store";
import { type Download, type Downloads, jsonFile } from "../../work/downloads";
import {
  type Saved,
  eachFile,
  isCheckpoint,
  readCheckpoint,
  readDocument,
} from "../../work/opening";
import type { Model } from "../../work/state";
import { studyModelOf } from "../../work/unpacking";
import { kindName } from "../common/names";
import { store } from "./shelf";

/**
 * One result, or each shard's, and any number of checkpoints, which are also stored. `others` are
 * the files that are neither. Undefined if one is another document, such as an experiment.
 */
export async function openFiles(
  files: File[],
): Promise<{ result?: StudyResult; models: Model[]; others: File[] } | undefined> {
  const [models, results, others]: [File[], File[], File[]] = [[], [], []];
  await eachFile(files, async (file) => {
    if (await isCheckpoint(file)) return void models.push(file);
    const document = await readDocument(file);
    if (!document) others.push(file);
    else if ("trials" in document) results.push(file);
  });
  if (models.length + results.length + others.length < files.length) return undefined;
  const read: Saved[] = [];
  await eachFile(models, async (file) => void read.push(await readCheckpoint(file)));
  const [names, texts] = [
    results.map(({ name }) => name),
    await Promise.all(results.map((file) => file.text())),
  ];
  const result =
    names.length > 0 ? await analyst().call((api) => api.readResults(names, texts)) : undefined;
  for (const { key, checkpoint } of read) await store.set(modelKey(key), checkpoint);
  // A study names its files by their hashes, which tell a reader nothing.
  const nameOf = ({ description }: Saved, index: number) => {
    const { net, seed } = description.experiment;
    const name = models[index]?.name ?? "";
    return /^[\da-f]{24}\b/.test(name)
      ? `${kindName(net.kind)} ${net.depth}, seed ${seed} (${name.slice(0, 4)})`
      : name;
  };
  const named = read.map((saved, index) => studyModelOf(saved, nameOf(saved, index)));
  return { result, models: named, others };
}

export function resultFiles(shown?: StudyResult, title?: string): Downloads {
  const result = shown && { ...shown, experiment: { ...shown.experiment, title } };
  const table = (label: string, ready: unknown): Download => {
    const name = `${label.toLowerCase()}.csv`;
    const make = async (result: StudyResult) => {
      const tables = new Map(await analyst().call((api) => api.studyTables(result)));
      return new Blob([tables.get(name) ?? ""], { type: "text/csv" });
    };
    return { label: `${label} CSV`, name, make: result && ready ? () => make(result) : undefined };
  };
  const tried = result?.trials.length;
  const searched = result?.cells.some(({ search }) => search[0]?.scores.length);
  return [
    "Result",
    [
      jsonFile("JSON", "result.json", tried ? result : undefined),
      table("Trials", tried),
      table("Curves", tried),
      ...(result?.experiment.study?.search ? [table("Search", searched)] : []),
    ],
  ];
}
