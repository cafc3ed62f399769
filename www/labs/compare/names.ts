// The page's words for a study's fields, metrics and networks.
import type { Experiment, NetKind, Task } from "../../runtime/core-types";
import { percent, short } from "../../views/format";
import { WIRINGS } from "../connectedness/controls";

type Names = Partial<Record<string, string>>;

const TRAINING: Names = {
  "train.rate": "Learning rate",
  "train.batch": "Batch size",
  "train.weight_decay": "Weight decay",
  "train.clip": "Gradient clip",
  "train.optimiser": "Optimiser",
  "train.muon_rate": "Muon's rate",
};

/** What the form offers to sweep. The advanced editor takes any field. */
export const SWEEPABLE: Partial<Record<Task["kind"], Names>> = {
  edge: {
    ...TRAINING,
    "train.loss": "Loss",
    "train.target": "Target",
    "net.shared": "Shared weights",
    "task.size": "Board size",
    "task.generator.seed_rate": "Seed rate",
  },
  prey: {
    "net.depth": "Steps",
    ...TRAINING,
    "net.shared": "Shared weights",
    "net.decision.units": "Decision units",
    "task.generator.predators": "Predators",
  },
  images: {
    "net.shann.d_in": "Shallow units",
    "net.shann.width": "Width",
    "net.depth": "Layers",
    ...TRAINING,
    "task.limit": "Training images",
  },
};

const OTHER_FIELDS: Names = { "net.depth": "Layers or steps", "train.samples": "Samples" };

export function fieldName(field: string, { task }: Experiment): string {
  return SWEEPABLE[task.kind]?.[field] ?? OTHER_FIELDS[field] ?? field;
}

const KINDS: Partial<Record<NetKind, string>> = {
  tags: "Tags",
  circuit: "Circuit",
  range: "Range",
  decision: "Decision",
  shann: "SHANN",
};

export const kindName = (kind: NetKind): string => WIRINGS[kind]?.name ?? KINDS[kind] ?? kind;

const METRICS: Names = {
  error: "Pixels wrong",
  on_error: "On pixels wrong",
  path_error: "Path pixels wrong",
  distractor_error: "Distractors wrong",
  off_error: "Off pixels wrong",
  accuracy: "Accuracy",
  reconstruction_mse: "Squared error",
};

export const metricName = (metric: string): string => METRICS[metric] ?? metric;

export const metricFormat = (metric: string) =>
  metric === "reconstruction_mse" ? valueText : percent;

export const samplesName = ({ task }: Experiment) =>
  task.kind === "images" ? "Training images" : "Training boards";

export function valueText(value: unknown): string {
  if (typeof value !== "number") return typeof value === "string" ? value : JSON.stringify(value);
  if (Math.abs(value) >= 10_000) return short(value);
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(3));
  return rounded !== 0 && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : String(rounded);
}

export function settingsText(values: Record<string, unknown>, experiment: Experiment): string {
  const part = ([field, value]: [string, unknown]) =>
    `${fieldName(field, experiment).toLowerCase()} ${valueText(value)}`;
  return Object.entries(values).map(part).join(", ");
}
