import type { Page } from "../page";

export const shann: Page = {
  route: "shann",
  name: "Shallow hierarchy",
  question: "Does a deep network do better if every layer also sees the image?",
  lead: "Three networks squeeze digits through 32 units: one shallow, one deep, and one that is both.",
  preset: "shann/shann",
  opening: ["pad", "reconstructions", "wiring"],
};
