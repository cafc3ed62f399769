// The ways in which a network can be stressed, each as a range of values of an experiment's field.
import type { Description } from "../../runtime/core-types";
import type { Edits } from "../../runtime/messages";
import { percent } from "../../views/format";
import { boardSide, valueOf } from "../common/settings";

export interface StressKind {
  name: string;
  axis: string;
  hint: string;
  levels: number[];
  /** The level that it was trained at. */
  own: number;
  format?: (level: number) => string;
  at(level: number): Edits;
}

const GENERATORS: Partial<
  Record<string, [name: string, axis: string, fields: string, levels: number[]][]>
> = {
  prey: [
    ["predators", "Predators", "predators", [1, 2, 3, 5, 8]],
    ["barriers", "Chance that a barrier grows", "growth", [0, 0.05, 0.1, 0.2, 0.25]],
  ],
  edge: [
    [
      "density",
      "Chance that a pixel starts a walk",
      "seed_rate",
      [0.01, 0.03, 0.08, 0.12, 0.16, 0.2],
    ],
    ["walk length", "Chance that a walk stops", "stop", [0.02, 0.2, 0.3, 0.4, 0.5]],
    ["winding", "Chance of each turn", "left right", [0, 0.05, 0.2, 0.3, 0.4]],
    ["cuts", "Chance that a link to the border is cut", "cut", [0, 0.2, 0.4, 0.6, 1]],
  ],
};

/** Only those that the network's weights can take. */
export function stressKinds(network: Description): StressKind[] {
  const [side, { net, task }] = [boardSide(network.experiment), network.experiment];
  const sweep = (name: string, axis: string, fields: string[], others: number[], hint: string) => {
    const own = Number(valueOf({ field: fields[0] ?? "" }, network)) || 0;
    const levels = [...new Set([own, ...others])].sort((a, b) => a - b);
    const at = (level: number) => Object.fromEntries(fields.map((field) => [field, level]));
    return { name, axis, hint, own, levels, at };
  };
  const noise = sweep(
    "Noise on its units",
    "Standard deviation of the noise",
    ["eval.noise"],
    [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1],
    "Added to what each unit passes on, at every step or layer.",
  );
  const lesion = sweep(
    "Silenced units",
    "Share of hidden units silenced",
    ["eval.lesion"],
    [0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5],
    "Held off, and chosen afresh for each batch.",
  );
  const depths = [0.25, 0.5, 1.5, 2, 4, 8].map((times) =>
    Math.min(1000, Math.ceil(times * net.depth)),
  );
  const steps = sweep(
    "More steps",
    "Steps",
    ["net.depth"],
    depths,
    "A network that has found the rule keeps improving; one that has not may drift.",
  );
  const sides = [1.5, 2, 3, 4].map((times) => Math.min(255, Math.round(times * side)));
  const size = sweep(
    "Larger boards",
    "Side of the board, in pixels",
    ["task.size"],
    sides,
    "It gets more steps in proportion.",
  );
  const larger = (level: number) => ({
    ...size.at(level),
    "net.depth": Math.round((net.depth * level) / side),
    "eval.test": 256,
  });
  const others = (GENERATORS[task.kind] ?? []).map(([name, axis, names, levels]) => {
    const fields = names.split(" ").map((name) => `task.generator.${name}`);
    return sweep(
      `Other boards: ${name}`,
      axis,
      fields,
      levels,
      "The generator's other settings stay as in training.",
    );
  });
  return [
    ...[noise, { ...lesion, format: percent }],
    ...(network.recurrent && !net.rule ? [steps] : []),
    ...(network.fits_any_board && task.kind !== "own" ? [{ ...size, at: larger }] : []),
    ...others,
  ];
}
