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
  /** Each cell that it cites, as its study and its index there. */
  cells: [study: string, index: number][];
  /** The work that it opens, which holds all of those cells. */
  link: {
    experiment: Experiment;
    trained?: string;
    seeds?: number;
    view?: Record<string, string | number | boolean>;
  };
}

export interface Report {
  sections: { title: string; claims: Claim[] }[];
  /** Our maze rule beside the published networks. */
  learned: { headings: string[]; rows: string[][]; caveats: string };
  rules: [name: string, text: string][];
  verdicts: string;
  differences: [task: string, points: string[]][];
  studies: { name: string; title: string; command: string; minutes: number | null }[];
  tags: TagErrors;
  /** Each is of input-augmented networks of these depths. */
  hybrids: (Hybrid & { depths: number[] })[];
  importance: { mean_image: number[]; differences: number[][] };
}
