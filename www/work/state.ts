import type { Description, Example, Experiment, Sandbox, StudyResult } from "../runtime/core-types";
import type { LabRun } from "../runtime/lab-run";
import type { BoardText, PackedImages } from "../runtime/messages";
import type { Work } from "./work";

/** A missing value means the usual one. */
export type View = Partial<NonNullable<Work["view"]>>;

/** A study's network. */
export interface Model {
  /** Its trial's. */
  key: string;
  /** Of the file that it came from, if it did. */
  name?: string;
  experiment: Experiment;
  bytes: number;
  /** Whether the browser's stored trials have it. */
  isStored?: boolean;
  load: () => Promise<Blob | undefined>;
}

/** A lab's work once the core has checked it. The screen is drawn from it, and it never changes. */
export interface State {
  /** Every lab has one of these two. */
  settings?: Description;
  sandbox?: Sandbox;
  title?: string;
  hand?: Description;
  /** The lab's own is `main`. */
  boards: Partial<Record<string, BoardText>>;
  examples?: Required<Example>[];
  homework?: Work["homework"];
  seeds?: number;
  ink?: number[];
  view: View;
  /** In the order in which they were begun. */
  runs: LabRun[];
  /** The reader's own, which the settings or a run name. */
  data: PackedImages[];
  /** `seconds` is how long it took, if it was run in a lab. */
  study?: { result: StudyResult; seconds?: number };
  models: Model[];
}

/** Its `view` and `boards` are merged into the state's. */
export type Change = Partial<State>;

export const EMPTY: State = { boards: {}, view: {}, runs: [], data: [], models: [] };

export const dataOf = ({ task }: Experiment) =>
  "data" in task ? (task.data ?? undefined) : undefined;

/** The reader's own data that this experiment needs, if the work has them. */
export const ownData = ({ data }: State, experiment: Experiment) =>
  data.find(({ info }) => info.sha256 === dataOf(experiment)?.sha256);

/** Whether its task is on the reader's files, be they named yet or not. */
export const takesOwnData = ({ experiment, on_mnist }: Description) =>
  "data" in experiment.task && !on_mnist;
