import type { Page } from "../page";

export const shann: Page = {
  route: "shann",
  name: "Shallow hierarchy",
  question: "Does a deep network do better if every layer also sees the image?",
  lead: "Three networks squeeze digits through 32 units: one shallow, one deep, and one that is both.",
  preset: "shann/shann",
  opening: ["pad", "reconstructions", "wiring"],
  setups: [
    {
      name: "brief",
      title: "Race them.",
      about: "Only 2,000 steps, measured often. The DNN starts slowly, and SHANN does not.",
      experiment: { preset: "shann/shann", "train.samples": 128_000, "eval.points": 10 },
    },
    {
      name: "deeper",
      title: "Go deeper.",
      about:
        "With twelve layers, the image has a long way to go in the DNN, and still one step in SHANN.",
      experiment: {
        preset: "shann/shann",
        "net.depth": 12,
        "train.samples": 320_000,
        "eval.points": 10,
      },
    },
    {
      name: "few-images",
      title: "Starve them.",
      about: "Train on only the first 500 images, and test on all 10,000.",
      experiment: {
        preset: "shann/shann",
        "task.limit": 500,
        "train.samples": 320_000,
        "eval.points": 10,
      },
    },
  ],
};
