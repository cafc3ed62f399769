import type { Page } from "../page";

export const tags: Page = {
  route: "tags",
  name: "Tags",
  question: "What else can spreading tags compute?",
  lead: "A tag is a mark that pixels pass to their neighbours. Draw on the maze: two tags find its shortest path again.",
  preset: "tags/maze",
  opening: ["board", "readout"],
};
