// The controls that mean the same in every lab that trains.
import type { Description } from "../../runtime/core-types";
import { either } from "../../views/fields";
import { ENGINE_NAMES } from "./engines";
import { type Control, setting, valueOf } from "./settings";

const train = ({ experiment }: Description) => experiment.train;

export const SEED = setting(
  "seed",
  "Seed",
  "Decides the starting weights and the training boards.",
  1,
);

export const RECIPE = setting(
  "recipe",
  "Recipe",
  "Quick is tuned for a browser. Final answers tells a masked network no more than the paper does. The paper's needs far longer.",
  {
    choices: Object.entries({
      quick: "Quick",
      final: "Final answers",
      paper: "The paper's",
      custom: "Custom",
    }),
    read: ({ recipe }) => recipe ?? "custom",
    write: (recipe) => (recipe === "custom" ? {} : { recipe }),
  },
);

export const TEST = setting("eval.test", "Test boards", "Held out, for the final score.", 1000);

export const SHARED = setting(
  "net.shared",
  "Weights",
  "Shared weights run on boards of any size.",
  { choices: either("Per pixel", "Shared").reverse(), when: ({ masked }) => masked },
);

export const BOARD_SIZE = setting(
  "task.size",
  "Board size",
  "The side of the training boards, in pixels.",
  1,
);

export const generatorControl: typeof setting = (name, ...rest) =>
  setting(`task.generator.${name}`, ...rest);

export const ENGINE = setting(
  "engine",
  "Engine",
  "Only SIMD gives the same bits everywhere. Auto takes the GPU where it is faster. Candle is a slow cross-check.",
  Object.entries(ENGINE_NAMES),
);

export const BUDGET: Control[] = [
  setting("train.samples", "Training boards", "Each is new, and is seen once.", 1000),
  setting("train.batch", "Batch size", "Boards for each change of the weights.", 1),
  setting(
    "train.loss",
    "Loss",
    "What training makes small.",
    Object.entries({ mse: "Squared error", "cross-entropy": "Cross-entropy" }),
  ),
];

export const CURRICULUM: Control[] = [
  setting(
    "train.target",
    "Target",
    "Reachable pixels, at each depth, tell it more than the paper does.",
    {
      choices: Object.entries({ final: "Final answer", reachable: "Reachable" }),
      when: ({ experiment }) => !experiment.net.decision,
    },
  ),
  setting("train.grow", "Training depth", "Few steps first, then more.", {
    choices: either("Fixed", "Growing"),
    when: ({ recurrent }) => recurrent,
    read: (now) => train(now).grow !== null,
    write: (grows) => ({ "train.grow": grows ? { from: 2, to: 12 } : null }),
  }),
  setting("train.grow.from", "First depth", "Steps at the start of training.", {
    step: 1,
    when: (now) => !!train(now).grow,
  }),
  setting("train.grow.to", "Last depth", "Steps at its end.", {
    step: 1,
    when: (now) => !!train(now).grow,
  }),
];

export const OPTIMISER: Control[] = [
  setting(
    "train.optimiser",
    "Optimiser",
    "Muon moves dense matrices; Adam moves the rest.",
    Object.entries({ adam: "Adam", muon: "Muon" }),
  ),
  setting("train.rate", "Learning rate", "Adam's step."),
  setting("train.muon_rate", "Muon's rate", "The step on dense matrices.", {
    when: (now) => train(now).optimiser === "muon",
  }),
  setting(
    "train.schedule",
    "Schedule",
    "How the rate falls to zero at the end.",
    Object.entries({ constant: "Constant", linear: "Linear", cosine: "Cosine" }),
  ),
  setting("train.fall", "Falling share", "The last share of the run, from 0 to 1.", {
    when: (now) => train(now).schedule !== "constant",
  }),
  setting("train.warmup", "Warm-up", "Batches over which the rate rises.", 10),
  setting("train.clip", "Gradient clip", "The longest gradient allowed; 0 is no limit."),
  setting("train.weight_decay", "Weight decay", "Pulls every weight toward zero."),
];

const orZero = (item: Control): Control => ({ ...item, read: (now) => valueOf(item, now) || 0 });

export const DISTURBANCE = [
  setting("train.noise", "Noise in training", "Added to what each unit passes on."),
  setting("eval.noise", "Noise in the test", "Its standard deviation."),
  setting("eval.lesion", "Silenced in the test", "A share of the units, from 0 to 1."),
].map(orZero);
