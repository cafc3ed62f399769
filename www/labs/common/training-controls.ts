// The controls that mean the same in every lab that trains.
import type { Description } from "../../runtime/core-types";
import { ENGINE_NAMES } from "./engines";
import type { Control } from "./settings";

const train = ({ experiment }: Description) => experiment.train;

export const SEED: Control = {
  field: "seed",
  label: "Seed",
  hint: "Decides the starting weights and the training boards.",
  step: 1,
};

export const RECIPE: Control = {
  field: "recipe",
  label: "Recipe",
  hint: "Quick is tuned for a browser. Final answers tells a masked network no more than the paper does. The paper's needs far longer.",
  choices: [
    ["quick", "Quick"],
    ["final", "Final answers"],
    ["paper", "The paper's"],
    ["custom", "Custom"],
  ],
  read: ({ recipe }) => recipe ?? "custom",
  write: (recipe) => (recipe === "custom" ? {} : { recipe }),
};

export const TEST: Control = {
  field: "eval.test",
  label: "Test boards",
  hint: "Held out, for the final score.",
  step: 1000,
};

export const SHARED: Control = {
  field: "net.shared",
  label: "Weights",
  hint: "Shared weights run on boards of any size.",
  choices: [
    [true, "Shared"],
    [false, "Per pixel"],
  ],
  when: ({ masked }) => masked,
};

export const BOARD_SIZE: Control = {
  field: "task.size",
  label: "Board size",
  hint: "The side of the training boards, in pixels.",
  step: 1,
};

export function generatorControl(
  name: string,
  label: string,
  hint: string,
  step?: number,
): Control {
  return { field: `task.generator.${name}`, label, hint, step };
}

export const ENGINE: Control = {
  field: "engine",
  label: "Engine",
  hint: "Only SIMD gives the same bits everywhere. Auto takes the GPU where it is faster. Candle is a slow cross-check.",
  choices: Object.entries(ENGINE_NAMES),
};

export const BUDGET: Control[] = [
  {
    field: "train.samples",
    label: "Training boards",
    hint: "Each is new, and is seen once.",
    step: 1000,
  },
  {
    field: "train.batch",
    label: "Batch size",
    hint: "Boards for each change of the weights.",
    step: 1,
  },
  {
    field: "train.loss",
    label: "Loss",
    hint: "What training makes small.",
    choices: [
      ["mse", "Squared error"],
      ["cross-entropy", "Cross-entropy"],
    ],
  },
];

export const CURRICULUM: Control[] = [
  {
    field: "train.target",
    label: "Target",
    hint: "Reachable pixels, at each depth, tell it more than the paper does.",
    choices: [
      ["final", "Final answer"],
      ["reachable", "Reachable"],
    ],
    when: ({ experiment }) => !experiment.net.decision,
  },
  {
    field: "train.grow",
    label: "Training depth",
    hint: "Few steps first, then more.",
    choices: [
      [false, "Fixed"],
      [true, "Growing"],
    ],
    when: ({ recurrent }) => recurrent,
    read: (now) => train(now).grow !== null,
    write: (grows) => ({ "train.grow": grows ? { from: 2, to: 12 } : null }),
  },
  {
    field: "train.grow.from",
    label: "First depth",
    hint: "Steps at the start of training.",
    step: 1,
    when: (now) => !!train(now).grow,
  },
  {
    field: "train.grow.to",
    label: "Last depth",
    hint: "Steps at its end.",
    step: 1,
    when: (now) => !!train(now).grow,
  },
];

export const OPTIMISER: Control[] = [
  {
    field: "train.optimiser",
    label: "Optimiser",
    hint: "Muon moves dense matrices; Adam moves the rest.",
    choices: [
      ["adam", "Adam"],
      ["muon", "Muon"],
    ],
  },
  { field: "train.rate", label: "Learning rate", hint: "Adam's step." },
  {
    field: "train.muon_rate",
    label: "Muon's rate",
    hint: "The step on dense matrices.",
    when: (now) => train(now).optimiser === "muon",
  },
  {
    field: "train.schedule",
    label: "Schedule",
    hint: "How the rate falls to zero at the end.",
    choices: [
      ["constant", "Constant"],
      ["linear", "Linear"],
      ["cosine", "Cosine"],
    ],
  },
  {
    field: "train.fall",
    label: "Falling share",
    hint: "The last share of the run, from 0 to 1.",
    when: (now) => train(now).schedule !== "constant",
  },
  { field: "train.warmup", label: "Warm-up", hint: "Batches over which the rate rises.", step: 10 },
  {
    field: "train.clip",
    label: "Gradient clip",
    hint: "The longest gradient allowed; 0 is no limit.",
  },
  { field: "train.weight_decay", label: "Weight decay", hint: "Pulls every weight toward zero." },
];
