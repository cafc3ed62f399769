// Telling what a file holds, and having the core read it.
import type { CurvePoint, Description } from "../runtime/core-types";
import type { Snapshot } from "../runtime/lab-run";
import { type BoardText, asError, invalid } from "../runtime/messages";
import { LARGEST_FILE, TOO_LARGE } from "../runtime/own-data";
import { analyst } from "../runtime/pool";
import { untitled } from "./work";

/** A checkpoint that the core has read. */
export interface Saved {
  checkpoint: Blob;
  description: Description;
  title?: string;
  snapshot: Snapshot;
  curve: CurvePoint[];
  /** Its run's name in a study. */
  key: string;
  /** Whether its weights were trained elsewhere. */
  imported: boolean;
}

export interface Opened {
  /** A whole work, an experiment, a result or a sandbox, not yet checked. */
  document?: object;
  saved: Saved[];
  board?: BoardText;
  /** What was understood of the board's file, in one line. */
  summary?: string;
}

const DOCUMENT_FIELDS = ["version", "preset", "experiment", "task", "net", "train"];

/** The browser's memory limit holds no larger checkpoint or result. */
function checkSize({ size }: Blob): void {
  if (size > LARGEST_FILE) throw invalid(`it ${TOO_LARGE}`);
}

export async function readCheckpoint(file: Blob): Promise<Saved> {
  checkSize(file);
  // A copy, since a file is only a pointer to the reader's disk.
  const checkpoint = new Blob([await file.arrayBuffer()]);
  const { description, ...about } = await analyst().call((api) =>
    api.describeCheckpoint(checkpoint),
  );
  const { title } = description.experiment;
  return { checkpoint, description: untitled(description), title, ...about };
}

/** By its name, or else by its start: a 64-bit length and then a JSON object. */
export async function isCheckpoint(file: File): Promise<boolean> {
  return /\.safetensors$/i.test(file.name) || (await file.slice(5, 9).text()) === "\0\0\0{";
}

/** Undefined for any other file, such as boards as JSON Lines. */
export async function readDocument(file: Blob & { name?: string }): Promise<object | undefined> {
  if (!/^\s*\{/.test(await file.slice(0, 1024).text())) return undefined;
  checkSize(file);
  const text = await file.text();
  if (!DOCUMENT_FIELDS.some((field) => text.includes(`"${field}"`))) return undefined;
  try {
    const value = JSON.parse(text) as object;
    return DOCUMENT_FIELDS.some((field) => field in value) ? value : undefined;
  } catch (cause) {
    if (/\.jsonl$/i.test(file.name ?? "")) return undefined;
    throw invalid(`it is not valid JSON (${asError(cause).message})`, cause);
  }
}

/** A result also has an experiment, but beside its hash. */
export const isWork = (document: object) =>
  "experiment" in document && !("weights_sha256" in document);

/** Runs `read` on each file in turn. A failure names the file. */
export async function eachFile(files: File[], read: (file: File) => Promise<void>): Promise<void> {
  for (const file of files) {
    await read(file).catch((cause: unknown) => {
      const reason = asError(cause).message.replace(/^(checkpoint|the \w+): /, "it ");
      throw invalid(`${file.name}: ${reason}`, cause);
    });
  }
}

export async function readFiles(files: File[]): Promise<Opened> {
  const opened: Opened = { saved: [] };
  await eachFile(files, async (file) => {
    if (await isCheckpoint(file)) return void opened.saved.push(await readCheckpoint(file));
    const document = await readDocument(file);
    if (document ? opened.document : opened.board)
      throw invalid(`it is a second ${document ? "experiment" : "board"}; open one at a time`);
    if (document) return void (opened.document = document);
    checkSize(file);
    [opened.board, opened.summary] = await analyst().call((api) => api.readBoard(file));
  });
  return opened;
}
