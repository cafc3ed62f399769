import assignment from "../../lessons/smallest-rule.json";
import type { Page } from "../page";

export const learn: Page = {
  route: "learn",
  name: "Learn",
  question: "Can a network learn an algorithm?",
  lead: "One tiny network runs at every pixel. It trains on small boards in seconds, and solves huge ones by running for longer.",
  preset: "rule/maze",
  repeats: true,
  setups: [
    {
      name: "no-hidden-units",
      title: "Take its hidden units away.",
      about: "Six weights could express the maze's rule. See whether training finds them.",
      experiment: { preset: "rule/maze", "net.rule.hidden": 0 },
    },
    {
      name: "your-own",
      title: "Teach it a task of your own.",
      about: "Draw a handful of boards with their answers, or drop a file of them.",
      experiment: { preset: "rule/own" },
    },
    {
      name: "homework",
      title: "Find the smallest network that learns it.",
      about: "A ready-made assignment, with a file to hand in.",
      ...assignment,
    },
  ],
};
