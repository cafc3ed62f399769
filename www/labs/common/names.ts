// The page's words for a study's fields, metrics and networks.
import { NETWORKS } from "../../runtime/core-facts";
import type { Experiment, NetKind } from "../../runtime/core-types";
import { percent, short } from "../../views/format";

type Names = Partial<Record<string, string>>;

const TRAINING: Names = {
  "train.rate": "Learning rate",
  "train.batch": "Batch size",
  "train.weight_decay": "Weight decay",
  "train.clip": "Gradient clip",
  "train.optimiser": "Optimiser",
  "train.muon_rate": "Muon's rate",
  "train.noise": "Noise in training",
  "eval.noise": "Noise in the test",
  "eval.lesion": "Share silenced",
};

/** What the form offers to sweep. The advanced editor takes any field. */
const SWEEPABLE: Partial<Record<string, Names>> = {
  rule: {
    "net.rule.channels": "Channels",
    "net.rule.hidden": "Hidden units",
    "net.radius": "Reach",
    "net.depth": "Steps",
    ...TRAINING,
  },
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

export const sweepable = ({ net, task }: Experiment) =>
  SWEEPABLE[net.rule ? "rule" : task.kind] ?? {};

export const fieldName = (field: string, experiment: Experiment): string =>
  sweepable(experiment)[field] ?? OTHER_FIELDS[field] ?? field;

export const kindName = (kind: NetKind): string => NETWORKS[kind].title;

const METRICS: Names = {
  error: "Pixels wrong",
  on_error: "On pixels wrong",
  path_error: "Path pixels wrong",
  distractor_error: "Distractors wrong",
  off_error: "Off pixels wrong",
  accuracy: "Accuracy",
  solved: "Boards solved",
  steps: "Steps to settle",
  reconstruction_mse: "Squared error",
};

export const metricName = (metric: string): string => METRICS[metric] ?? metric;

export const metricFormat = (metric: string) =>
  ["reconstruction_mse", "steps"].includes(metric) ? valueText : percent;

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
