import type { Page } from "../page";

export const connectedness: Page = {
  route: "connectedness",
  name: "Connectedness",
  question: "Which pixels are connected to the edge?",
  lead: "Draw on the first board. On the second, a network with loops passes a mark from the border to every pixel that is joined to it.",
  preset: "edge/discover",
  repeats: true,
  opening: ["input", "tags"],
};
