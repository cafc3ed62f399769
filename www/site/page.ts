import type { LabName } from "../labs";
import type { Work } from "../work/work";

/** A "try this" link, at `#/ROUTE/NAME`. */
interface Setup {
  name: string;
  title: string;
  about: string;
  experiment: object;
  homework?: Work["homework"];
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
  /** The panels that it opens on, if it reads as an article. Its prose places the others. */
  opening?: string[];
  setups: Setup[];
}
