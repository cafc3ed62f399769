// Generated from the Rust types by:
// WIRELAB_WRITE_TYPES=1 cargo test --release --lib typescript

import type { LabKind, NetKind } from "./core-types";

interface Facts { title: string; lab: LabKind | null; masked: boolean; by_hand: boolean; recurrent: boolean }

export const NETWORKS: Record<NetKind, Facts> = {
  "neighbours": {
    "title": "Neighbours",
    "lab": "connectedness",
    "masked": true,
    "by_hand": false,
    "recurrent": true
  },
  "square": {
    "title": "5×5 square",
    "lab": "connectedness",
    "masked": true,
    "by_hand": false,
    "recurrent": true
  },
  "tied": {
    "title": "Tied, dense",
    "lab": "connectedness",
    "masked": false,
    "by_hand": false,
    "recurrent": true
  },
  "input-augmented": {
    "title": "Input-augmented",
    "lab": "connectedness",
    "masked": false,
    "by_hand": false,
    "recurrent": false
  },
  "deep": {
    "title": "Deep",
    "lab": "connectedness",
    "masked": false,
    "by_hand": false,
    "recurrent": false
  },
  "tags": {
    "title": "Tags",
    "lab": "connectedness",
    "masked": false,
    "by_hand": true,
    "recurrent": true
  },
  "circuit": {
    "title": "Circuit",
    "lab": "prey",
    "masked": false,
    "by_hand": true,
    "recurrent": true
  },
  "range": {
    "title": "Range",
    "lab": "prey",
    "masked": true,
    "by_hand": false,
    "recurrent": true
  },
  "decision": {
    "title": "Decision",
    "lab": "prey",
    "masked": false,
    "by_hand": false,
    "recurrent": true
  },
  "shann": {
    "title": "SHANN",
    "lab": "shann",
    "masked": false,
    "by_hand": false,
    "recurrent": false
  },
  "rule": {
    "title": "Rule",
    "lab": "learn",
    "masked": false,
    "by_hand": false,
    "recurrent": true
  },
  "custom": {
    "title": "Custom",
    "lab": null,
    "masked": false,
    "by_hand": false,
    "recurrent": true
  }
};

/** What each task that a rule has a generator for asks. */
export const QUESTIONS: Record<string, string> = {
  "maze": "Which is the way from S to G?",
  "loops": "Which are the shortest ways from S to G?",
  "trace": "What can be reached from S?",
  "territory": "Which seed is nearer to each pixel, around the walls?",
  "parity": "Where is the count of marks so far odd?",
  "edge": "Which pixels are connected to the edge?"
};
