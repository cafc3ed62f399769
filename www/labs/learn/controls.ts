// The Learn lab's table of controls.
import type { Experiment } from "../../runtime/core-types";
import { type Control, setting } from "../common/settings";
import {
  BOARD_SIZE,
  DISTURBANCE,
  ENGINE,
  OPTIMISER,
  TEST,
  generatorControl,
} from "../common/training-controls";

const NETWORK: Control[] = [
  setting("net.rule.hidden", "Hidden units", "Between what a pixel sees and its next channels.", 1),
  setting("net.rule.start", "Channels start", "What every pixel holds before the first step.", [
    [0, "Off"],
    [1, "On"],
  ]),
  ...DISTURBANCE,
];

/** Stands for the diagram in a message. */
export const EDITOR = setting("net.rule", "Wiring", "");

const TRAINING: Control[] = [
  setting("train.samples", "Training boards", "In each attempt.", 1000),
  setting(
    "net.depth",
    "Steps",
    "That it gets on a training board. On any other it runs until it settles.",
    {
      step: 1,
      write: (depth, { experiment }) => ({
        "net.depth": depth,
        ...(experiment.train.grow && { "train.grow.to": depth }),
      }),
    },
  ),
  setting("train.attempts", "Attempts", "The most times that it starts afresh.", 1),
  ...OPTIMISER.filter(({ field }) => field === "train.rate"),
  TEST,
  ENGINE,
];

const groups = new Map<string, Record<string, Control[]>>();

/** A task's generator names its own chances. */
export function groupsFor({ task }: Experiment): Record<string, Control[]> {
  const names = "generator" in task && task.kind !== "edge" ? Object.keys(task.generator) : [];
  const chances = names.map((name) => generatorControl(name, `Chance of ${name}`, "From 0 to 1."));
  const boards = "size" in task ? { Boards: [BOARD_SIZE, ...chances] } : undefined;
  // A refusal is shown beside the very control that caused it, so each is made once.
  const made = groups.get(task.kind) ?? { Network: NETWORK, Training: TRAINING, ...boards };
  groups.set(task.kind, made);
  return made;
}
