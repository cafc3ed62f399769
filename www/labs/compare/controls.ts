// The Compare page's table of controls.
import type { Description } from "../../runtime/core-types";
import { either } from "../../views/fields";
import { type Control, setting } from "../common/settings";
import { ENGINE, SEED, TEST } from "../common/training-controls";

export const EXAMPLES: [preset: string, name: string][] = [
  ["study/trade-off", "Feedforward or recurrent"],
  ["study/seeds", "Does every seed find tags?"],
  ["study/search", "Successive halving"],
  ["study/paper", "The paper's whole protocol"],
  ["study/ranges", "Predator & prey: ranges"],
  ["study/shallow-units", "SHANN: shallow units"],
];

const searches = ({ experiment }: Description) => !!experiment.study?.search;

export const SEEDS = setting("study.seeds", "Seeds", "How many times each network is trained.", 1);

export const SEARCH = setting(
  "study.search",
  "Search",
  "Successive halving over learning rate, weight decay and batch size, in the paper's ranges.",
  {
    choices: either("None", "Halving first"),
    read: searches,
    write: (on) => ({ "study.search": on ? { trials: 16 } : null }),
  },
);

/** Stands for the whole form in a message. */
export const SWEEP = setting("study.sweep", "Sweep", "");

export const GROUPS: Record<string, Control[]> = {
  Runs: [
    { ...SEED, label: "First seed" },
    ENGINE,
    setting(
      "study.search.trials",
      "Search trials",
      "Settings drawn at random. The paper drew 100.",
      { step: 1, when: searches },
    ),
    setting("study.search.rounds", "Search rounds", "The worse half is dropped after each.", {
      step: 1,
      when: searches,
    }),
  ],
  Measuring: [
    setting("eval.validation", "Validation samples", "The best trial is chosen on these.", 1000),
    {
      ...TEST,
      label: "Test samples",
      hint: "Every figure shown is from these, but for the curves.",
    },
    setting("eval.points", "Measurements", "Points on each curve.", 1),
  ],
};
