// The ways in which a network can be stressed, each as a range of levels.
import type { Description, Stress } from "../../runtime/core-types";
import { percent } from "../../views/format";
import { boardSide } from "../common/settings";

export interface StressKind {
  name: string;
  axis: string;
  hint: string;
  levels: number[];
  /** The level that it was trained at. */
  own: number;
  format?: (level: number) => string;
  at(level: number): Partial<Stress>;
}

const among = (own: number, levels: number[]) => ({
  own,
  levels: [...new Set([own, ...levels])].sort((a, b) => a - b),
});

function generatorKinds({ experiment: { task } }: Description): StressKind[] {
  const kind = (
    name: string,
    axis: string,
    fields: string[],
    own: number,
    levels: number[],
  ): StressKind => ({
    name: `Other boards: ${name}`,
    axis,
    hint: "The generator's other settings stay as in training.",
    ...among(own, levels),
    at: (level) => ({
      set: Object.fromEntries(fields.map((field) => [`task.generator.${field}`, level])),
    }),
  });
  if (task.kind === "images") return [];
  if (task.kind === "prey") {
    return [
      kind("predators", "Predators", ["predators"], task.generator.predators, [1, 2, 3, 5, 8]),
      kind(
        "barriers",
        "Chance that a barrier grows",
        ["growth"],
        task.generator.growth,
        [0, 0.05, 0.1, 0.2, 0.25],
      ),
    ];
  }
  if (task.kind !== "edge") return [];
  const { seed_rate, stop, left, cut } = task.generator;
  return [
    kind(
      "density",
      "Chance that a pixel starts a walk",
      ["seed_rate"],
      seed_rate,
      [0.01, 0.03, 0.08, 0.12, 0.16, 0.2],
    ),
    kind("walk length", "Chance that a walk stops", ["stop"], stop, [0.02, 0.2, 0.3, 0.4, 0.5]),
    kind("winding", "Chance of each turn", ["left", "right"], left, [0, 0.05, 0.2, 0.3, 0.4]),
    kind("cuts", "Chance that a link to the border is cut", ["cut"], cut, [0, 0.2, 0.4, 0.6, 1]),
  ];
}

/** Only those that the network's weights can take. */
export function stressKinds(network: Description): StressKind[] {
  const [side, { depth }] = [boardSide(network.experiment), network.experiment.net];
  const size: StressKind = {
    name: "Larger boards",
    axis: "Side of the board, in pixels",
    hint: "It gets more steps in proportion.",
    ...among(
      side,
      [1.5, 2, 3, 4].map((times) => Math.min(255, Math.round(times * side))),
    ),
    at: (level) => ({
      set: {
        "task.size": level,
        "net.depth": Math.round((depth * level) / side),
        "eval.test": 256,
      },
    }),
  };
  const steps: StressKind = {
    name: "More steps",
    axis: "Steps",
    hint: "A network that has found the rule keeps improving; one that has not may drift.",
    ...among(
      depth,
      [0.25, 0.5, 1.5, 2, 4, 8].map((times) => Math.min(1000, Math.ceil(times * depth))),
    ),
    at: (level) => ({ set: { "net.depth": level } }),
  };
  return [
    {
      name: "Noise on its units",
      axis: "Standard deviation of the noise",
      hint: "Added to every hidden unit at every step or layer.",
      ...among(0, [0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1]),
      at: (noise) => ({ noise }),
    },
    {
      name: "Silenced units",
      axis: "Share of hidden units silenced",
      hint: "Held at 0, and chosen afresh for each batch.",
      format: percent,
      ...among(0, [0.02, 0.05, 0.1, 0.2, 0.35, 0.5]),
      at: (silenced) => ({ silenced }),
    },
    ...(network.recurrent ? [steps] : []),
    ...(network.fits_any_board ? [size] : []),
    ...generatorKinds(network),
  ];
}
