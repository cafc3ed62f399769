// From a lab's state to its written work. Every way out comes through here, and differs only in
// how much room it has for the work's large parts.
import { toBase64 } from "../runtime/base64";
import { type LabRun, runKey } from "../runtime/lab-run";
import type { PackedImages } from "../runtime/messages";
import { type Model, type State, ownData } from "./state";
import { type Work, trainedMark } from "./work";

/** In bytes: the most for one part in a link, and for all of them. */
const LINK_ROOM = { each: 24_000, all: 120_000 };
/** A run under way is stored after each so many seconds of training. */
const SAVE_SECONDS = 10;
/** Or, if that is longer, after a second for each so many bytes of its weights. */
const BYTES_A_SECOND = 400_000;
/** The file that a reader's drawn examples become. The work shows those anyway. */
export const DRAWN = "drawn.jsonl";

interface Form {
  bytes: number;
  /** What is left out if a link takes this form. */
  lacks?: string;
  make?: () => Promise<object | undefined>;
}

/** A run, a data set, a study's result or one of its networks. */
export interface Attachment {
  id: string;
  /** Changes whenever it is due to be stored. Without one, it needs no storing. */
  version?: string;
  whole: Form & Required<Pick<Form, "make">>;
  /** For a link that has no room for the whole, the fullest first. */
  lesser: Form[];
}

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

/** A link is written at every stroke, and reading a blob is slow, so the small ones are kept. */
const split = new WeakMap<Blob, object>();

/** Its header stays text, which a link then compresses along with the rest. */
async function splitCheckpoint(checkpoint?: Blob) {
  if (!checkpoint || split.has(checkpoint)) return checkpoint && split.get(checkpoint);
  const bytes = await bytesOf(checkpoint);
  const end = 8 + new DataView(bytes.buffer).getUint32(0, true);
  const parts = {
    header: new TextDecoder().decode(bytes.subarray(8, end)),
    tensors: bytes.slice(end),
  };
  if (checkpoint.size < LINK_ROOM.all) split.set(checkpoint, parts);
  return parts;
}

function runPart(run: LabRun): Attachment {
  const { id, experiment, state, progress, snapshots, result, isMoving } = run;
  const weights = snapshots.at(-1)?.weights.byteLength ?? 0;
  const make = (isWhole: boolean) => async () => {
    const { checkpoint, snapshots, ...record } = await run.record();
    return {
      ...record,
      experiment,
      snapshots: isWhole ? snapshots : snapshots.slice(-1),
      checkpoint: isWhole || !result ? await splitCheckpoint(checkpoint) : undefined,
    };
  };
  const period = Math.max(SAVE_SECONDS, weights / BYTES_A_SECOND);
  // A checkpoint has the weights, the last good ones and two moments of each.
  const bytes = (snapshots: number, checkpoints: number) =>
    isMoving && !result ? Infinity : 3000 + weights * (snapshots + 4 * checkpoints);
  return {
    id: `run-${id}`,
    version: isMoving
      ? `${Math.floor(progress.seconds / period)} ${state === "starting"} ${!result}`
      : `${state} ${progress.samples}`,
    whole: { bytes: bytes(snapshots.length, 1), make: make(true) },
    lesser: [
      { bytes: bytes(1, result ? 0 : 1), make: make(false), lacks: "snapshots of training" },
      { bytes: 0, lacks: isMoving ? "the run that is under way" : "large networks' runs" },
    ],
  };
}

function dataPart({ info, packed, summary }: PackedImages): Attachment {
  const make = async () => ({ summary, packed: await bytesOf(packed) });
  // The reader's files may be private, so no link holds them.
  const bytes = info.name.includes(DRAWN) ? packed.size / 4 : Infinity;
  const lesser = [{ bytes: 0, lacks: `the data of ${info.name}` }];
  return { id: `data-${info.sha256}`, version: "", whole: { bytes, make }, lesser };
}

function studyPart(study: NonNullable<State["study"]>): Attachment {
  const { weights_sha256: hash, trials } = study.result;
  return {
    id: `study-${trainedMark(hash)}`,
    version: String(study.seconds),
    whole: {
      bytes: 2000 * trials.length,
      make: () => Promise.resolve(study),
      lacks:
        study.result.status === "finished" ? undefined : "what an unfinished study needs to go on",
    },
    lesser: [{ bytes: 0, lacks: "the study's trials" }],
  };
}

function modelPart(model: Model): Attachment {
  const { key, name, bytes, isStored } = model;
  const make = async () => {
    const checkpoint = await splitCheckpoint(await model.load());
    return checkpoint && { name, checkpoint };
  };
  return {
    id: `model-${key}`,
    version: isStored ? undefined : "",
    whole: { bytes: 3000 + bytes, make },
    lesser: [{ bytes: 0, lacks: "the study's large networks" }],
  };
}

export function partsOf(state: State): Attachment[] {
  const runs = state.runs.filter((run) => run.hasBegun);
  const users = [state.settings, ...runs].flatMap((user) => user?.experiment ?? []);
  const data = new Set(users.flatMap((experiment) => ownData(state, experiment) ?? []));
  const study = state.study?.result.trials.length ? [studyPart(state.study)] : [];
  const models = state.models.map(modelPart);
  return [...models, ...[...data].map(dataPart), ...study, ...runs.map(runPart)];
}

/** The form that a link takes of each part. The latest have the first claim on its room. */
function forLink(parts: Attachment[]): [Attachment, Form?][] {
  let left = LINK_ROOM.all;
  return parts.toReversed().map((part) => {
    const fits = ({ bytes }: Form) => bytes <= Math.min(LINK_ROOM.each, left);
    const form = [part.whole, ...part.lesser].find(fits);
    left -= form?.bytes ?? 0;
    return [part, form];
  });
}

/** What a link, a tag or an iframe would leave out, as a list in words. */
export function leftOutOfLink(state: State): string | undefined {
  const lacking = new Set(forLink(partsOf(state)).flatMap(([, form]) => form?.lacks ?? []));
  return lacking.size > 0 ? new Intl.ListFormat("en").format(lacking) : undefined;
}

const unlessEmpty = <T extends object>(fields: T) =>
  Object.values(fields).some((value) => value !== undefined) ? fields : undefined;

/** The result of the settings as they are now, if they have been run to their end. */
export function finishedResult({ settings, runs, study }: State) {
  const key = settings && runKey(settings.experiment);
  const own = runs.findLast((run) => run.key === key && run.result?.samples)?.result;
  return own ?? (study?.result.status === "finished" ? study.result : undefined);
}

/** The work, with its parts only named. */
export function written(state: State): Work {
  const { settings, sandbox, title, hand, examples, homework, seeds, ink, view } = state;
  const { main: board, ...boards } = state.boards;
  const finished = finishedResult(state);
  return {
    experiment: settings?.experiment ?? sandbox ?? {},
    ...{ title, board, hand: hand?.experiment.net, examples, homework, seeds, ink },
    trained: finished ? trainedMark(finished.weights_sha256) : linkedMark(state),
    boards: unlessEmpty(boards) as Work["boards"],
    view: unlessEmpty(view) as Work["view"],
    parts: unlessEmpty(partsOf(state).map(({ id }) => id)),
  };
}

/** The hash that a link gave for these settings, without the run itself. */
export const linkedMark = ({ view: { linked } }: State) =>
  typeof linked === "string" && /^[\da-f]{8,64}$/.test(linked) ? linked : undefined;

/** The work as JSON, with as much of its parts as a link has room for, or with all of them. */
export async function packed(state: State, way: "link" | "file"): Promise<string> {
  const parts = partsOf(state);
  const forms = way === "link" ? forLink(parts) : parts.map((part) => [part, part.whole] as const);
  const attached: Record<string, unknown> = {};
  for (const [{ id }, form] of forms) attached[id] = await form?.make?.();
  return asJson(state, attached);
}

/** For a page that is closing, and can wait for nothing. It has small finished runs, less their checkpoints. */
export function packedAtOnce(state: State): string {
  const runs = state.runs.filter((run) => run.result && runPart(run).whole.bytes <= LINK_ROOM.all);
  const entry = (run: LabRun) =>
    [`run-${run.id}`, { ...run.shown, experiment: run.experiment, state: "ended" }] as const;
  return asJson(state, Object.fromEntries(runs.map(entry)));
}

function asJson(state: State, attached: object): string {
  const asText = (_: string, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const text = toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return value instanceof Float32Array ? { floats: text } : { bytes: text };
  };
  return JSON.stringify({ ...written(state), attached: unlessEmpty(attached) }, asText);
}
