// Which lab shows which experiment.
import { html } from "lit";
import type { Description } from "../runtime/core-types";
import { viewer } from "../runtime/pool";
import { PANELS } from "./connectedness/lab";

export interface LabOptions {
  show?: string[];
  autoplay: boolean;
}

export interface Lab {
  panels: string[];
  render(options: LabOptions): unknown;
}

/** A lab has a hand-derived and a trained network. `given` is one, and the other is a preset. */
export async function prepareLab(given: Description): Promise<Lab> {
  const { net, task } = given.experiment;
  const handDerived = net.kind === "tags";
  const other = await viewer().call((api) =>
    api.describe(handDerived ? "edge/discover" : "edge/tags", { task }),
  );
  const [trained, tags] = handDerived ? [other, given] : [given, other];
  return {
    panels: Object.keys(PANELS),
    render: ({ show, autoplay }) =>
      html`<wirelab-connectedness
        .initial=${trained}
        .initialTags=${tags}
        .show=${show}
        ?autoplay=${autoplay}
      ></wirelab-connectedness>`,
  };
}
