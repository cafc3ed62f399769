import type { Network } from "../../runtime/messages";
import type { Downloads } from "../../work/downloads";
import type { Traced } from "./run-chart";

/** A recorded network that a lab shows until it has a run of its own. */
export interface StandIn {
  name: "Recorded" | "Pretrained";
  status: string;
  /** For an exported chart, if `run` does not have the settings that it was made with. */
  caption?: string[];
  /** These two are there once it has loaded. */
  network?: Network;
  run?: Traced;
  files: Downloads[];
}
