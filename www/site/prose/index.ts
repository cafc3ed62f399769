// Each lab's text, with the panels that each chapter speaks of. It loads after the first picture.
import type { LabName } from "../../labs";
import type { Chapter } from "../../views/panels";
import { compare } from "./compare";
import { connectedness } from "./connectedness";
import { learn } from "./learn";
import { prey } from "./prey";
import { shann } from "./shann";
import { tags } from "./tags";
import { wiring } from "./wiring";

export { SETUPS } from "./setups";
export { partOfCompare, partsOfCompare } from "./parts-of-compare";

declare module "../../assets/registry" {
  interface Assets {
    prose: typeof import("./index");
  }
}

/** Each is given the list of its page's setups, to place. */
export const PROSE: Record<LabName, (setups: unknown) => Chapter[]> = {
  learn,
  connectedness,
  prey,
  tags,
  shann,
  wiring,
  compare,
};
