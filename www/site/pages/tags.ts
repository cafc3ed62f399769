import type { Page } from "../page";

export const tags: Page = {
  route: "tags",
  name: "Tags",
  question: "What else can spreading tags compute?",
  lead: "Choose the tags, their seeds, the adjacency, the rule and the readout. Each pixel still sees only its neighbours.",
  preset: "tags/maze",
  setups: [
    {
      name: "inside",
      title: "Find the inside of a curve.",
      about: "Then rub out one pixel of it, and watch the inside vanish.",
      experiment: { preset: "tags/inside" },
    },
    {
      name: "curves",
      title: "Trace one of two curves.",
      about: "Move the probe along it: the further from the seed, the later it fires.",
      experiment: { preset: "tags/curves" },
    },
    {
      name: "wrapped",
      title: "Share out a world with no edges.",
      about: "Territory again, where each edge touches the opposite one.",
      experiment: { preset: "tags/territory", wrap: true },
    },
  ],
};
