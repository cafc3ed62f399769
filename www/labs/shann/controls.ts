// The Shallow hierarchy lab's table of controls.
import type { Description } from "../../runtime/core-types";
import { choicesOf } from "../../views/fields";
import { plural } from "../../views/format";
import { type Control, setting } from "../common/settings";
import { ENGINE, OPTIMISER, SEED } from "../common/training-controls";
import { shannShape } from "./family";

export const SHALLOW_UNITS = setting(
  "net.shann.d_in",
  "Shallow units",
  "How many units of each later layer read the image: the paper's d_in.",
);

export const SEEDS = {
  label: "Seeds",
  hint: "How many times each network is trained. The paper used five.",
  choices: choicesOf([1, 2, 3, 5, 10], (count) => plural(count, "seed")),
};

const steps = ({ experiment: { train } }: Description) => Math.ceil(train.samples / train.batch);
const times = (value: unknown, factor: number) =>
  typeof value === "number" ? value * factor : value;

export const GROUPS: Record<string, Control[]> = {
  Networks: [
    setting("net.shann.width", "Width", "Units in each hidden layer.", {
      step: 4,
      write: (width, { experiment }) => ({
        "net.shann.width": width,
        "net.shann.d_in": Math.max(
          0,
          Math.min(Math.floor(Number(width)) || 0, shannShape(experiment).d_in),
        ),
      }),
    }),
    setting("net.depth", "Layers", "Of the DNN and SHANN. The SNN has one.", 1),
    {
      ...SEED,
      label: "First seed",
      hint: "Decides the starting weights and the order of the images.",
    },
    ENGINE,
  ],
  Training: [
    setting("train.samples", "Steps", "Changes of the weights.", {
      step: 1000,
      read: steps,
      write: (count, { experiment }) => ({ "train.samples": times(count, experiment.train.batch) }),
    }),
    setting("train.batch", "Batch size", "Images for each step.", {
      step: 1,
      write: (batch, now) => ({
        "train.batch": batch,
        "train.samples": Math.floor(Math.abs(Number(batch))) * steps(now),
      }),
    }),
    setting("task.limit", "Training images", "Only the first so many are used.", {
      step: 1000,
      read: ({ experiment: { task } }) =>
        task.kind === "images" ? Math.min(task.data.train, task.limit ?? Infinity) : 0,
    }),
    setting("eval.points", "Measurements", "Points on the curves.", 1),
  ],
  Classifier: [
    setting(
      "eval.classifier.steps",
      "Classifier steps",
      "A fresh one is trained at each measurement.",
      100,
    ),
    setting("eval.classifier.rate", "Classifier's rate", "Adam's step."),
    setting(
      "eval.classifier.converging_steps",
      "To converge",
      "Steps for the last, fully trained one; 0 is none.",
      1000,
    ),
  ],
  Optimiser: OPTIMISER,
};
