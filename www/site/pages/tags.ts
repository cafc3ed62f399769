import type { Page } from "../page";

export const tags: Page = {
  route: "tags",
  name: "Tags",
  question: "What else can spreading tags compute?",
  lead: "A tag is a mark that pixels pass to their neighbours. Draw on the maze: two tags find its shortest path again.",
  preset: "tags/maze",
  opening: ["board", "readout"],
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
