// What the program in `results/report/` writes.
import type { Experiment, Hybrid, StudyResult, TagErrors } from "./core-types";

declare module "../assets/registry" {
  interface Assets {
    report: Report;
    [study: `run-${string}`]: StudyResult;
  }
}

export interface Claim {
  source: string;
  claim: string;
  paper: string;
  paper_budget: string;
  ours: string[];
  our_budget: string;
  rule: string;
  verdict: string;
  command: string | null;
  experiment: Experiment;
  weights_sha256: string | null;
}

export interface Report {
  sections: { title: string; claims: Claim[] }[];
  rules: [name: string, text: string][];
  verdicts: string;
  differences: [task: string, points: string[]][];
  studies: { name: string; title: string; command: string; minutes: number | null }[];
  tags: TagErrors;
  /** Each is of input-augmented networks of these depths. */
  hybrids: (Hybrid & { depths: number[] })[];
  importance: { mean_image: number[]; differences: number[][] };
}
