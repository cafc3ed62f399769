// The networks that the lab compares, each as a variation on the SHANN being edited.
import type { Description, Experiment } from "../../runtime/core-types";
import type { Tone } from "../../views/theme";

export type Role = "snn" | "dnn" | "shann" | "wide";

export const PAPER_ROLES: Role[] = ["snn", "dnn", "shann"];

export const LOOKS: Record<Role, { name: string; tone: Tone }> = {
  snn: { name: "SNN", tone: "shallow" },
  dnn: { name: "DNN", tone: "hierarchical" },
  shann: { name: "SHANN", tone: "ink" },
  wide: { name: "Wide DNN", tone: "stray" },
};

export const shannShape = ({ net }: Experiment) => net.shann ?? { width: 0, d_in: 0 };

export class Family {
  readonly members: Record<Role, Experiment>;

  constructor(readonly base: Pick<Description, "experiment" | "matched_width">) {
    const { experiment, matched_width } = base;
    const dnn = this.withShallow(0);
    this.members = {
      snn: { ...dnn, net: { ...dnn.net, depth: 1 } },
      dnn,
      shann: experiment,
      wide: { ...dnn, net: { ...dnn.net, shann: { width: matched_width ?? 1, d_in: 0 } } },
    };
  }

  withShallow(d_in: number): Experiment {
    const { experiment } = this.base;
    return {
      ...experiment,
      net: { ...experiment.net, shann: { ...shannShape(experiment), d_in } },
    };
  }

  /** Each eighth of the width, as in the paper. */
  get sweep(): number[] {
    const { width } = shannShape(this.base.experiment);
    return [
      ...new Set(Array.from({ length: 9 }, (_, eighths) => Math.round((width * eighths) / 8))),
    ];
  }
}

/** The experiment with `count` seeds, from its own. */
export function withSeeds(experiment: Experiment, count: number): Experiment[] {
  return Array.from({ length: count }, (_, index) => ({
    ...experiment,
    seed: experiment.seed + index,
  }));
}
