import type { Page } from "../page";

export const learn: Page = {
  route: "learn",
  name: "Learn",
  question: "Can a network learn an algorithm?",
  lead: "One tiny network runs at every pixel. It trains on small boards in seconds, and solves huge ones by running for longer.",
  preset: "rule/maze",
  repeats: true,
};
