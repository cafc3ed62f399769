// From written work to a lab's state. It may come from a stranger, so all of it is checked.
import * as v from "valibot";
import { fromBase64 } from "../runtime/base64";
import type { Description, Experiment } from "../runtime/core-types";
import { askViewer, describe } from "../runtime/describe";
import { LabRun, STATES_AT_REST, runKey } from "../runtime/lab-run";
import { invalid } from "../runtime/messages";
import { checkNesting } from "../runtime/nesting";
import { analyst, viewer } from "../runtime/pool";
import { type Saved, readCheckpoint } from "./opening";
import { EMPTY, type Model, type State, dataOf } from "./state";
import { BOARD, type Work, checked, untitled } from "./work";

/** Gives a part that the browser has stored. */
export type PartFinder = (id: string) => Promise<unknown>;

/** Storage keeps typed arrays as they are, and JSON has them in base64. */
function typedArray<T>(Type: new (buffer: ArrayBuffer) => T, name: string) {
  const read = (value: unknown) => {
    try {
      const text = (value as Record<string, string>)[name];
      return text === undefined ? value : new Type(fromBase64(text).buffer);
    } catch {
      return undefined;
    }
  };
  return v.pipe(v.unknown(), v.transform(read), v.instance(Type));
}

const bytes = typedArray<Uint8Array<ArrayBuffer>>(Uint8Array, "bytes");
const floats = typedArray<Float32Array>(Float32Array, "floats");
const [number, text] = [v.number(), v.string()];
const metrics = v.record(text, number);
const engine = v.picklist(["simd", "candle", "webgpu", "auto"]);

const CHECKPOINT = v.pipe(
  v.object({ header: text, tensors: bytes }),
  v.transform(({ header, tensors }) => {
    const head = new TextEncoder().encode(header);
    return new Blob([Uint32Array.of(head.length, 0), head, tensors]);
  }),
);

const RUN = v.object({
  experiment: v.unknown(),
  state: v.picklist(STATES_AT_REST),
  progress: v.object({ samples: number, total: number, seconds: number, attempts: number }),
  engine: v.optional(engine),
  engineNote: v.optional(text),
  curve: v.array(v.object({ samples: number, depth: number, loss: v.nullable(number), metrics })),
  baselines: v.record(text, metrics),
  snapshots: v.array(v.object({ samples: number, weights: floats })),
  classifier: v.optional(floats),
  result: v.optional(
    v.looseObject({
      ...{ engine, status: text, samples: number, seconds: number, weights_sha256: text },
      ...{ metrics, baselines: v.record(text, metrics), parameters: number, notes: v.array(text) },
    }),
  ),
  problem: v.optional(text),
  checkpoint: v.optional(CHECKPOINT),
});

const DATA = v.object({ summary: v.optional(text), packed: bytes });
const STUDY = v.object({ result: v.unknown(), seconds: v.optional(number) });
const MODEL = v.object({ name: v.optional(text), checkpoint: CHECKPOINT });

/** A link's copy and the browser's can both be there. The one that got further is taken. */
async function restoredRun(id: string, copies: unknown[], { lab }: Description): Promise<LabRun> {
  const { checkpoint, ...record } = copies
    .map((copy) => checked(RUN, copy, `state: ${id}`))
    .reduce((own, stored) => {
      const isFuller = stored.snapshots.length >= own.snapshots.length;
      const gain = stored.progress.samples - own.progress.samples;
      return gain > 0 || (gain === 0 && isFuller && stored.state === own.state) ? stored : own;
    });
  const { experiment, lab: home } = untitled(await describe(record.experiment));
  if (home !== lab) throw invalid(`state: ${id}: is for another lab`);
  const result = record.result && {
    ...record.result,
    experiment: { ...experiment, engine: record.result.engine },
  };
  const run = new LabRun(experiment, checkpoint, id.slice("run-".length));
  return Object.assign(run, { ...record, experiment, result });
}

export function studyModelOf({ key, checkpoint, description }: Saved, name?: string): Model {
  const load = () => Promise.resolve(checkpoint);
  return { key, name, experiment: description.experiment, bytes: checkpoint.size, load };
}

/** A checkpoint's run. It is tested, or made ready to go on, once a lab has it. */
export function runOf({ description, checkpoint, snapshot, curve }: Saved): LabRun {
  return Object.assign(new LabRun(description.experiment, checkpoint), {
    snapshots: [snapshot],
    curve,
  });
}

async function withParts(state: State, settings: Description, work: Work, find?: PartFinder) {
  const named = (work.parts ?? []).map(async (id) => {
    const copies = [work.attached?.[id], await find?.(id)];
    return { id, copies: copies.filter((copy) => copy !== undefined) };
  });
  const found = (await Promise.all(named)).filter(({ copies }) => copies.length > 0);
  const each = <T>(kind: string, read: (id: string, copies: unknown[]) => T) =>
    Promise.all(found.flatMap(({ id, copies }) => (id.startsWith(kind) ? [read(id, copies)] : [])));

  const runs = await each("run-", (id, copies) => restoredRun(id, copies, settings));
  const infos = [settings, ...runs].flatMap(({ experiment }) => dataOf(experiment) ?? []);
  const data = await each("data-", (id, [copy]) => {
    const { packed, summary } = checked(DATA, copy, `state: ${id}`);
    const info = infos.find(({ sha256 }) => id === `data-${sha256}`);
    return info ? [{ info, packed: new Blob([packed]), summary }] : [];
  });
  const [study] = await each("study-", async (id, [copy]) => {
    const { result, seconds } = checked(STUDY, copy, `state: ${id}`);
    const text = JSON.stringify(result ?? null);
    return { seconds, result: await analyst().call((api) => api.readResults(["state"], [text])) };
  });
  const models = await each("model-", async (id, [copy]) => {
    const { name, checkpoint } = checked(MODEL, copy, `state: ${id}`);
    return studyModelOf(await readCheckpoint(checkpoint), name);
  });
  return { ...state, runs, data: data.flat(), study, models };
}

/** Its experiment or sandbox can be whole, or changes to a preset. A lab fills in the rest. */
export async function unpacked(work: Work, saved: Saved[] = [], find?: PartFinder): Promise<State> {
  checkNesting(work);
  const { experiment: source, title, examples, homework, seeds, ink, view = {}, trained } = work;
  const { preset, rule, weights_sha256: hash } = Object(source) as Record<string, unknown>;
  if (typeof preset === "string" ? /^\s*tags\//i.test(preset) : rule !== undefined) {
    if (saved.length > 0) throw invalid("checkpoint: is for another lab");
    const sandbox = await viewer().call((api) => api.resolveSandbox(source));
    return { ...EMPTY, sandbox, title, view };
  }
  const described = await describe(source);
  const settings = untitled(described);
  const { experiment } = settings;
  for (const { description, imported } of saved) {
    if (description.lab !== settings.lab) throw invalid("checkpoint: is for another lab");
    if (imported && description.by_hand) throw invalid(CHANGED_BY_HAND);
  }
  const main = work.board ? await checkedBoard(experiment, work.board) : undefined;
  const plain = {
    ...{ ...EMPTY, settings, examples, homework, seeds, ink, view },
    title: title ?? described.experiment.title,
    boards: { ...work.boards, main },
  };
  const state = await withParts(plain, settings, work, find);
  const opened = saved.filter(({ description }) => !description.by_hand).map(runOf);
  const runs = [...state.runs, ...opened];
  const key = runKey(experiment);
  const isHere = opened.length > 0 || state.study || runs.some((run) => run.key === key);
  const told = trained ?? (typeof hash === "string" ? hash.slice(0, 16) : undefined);
  const shown = { run: opened.at(-1)?.id ?? view.run, linked: isHere ? view.linked : told };
  return { ...state, runs, view: { ...view, ...shown } };
}

/** A lab keeps a board with symbols that the reader's examples lack, so its work must open again. */
export const checkedBoard = async (experiment: Experiment, board: unknown) =>
  experiment.task.kind === "own"
    ? checked(BOARD, board, "board")
    : askViewer((api) => api.checkBoard(experiment, board));

const CHANGED_BY_HAND =
  "checkpoint: is a hand-derived network with other weights, which only the command line runs";
