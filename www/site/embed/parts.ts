// What the Embed page calls each lab's panels and controls.
import type { LabName } from "../../labs";

interface Parts {
  /** By their names in `show`. */
  panels: Record<string, string>;
  /** Each with the panels that it stands in. */
  controls: Record<string, [label: string, ...panels: string[]]>;
  /** The panels that are ticked at first. */
  usual: string[];
  usualIfTrained?: string[];
}

const FILES = "Export and Open";

const TRAINING: Parts["controls"] = {
  network: ["Choice of network", "wiring"],
  depth: ["Depth", "wiring"],
  recipe: ["Recipe", "wiring"],
  seed: ["Seed", "wiring"],
  train: ["Train", "wiring", "decisions", "tables"],
  settings: ["More settings", "wiring"],
  snapshots: ["Snapshot slider", "chart"],
};

const INSIDE = {
  table: "The rule's table",
  population: "Recording and silencing",
  rewire: "Comparing wirings",
};
const ALL_INSIDE = { inside: "Look inside", ...INSIDE, pair: "Two side by side" };

export const PARTS: Record<LabName, Parts> = {
  learn: {
    panels: {
      tasks: "Choice of task",
      examples: "Training boards",
      board: "Large board",
      wiring: "Wiring",
      chart: "While training",
      ...ALL_INSIDE,
      runs: FILES,
    },
    controls: {
      boards: ["New and Clear", "board"],
      size: ["Board size", "board"],
      tools: ["Drawing tool", "board"],
      steps: ["Step slider", "board"],
      editor: ["Editing the wiring", "wiring"],
      seed: ["Seed", "wiring"],
      train: ["Train", "wiring"],
      settings: ["More settings", "wiring"],
      snapshots: ["Snapshot slider", "chart"],
    },
    usual: ["board", "wiring"],
  },
  connectedness: {
    panels: {
      input: "Input",
      tags: "Hand-derived tags",
      learned: "Learned network",
      wiring: "Wiring",
      chart: "Error while training",
      weights: "What it learned",
      unit: "One unit",
      ...ALL_INSIDE,
      runs: FILES,
    },
    controls: {
      boards: ["Example boards", "input"],
      size: ["Board size", "input"],
      steps: ["Step slider", "tags", "learned"],
      rule: ["Hand-set weights", "weights"],
      ...TRAINING,
    },
    usual: ["input", "tags"],
    usualIfTrained: ["input", "learned", "wiring"],
  },
  prey: {
    panels: {
      board: "Ranges",
      territory: "Territory",
      learned: "Learned ranges",
      wiring: "Network",
      circuit: "Two-neuron circuit",
      decisions: "Trained decisions",
      chart: "Training curve",
      tables: "Tables",
      inside: ALL_INSIDE.inside,
      ...INSIDE,
      runs: FILES,
    },
    controls: {
      boards: ["New and Clear", "board"],
      predators: ["Predators", "board"],
      steps: ["Step slider", "board", "learned"],
      ranges: ["Source of ranges", "wiring"],
      ...TRAINING,
    },
    usual: ["board", "territory", "circuit"],
    usualIfTrained: ["board", "learned", "wiring"],
  },
  tags: {
    panels: {
      board: "Board",
      readout: "Readout",
      arrivals: "Arrivals",
      rules: "Rules",
      tags: "Tags and seeds",
      probe: "Probe",
      files: FILES,
    },
    controls: {
      tools: ["Drawing tool", "board"],
      steps: ["Step slider", "board"],
      fill: ["All on, all off", "board"],
      mapped: ["Choice of tag", "arrivals"],
      example: ["Examples", "rules"],
      choices: ["Choice of rules", "rules"],
    },
    usual: ["board", "readout", "arrivals"],
  },
  shann: {
    panels: {
      pad: "Drawing pad",
      reconstructions: "Reconstructions",
      wiring: "Wiring",
      error: "Reconstruction error",
      accuracy: "Accuracy",
      sweep: "By shallow units",
      layers: "By layer",
      table: "Final figures",
      importance: "Importance maps",
      data: FILES,
    },
    controls: {
      clear: ["Clear", "pad"],
      shallow: ["Shallow units", "wiring"],
      train: ["Train", "wiring", "sweep", "table"],
      seeds: ["Number of seeds", "wiring"],
      settings: ["More settings", "wiring"],
    },
    usual: ["reconstructions", "wiring"],
  },
  wiring: {
    panels: {
      layers: "Layers",
      wiring: "Wiring",
      answer: "Its answer",
      chart: "While training",
      ...ALL_INSIDE,
      runs: FILES,
    },
    controls: {
      example: ["Examples", "layers"],
      steps: ["Step slider", "answer"],
      seed: ["Seed", "wiring"],
      train: ["Train", "wiring"],
      settings: ["More settings", "wiring"],
      snapshots: ["Snapshot slider", "chart"],
    },
    usual: ["layers", "wiring", "answer", "chart"],
  },
  compare: {
    panels: {
      setup: "Study",
      error: "Error",
      path: "Path error",
      distractor: "Distractor error",
      neurons: "By neurons",
      parameters: "By parameters",
      curves: "Training curves",
      halving: "Successive halving",
      length: "By length",
      table: "Table",
      files: FILES,
      hybrid: "Hybrid",
      stress: "Stress",
      perceptron: "Perceptron",
      pyramid: "Pyramid",
    },
    controls: {
      example: ["Examples", "setup"],
      sweep: ["Sweep and seeds", "setup"],
      train: ["Run", "setup"],
      settings: ["More settings", "setup"],
    },
    usual: ["setup", "error"],
  },
};
