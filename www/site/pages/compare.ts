import type { Page } from "../page";

export const compare: Page = {
  route: "compare",
  name: "Compare",
  question: "Which wiring wins, and at what price?",
  lead: "One run is an anecdote. Train several wirings at several depths, over seeds, and draw the paper's figures from your own runs.",
  preset: "study/trade-off",
  opening: ["setup", "error"],
  setups: [
    {
      name: "seeds",
      title: "Was it luck?",
      about: "Train the four-neighbour network from five different starts.",
      experiment: { preset: "study/seeds" },
    },
    {
      name: "search",
      title: "Search as the paper did.",
      about:
        "Start 24 settings, drop the worse half four times, and train the winner from four seeds.",
      experiment: { preset: "study/search" },
    },
    {
      name: "paper",
      title: "Price the whole paper.",
      about: "See what its protocol for the dense networks would take on this machine.",
      experiment: { preset: "study/paper" },
    },
  ],
};
