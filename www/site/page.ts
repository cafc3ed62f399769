import type { LabName } from "../labs";

export interface Page {
  route: LabName;
  name: string;
  question: string;
  lead: string;
  preset: string;
  /** To the preset. */
  changes?: object;
  /** Whether it trains one network at a time, which Compare can then repeat over seeds. */
  repeats?: boolean;
  /** The panels that it opens on, if it reads as an article. Its prose places the others. */
  opening?: string[];
}
