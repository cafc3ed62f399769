// The boards that each task starts with.
import type { Description, Example, Experiment } from "../../runtime/core-types";
import { analyst } from "../../runtime/pool";
import { type Change, type State, ownData } from "../../work/state";
import { blankRows, makeBoard } from "../common/drawing";
import { boardSide } from "../common/settings";
import { STARTERS, enlarged, isFromFile } from "./own-task";
import { loadShipped } from "../common/shipped";

export const SMALL_BOARDS = 4;
/** The large board's side, where the experiment has no larger boards of its own. */
const USUAL_SIDE = 31;

export const isOwn = ({ task }: Experiment) => task.kind === "own";

/** A few boards like those that it trains on. Of the reader's own, the last is one for testing. */
export async function smallBoards(state: State, experiment: Experiment): Promise<Example[]> {
  const data = ownData(state, experiment);
  if (isOwn(experiment))
    return data ? analyst().call((api) => api.ownExamples(experiment, data, SMALL_BOARDS)) : [];
  const board = (_: unknown, seed: number) =>
    makeBoard(experiment, "random", boardSide(experiment), seed);
  return Promise.all(Array.from({ length: SMALL_BOARDS }, board));
}

/** What a task starts with: its large board, and for the reader's own some examples to redraw. */
export async function start(state: State, { experiment, legend }: Description): Promise<Change> {
  const side = experiment.eval.larger?.size ?? USUAL_SIDE;
  if (!["maze", "own"].includes(experiment.task.kind)) await loadShipped();
  if (!isOwn(experiment)) return { boards: { main: await makeBoard(experiment, "random", side) } };
  if (!isFromFile(experiment)) {
    const examples = state.examples ?? STARTERS;
    return { examples, boards: { main: enlarged(examples[0] as Example, side, false) } };
  }
  const blank = {
    rows: blankRows(side).map((row) => row.replaceAll(".", legend?.kinds[0]?.[0] ?? ".")),
  };
  return { boards: { main: (await smallBoards(state, experiment)).at(-1) ?? blank } };
}
