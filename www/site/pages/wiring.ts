import type { Page } from "../page";

const layer = { parts: [{ paths: [{ bias: true }] }] };
const blocks = [layer, layer, { ...layer, kind: "readout" }];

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
