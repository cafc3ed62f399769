// The text under each lab. It is below the fold, so it loads after the first picture.
import { compare } from "./compare";
import { connectedness } from "./connectedness";
import { learn } from "./learn";
import { prey } from "./prey";
import { shann } from "./shann";
import { tags } from "./tags";
import { wiring } from "./wiring";

declare module "../../assets/registry" {
  interface Assets {
    prose: { PROSE: typeof PROSE };
  }
}

/** Each is given the list of its page's setups, to place. */
export const PROSE = { learn, connectedness, prey, tags, shann, wiring, compare };
