import type { Page } from "../page";

// As `wirelab presets edge/deep --wiring` spells it, so that the lab knows it for the gallery's.
const paths = [{ from: "previous", link: "dense", init: "fan-in", bias: true }];
const parts = [{ channels: 1, activation: "tanh", paths }];
const blocks = ["layer", "layer", "readout"].map((kind) => ({ kind, parts }));

export const wiring: Page = {
  route: "wiring",
  name: "Rewire",
  question: "What would your own wiring do?",
  lead: "Add layers, give them paths from the input, or make one repeat. Then train it.",
  preset: "edge/deep",
  changes: {
    net: { kind: "custom", wiring: { inputs: { image: { planes: 1 } }, start: "image", blocks } },
  },
  repeats: true,
};
