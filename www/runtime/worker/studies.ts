// Studies' planners, and the questions that the Compare page asks of their networks.
import type * as core from "../core-types";
import type { BoardText, Network, PackedImages, ProbeRequest } from "../messages";
import { dataset } from "./images";

const SLICE_MS = 15;

const planners = new Map<number, wasm_bindgen.Planner>();
const probes = new Map<number, wasm_bindgen.Probe>();

function planner(id: number): wasm_bindgen.Planner {
  const found = planners.get(id);
  if (!found) throw new Error("This study has been closed.");
  return found;
}

export const timeMachine = () => wasm_bindgen.timeMachine();

export function openStudy(id: number, experiment: core.Experiment): void {
  closeStudy(id);
  planners.set(id, new wasm_bindgen.Planner(experiment));
}

export const waitingJobs = (id: number) => planner(id).waiting();

export const takeJob = (id: number, short: boolean) => planner(id).take(short) as core.Job | null;

/** Gives the trials whose checkpoints are no longer needed. */
export const recordJob = (id: number, key: string, finding: unknown) =>
  planner(id).record(key, finding);

export const studyState = (id: number, workers: number) => ({
  progress: planner(id).progress() as core.StudyProgress,
  estimate: planner(id).estimate(workers) as core.Estimate,
});

export const studyResult = (id: number) => planner(id).result() as core.StudyResult;

export function closeStudy(id: number): void {
  planners.get(id)?.free();
  planners.delete(id);
}

export const readResults = (names: string[], texts: string[]) =>
  wasm_bindgen.readResults(names, texts) as core.StudyResult;

export const studyTables = (result: core.StudyResult) =>
  wasm_bindgen.studyTables(result) as [name: string, text: string][];

export const hybrid = (
  study: core.Experiment,
  tags: core.TagErrors,
  offered: core.Trial[],
  budget: number,
) => wasm_bindgen.hybrid(study, tags, offered, budget) as core.Hybrid;

export const perceptron = (board: BoardText) =>
  wasm_bindgen.perceptron(board) as core.PerceptronAnswer;

export const perceptronUnits = (side: number) => wasm_bindgen.perceptronUnits(side);

export const pyramid = (board: BoardText) => wasm_bindgen.pyramid(board) as core.Pyramid;

export async function openProbe(
  id: number,
  { experiment, weights }: Network,
  request: ProbeRequest,
  data?: PackedImages,
): Promise<void> {
  const { Probe } = wasm_bindgen;
  const images = data && (await dataset(data));
  if (request.kind === "tags") probes.set(id, Probe.tags(experiment, request.steps));
  else if (request.kind === "hunt") probes.set(id, Probe.hunt(experiment, weights, request.seed));
  else probes.set(id, Probe.stress(experiment, weights, request.set, images));
}

/** Undefined until it has the answer. */
export const advanceProbe = (id: number): unknown => probes.get(id)?.advance(SLICE_MS);

export function closeProbe(id: number): void {
  probes.get(id)?.free();
  probes.delete(id);
}
