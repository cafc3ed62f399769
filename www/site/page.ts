import type { LabName } from "../labs";

/** A "try this" link, at `#/ROUTE/NAME`. */
interface Setup {
  name: string;
  title: string;
  about: string;
  experiment: object;
  homework?: object;
}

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
  setups: Setup[];
}
