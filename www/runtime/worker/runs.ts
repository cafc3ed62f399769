// Drives this worker's runs in turns. The worker keeps the clock, so a hidden tab goes on training.
import { type Remote, releaseProxy, transfer } from "comlink";
import type { CurvePoint, Experiment, Finding, Job, Progress, RunResult } from "../core-types";
import { type Capture, type Report, type RunListener, type RunOptions, asError } from "../messages";
import { intoBlob, withBytes } from "./bytes";
import { prepareGpu } from "./gpu";
import { dataset } from "./images";

const SLICE_MS = 10;
/** How long a run that waits for the GPU rests before it looks again. */
const REST_MS = 1;
const REPORT_EVERY_MS = 100;
/** Live weights cost the page a redraw, and change less as a run ages. */
const liveReportEveryMs = ({ seconds }: Progress) => Math.min(1500, 400 + 100 * seconds);

interface Entry {
  run: wasm_bindgen.Run;
  listener: Remote<RunListener>;
  weights: RunOptions["weights"];
  pointsSent: number;
  reportedAt: number;
  rest?: number;
}

const entries = new Map<number, Entry>();
/** The runs that are not paused, in the order of their turns. */
const waiting = new Set<Entry>();

// A message to itself lets other messages in between slices, without a timer's delay. Node would
// take a thousand of them before any other, and has its own way.
const { port1: wake, port2: woken } = new MessageChannel();
const { setImmediate } = globalThis as { setImmediate?: (work: () => void) => void };
let awake = false;
woken.onmessage = nextTurn;

function nextTurn(): void {
  awake = false;
  const [entry] = waiting;
  if (entry) takeTurn(entry);
}

function schedule(): void {
  if (awake || waiting.size === 0) return;
  awake = true;
  if (setImmediate) setImmediate(nextTurn);
  else wake.postMessage(null);
}

function queue(entry: Entry): void {
  waiting.add(entry);
  schedule();
}

function takeTurn(entry: Entry): void {
  waiting.delete(entry);
  try {
    const progress = entry.run.advance(SLICE_MS) as Progress;
    report(entry, progress);
    if (progress.waiting) entry.rest = setTimeout(() => queue(entry), REST_MS);
    else if (!progress.done) waiting.add(entry);
  } catch (thrown) {
    void entry.listener(asError(thrown));
  }
  schedule();
}

function report(entry: Entry, progress: Progress, held = false): void {
  const { run } = entry;
  const points = run.curve(entry.pointsSent) as CurvePoint[];
  const measured = points.length > 0 || progress.done || held;
  const live = entry.weights === "live";
  const gap = live ? liveReportEveryMs(progress) : REPORT_EVERY_MS;
  if (!measured && performance.now() - entry.reportedAt < gap) return;
  entry.pointsSent += points.length;
  entry.reportedAt = performance.now();
  const news: Report = { progress, points, held, engineNote: run.engineNote() };
  if (measured) news.baselines = run.baselines() as Report["baselines"];
  if (live || (measured && entry.weights)) news.weights = run.weights();
  if (measured && entry.weights) news.classifier = run.classifier();
  if (progress.done) news.made = run.madeAttempt();
  if (progress.done && !news.made) news.result = run.result() as RunResult;
  if (progress.done) news.finding = (run.finding() as Finding | null) ?? undefined;
  void entry.listener(transfer(news, news.weights ? [news.weights.buffer] : []));
}

async function startJob(job: Job, saved?: Blob, images?: wasm_bindgen.Dataset) {
  const start = (bytes?: Uint8Array) => wasm_bindgen.Run.job(job, bytes, images);
  if (!saved) return start();
  return withBytes(saved, start).catch((thrown: unknown) => {
    // A stored blob can be lost apart from its entry.
    if (thrown instanceof DOMException) return start();
    throw thrown;
  });
}

/** Starts an experiment, or resumes a checkpoint. */
export async function openRun(
  id: number,
  experiment: Experiment,
  { checkpoint, hold, job, attempt, data, weights }: RunOptions,
  listener: RunListener,
): Promise<void> {
  const { Run } = wasm_bindgen;
  const images = data && (await dataset(data));
  await prepareGpu(experiment.engine);
  const single = () =>
    checkpoint
      ? withBytes(checkpoint, (bytes) => Run.resume(bytes, images))
      : attempt
        ? Run.attempt(experiment, attempt, images)
        : new Run(experiment, images);
  const run = await (job ? startJob(job, checkpoint, images) : single());
  const remote = listener as unknown as Remote<RunListener>;
  const entry = { run, listener: remote, weights, pointsSent: 0, reportedAt: 0 };
  entries.set(id, entry);
  if (hold && run.isUnfinished()) report(entry, run.progress() as Progress, true);
  else queue(entry);
}

export function setPaused(id: number, paused: boolean): void {
  const entry = entries.get(id);
  if (!entry) return;
  clearTimeout(entry.rest);
  if (paused) waiting.delete(entry);
  else queue(entry);
}

export function capture(id: number): Capture {
  const { run, weights } = entries.get(id) ?? {};
  if (!run) throw new Error("This run has been closed.");
  // This finishes any step that is under way, so it comes first.
  const checkpoint = intoBlob(run.checkpoint() as Uint8Array<ArrayBuffer>);
  const shown = weights && run.weights();
  const captured = { checkpoint, progress: run.progress() as Progress, weights: shown };
  return transfer(captured, shown ? [shown.buffer] : []);
}

export const offerAttempt = (id: number, made: string) => entries.get(id)?.run.offer(made);

export function closeRun(id: number): void {
  setPaused(id, true);
  const entry = entries.get(id);
  entries.delete(id);
  entry?.listener[releaseProxy]();
  entry?.run.free();
}
