// The Connectedness lab's table of controls.
import { NETWORKS } from "../../runtime/core-facts";
import type { Description, NetKind } from "../../runtime/core-types";
import { type Control, setting } from "../common/settings";
import {
  BOARD_SIZE,
  BUDGET,
  CURRICULUM,
  DISTURBANCE,
  ENGINE,
  OPTIMISER,
  SHARED,
  TEST,
  generatorControl,
} from "../common/training-controls";

/** The networks that this lab trains. */
export const WIRINGS = (Object.keys(NETWORKS) as NetKind[]).filter(
  (kind) => NETWORKS[kind].lab === "connectedness" && !NETWORKS[kind].by_hand,
);

const net = ({ experiment }: Description) => experiment.net;

export const WIRING = setting("net.kind", "Wiring", "Which units feed which.", {
  choices: WIRINGS.map((kind) => [kind, NETWORKS[kind].title]),
  remembers: true,
  write(kind, now) {
    const { masked, recurrent } = NETWORKS[kind as NetKind];
    // The reader's own settings suit the other wirings of the same family.
    if (!now.recipe && now.masked === masked)
      return { "net.kind": kind, "net.skips": null, ...(!masked && { "train.grow": null }) };
    // A dense network opens at a depth that the gallery has.
    const depth = masked ? 30 : recurrent ? 10 : 2;
    return { "net.kind": kind, "net.depth": depth, recipe: now.recipe ?? "quick" };
  },
});

export const DEPTH = setting(
  "net.depth",
  "Depth",
  "How many steps or layers the network has to answer.",
  {
    slider: [1, 30],
    // The paper has its own rate and batch for each depth.
    write: (depth, { recipe, experiment }) => ({
      "net.depth": depth,
      ...(recipe === "paper" && { recipe, "train.samples": experiment.train.samples }),
    }),
  },
);

export const HAND_WEIGHTS: Control[] = [
  setting("net.tags.w", "w", "The weight from each neighbour.", 0.05),
  setting("net.tags.alpha", "α", "The weight from the pixel's input.", 0.05),
  setting("net.tags.b", "b", "The bias.", 0.05),
  setting("net.tags.beta", "β", "The gain.", 1),
];

export const GROUPS: Record<string, Control[]> = {
  Boards: [
    BOARD_SIZE,
    generatorControl("seed_rate", "Seed rate", "The chance that a pixel starts a walk."),
    generatorControl("stop", "Stop", "The chance that a walk stops at each move."),
    generatorControl("left", "Turn left", "Its chance of a left turn."),
    generatorControl("right", "Turn right", "Its chance of a right turn."),
    generatorControl("cut", "Cut", "The chance that a link to the border is cut."),
    generatorControl(
      "cut_on_border",
      "Cut on border",
      "The share of boards cut on it, not inside it.",
    ),
    generatorControl(
      "balanced_lengths",
      "Balanced lengths",
      "Lengths up to this get equal shares.",
      1,
    ),
  ],
  Network: [
    { ...DEPTH, slider: undefined, step: 1 },
    SHARED,
    setting("net.skips", "Skips", "Every fourth layer also reads the input.", {
      choices: [
        ["paper", "From 15 layers"],
        [true, "Always"],
        [false, "Never"],
      ],
      when: (now) => net(now).kind === "deep",
      read: (now) => net(now).skips ?? "paper",
      write: (skips) => ({ "net.skips": skips === "paper" ? null : skips }),
    }),
    setting("net.input_offset", "Input offset", "Added to each pixel; 0.52 centres them."),
    TEST,
    ENGINE,
  ],
  Training: [...BUDGET, ...CURRICULUM, ...DISTURBANCE],
  Optimiser: OPTIMISER,
};
