import type { Page } from "../page";

export const compare: Page = {
  route: "compare",
  name: "Compare",
  question: "Which wiring wins, and at what price?",
  lead: "One run is an anecdote. Train several wirings at several depths, over seeds, and draw the paper's figures from your own runs.",
  preset: "study/trade-off",
  opening: ["setup", "error"],
};
