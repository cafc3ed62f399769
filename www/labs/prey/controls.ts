// The Predator & prey lab's table of controls.
import type { Description, Experiment, Reads } from "../../runtime/core-types";
import { either } from "../../views/fields";
import { type Control, setting, wiringName } from "../common/settings";
import * as common from "../common/training-controls";
import { generatorControl } from "../common/training-controls";

export const FORMS: Record<Reads, string> = { maps: "whole maps", shelter: "shelter's pixel" };
/** The depths at which the paper trained range networks. */
export const PAPER_DEPTHS = [7, 10, 12];

const decides = ({ experiment }: Description) => !!experiment.net.decision;

export const NETWORK = setting(
  "net.kind",
  "Network",
  "A decision network reads both ranges everywhere, as in the paper, or only at the shelter.",
  {
    choices: [
      ["range", "Range"],
      ...Object.keys(FORMS).map((reads): [string, string] => [reads, `Decision, ${reads}`]),
    ],
    read: ({ experiment }) => wiringName(experiment),
    remembers: true,
    write: (name, { recipe }) => ({
      recipe: recipe ?? "quick",
      ...(name === "range"
        ? { "net.kind": name, "net.depth": 10, "eval.depths": PAPER_DEPTHS }
        : {
            "net.kind": "decision",
            "net.depth": 15,
            "eval.depths": null,
            "net.decision.reads": name,
          }),
    }),
  },
);

export const DEPTH = setting("net.depth", "Steps", "How many steps the network has.", {
  slider: [1, 30],
  // A range network that grows up to its depth goes on doing so.
  write: (depth, { recipe, experiment }) => ({
    "net.depth": depth,
    ...(experiment.train.grow?.to === experiment.net.depth && { "train.grow.to": depth }),
    ...(recipe && { recipe, "train.samples": experiment.train.samples }),
  }),
});

/** `range` gives the range network that "Trained" stands for. */
export function rangesControl(range: () => Experiment): Control {
  return setting(
    "net.decision.ranges",
    "Ranges",
    "Trained ranges come from the range network shown, which the run trains again first.",
    {
      choices: either("Hand-derived", "Trained"),
      read: ({ experiment }) => !!experiment.net.decision?.ranges,
      write: (trained) => {
        const { seed, net, train } = range();
        const { depth, shared, input_offset } = net;
        return {
          "net.decision.ranges": trained ? { seed, depth, shared, input_offset, train } : null,
        };
      },
    },
  );
}

const ofDecision = (name: string, label: string, hint: string, step?: number) =>
  setting(`net.decision.${name}`, label, hint, { step, when: decides });

export const GROUPS: Record<string, Control[]> = {
  Boards: [
    common.BOARD_SIZE,
    generatorControl("predators", "Predators", "On each generated board.", 1),
    generatorControl("min_rectangles", "Fewest barriers", "Each starts as a rectangle.", 1),
    generatorControl("max_rectangles", "Most barriers", "Their number is uniform in between.", 1),
    generatorControl("min_side", "Shortest side", "Of a rectangle, in pixels.", 1),
    generatorControl("max_side", "Longest side", "Of a rectangle, in pixels.", 1),
    generatorControl("growth", "Growth", "The chance that a barrier spreads to a neighbour."),
    generatorControl("answer_cap", "Answer cap", "The largest share of run, or of hide."),
  ],
  Network: [
    { ...DEPTH, slider: undefined, step: 1 },
    common.SHARED,
    setting("eval.depths", "Also test at", "Steps, besides 7, 10 and 12.", {
      step: 1,
      when: (now) => !decides(now),
      read: ({ experiment }) => experiment.eval.depths?.at(-1) ?? experiment.net.depth,
      write: (depth) => ({ "eval.depths": [...new Set([...PAPER_DEPTHS, depth])] }),
    }),
    ofDecision("units", "Units", "In the recurrent layer.", 1),
    ofDecision("range_scale", "Range scale", "Multiplies the ranges."),
    ofDecision("shelter_scale", "Shelter scale", "Multiplies the shelter's map."),
    setting("net.input_offset", "Input offset", "Added to the maps, which are ±1.", {
      when: decides,
    }),
    common.TEST,
    common.ENGINE,
  ],
  Training: [...common.BUDGET, ...common.CURRICULUM, ...common.DISTURBANCE],
  Optimiser: common.OPTIMISER,
};
