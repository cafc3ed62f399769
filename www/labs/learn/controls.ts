// The Learn lab's table of controls.
import type { Experiment } from "../../runtime/core-types";
import type { Control } from "../common/settings";
import { BOARD_SIZE, ENGINE, OPTIMISER, TEST, generatorControl } from "../common/training-controls";

const ofRule = (
  name: string,
  label: string,
  hint: string,
  choices?: Control["choices"],
): Control => ({
  field: `net.rule.${name}`,
  step: 1,
  ...{ label, hint, choices },
});

const NETWORK: Control[] = [
  ofRule("channels", "Channels", "Numbers that each pixel holds. The first is its answer."),
  ofRule("hidden", "Hidden units", "Between what a pixel sees and its next channels."),
  ofRule("symmetric", "Neighbours", "Their sum makes all directions alike.", [
    [true, "As a sum"],
    [false, "One by one"],
  ]),
  ofRule("start", "Channels start", "What every pixel holds before the first step.", [
    [0, "Off"],
    [1, "On"],
  ]),
  ofRule("memory", "Memory", "A channel leans toward the value that it has.", [
    [false, "No"],
    [true, "Yes"],
  ]),
];

const TRAINING: Control[] = [
  { field: "train.samples", label: "Training boards", hint: "In each attempt.", step: 1000 },
  {
    field: "net.depth",
    label: "Steps",
    hint: "That it gets on a training board. On any other it runs until it settles.",
    step: 1,
    write: (depth, { experiment }) => ({
      "net.depth": depth,
      ...(experiment.train.grow && { "train.grow.to": depth }),
    }),
  },
  {
    field: "train.attempts",
    label: "Attempts",
    hint: "The most times that it starts afresh.",
    step: 1,
  },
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
