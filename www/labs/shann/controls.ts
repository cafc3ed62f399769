// The Shallow hierarchy lab's table of controls.
import type { Description } from "../../runtime/core-types";
import type { Control } from "../common/settings";
import { ENGINE, OPTIMISER, SEED } from "../common/training-controls";
import { shapeOf } from "./family";

export const SHALLOW_UNITS: Control = {
  field: "net.shann.d_in",
  label: "Shallow units",
  hint: "How many units of each later layer read the image: the paper's d_in.",
};

export const SEEDS = {
  label: "Seeds",
  hint: "How many times each network is trained. The paper used five.",
  choices: [1, 2, 3, 5, 10].map((count): [number, string] => [
    count,
    count === 1 ? "1 seed" : `${count} seeds`,
  ]),
};

const steps = ({ experiment: { train } }: Description) => Math.ceil(train.samples / train.batch);
const times = (value: unknown, factor: number) =>
  typeof value === "number" ? value * factor : value;

export const GROUPS: Record<string, Control[]> = {
  Networks: [
    {
      field: "net.shann.width",
      label: "Width",
      hint: "Units in each hidden layer.",
      step: 4,
      write: (width, { experiment }) => ({
        "net.shann.width": width,
        "net.shann.d_in": Math.max(
          0,
          Math.min(Math.floor(Number(width)) || 0, shapeOf(experiment).d_in),
        ),
      }),
    },
    {
      field: "net.depth",
      label: "Layers",
      hint: "Of the DNN and SHANN. The SNN has one.",
      step: 1,
    },
    {
      ...SEED,
      label: "First seed",
      hint: "Decides the starting weights and the order of the images.",
    },
    ENGINE,
  ],
  Training: [
    {
      field: "train.samples",
      label: "Steps",
      hint: "Changes of the weights.",
      step: 1000,
      read: steps,
      write: (count, { experiment }) => ({ "train.samples": times(count, experiment.train.batch) }),
    },
    {
      field: "train.batch",
      label: "Batch size",
      hint: "Images for each step.",
      step: 1,
      write: (batch, now) => ({
        "train.batch": batch,
        "train.samples": Math.floor(Math.abs(Number(batch))) * steps(now),
      }),
    },
    {
      field: "task.limit",
      label: "Training images",
      hint: "Only the first so many are used.",
      step: 1000,
      read: ({ experiment: { task } }) =>
        task.kind === "images" ? Math.min(task.data.train, task.limit ?? Infinity) : 0,
    },
    { field: "eval.points", label: "Measurements", hint: "Points on the curves.", step: 1 },
  ],
  Classifier: [
    {
      field: "eval.classifier.steps",
      label: "Classifier steps",
      hint: "A fresh one is trained at each measurement.",
      step: 100,
    },
    { field: "eval.classifier.rate", label: "Classifier's rate", hint: "Adam's step." },
    {
      field: "eval.classifier.converging_steps",
      label: "To converge",
      hint: "Steps for the last, fully trained one; 0 is none.",
      step: 1000,
    },
  ],
  Optimiser: OPTIMISER,
};
