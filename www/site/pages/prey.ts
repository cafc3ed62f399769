import type { Page } from "../page";

export const prey: Page = {
  route: "prey",
  name: "Predator & prey",
  question: "Should the prey run for the shelter, or hide?",
  lead: "Drag the animals, or draw barriers. Two marks spread from them, and whichever reaches the shelter first decides.",
  preset: "prey/range",
  repeats: true,
  opening: ["board", "territory"],
};
