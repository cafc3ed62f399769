import type { Page } from "../page";

export const prey: Page = {
  route: "prey",
  name: "Predator & prey",
  question: "Should the prey run for the shelter, or hide?",
  lead: "Drag the animals, or draw barriers. Two marks spread from them, and whichever reaches the shelter first decides.",
  preset: "prey/range",
  repeats: true,
  opening: ["board", "territory"],
  setups: [
    {
      name: "local",
      title: "Read one pixel.",
      about:
        "Train a decision network that sees only the two ranges at the shelter. It needs seconds.",
      experiment: { preset: "prey/decision-local" },
    },
    {
      name: "whole-maps",
      title: "Read everything, as the paper did.",
      about:
        "The same 25 units get all 1,200 inputs, and must find the shelter for themselves. Give it a minute or two.",
      experiment: { preset: "prey/decision" },
    },
    {
      name: "per-pixel",
      title: "Learn the ranges the hard way.",
      about: "Each pixel has its own weights, and is told only the range at the last step.",
      experiment: { preset: "prey/range", recipe: "paper" },
    },
  ],
};
