import type { Page } from "../page";

export const connectedness: Page = {
  route: "connectedness",
  name: "Connectedness",
  question: "Which pixels are connected to the edge?",
  lead: "Draw on the left board. On the right, a network with loops passes a mark from the border to every pixel that is joined to it.",
  preset: "edge/discover",
  repeats: true,
  opening: ["input", "tags"],
  setups: [
    {
      name: "broken-rule",
      title: "Break the rule.",
      about:
        "With b at −0.6, one tagged neighbour is no longer enough. Raise b until the wave runs again.",
      experiment: { preset: "edge/tags", net: { tags: { b: -0.6 } } },
    },
    {
      name: "no-loops",
      title: "Take the loops away.",
      about:
        "Train two dense layers, which have thousands of times more weights, and then give them the spiral.",
      experiment: { preset: "edge/deep" },
    },
    {
      name: "papers-recipe",
      title: "Train it as the paper did.",
      about:
        "The same four-neighbour wiring, with its own weights at each pixel and only the final answer to learn from. Watch it stall: it needs millions of boards to find tags.",
      experiment: { preset: "edge/neighbours" },
    },
  ],
};
