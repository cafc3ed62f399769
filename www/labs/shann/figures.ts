// The four panels of the paper's Figure 2, from the runs so far: means over seeds, and their range.
import type { Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";
import type { Axis, Chart, Line } from "../../views/chart";
import { short } from "../../views/format";
import type { Tone } from "../../views/theme";
import { metricChart } from "../compare/axes";
import { type Family, LOOKS, type Role, shapeOf } from "./family";

type Measured = Pick<LabRun, "curve" | "result">;

/** An experiment's runs, one for each seed that has started. */
type RunsOf = (experiment: Experiment) => Measured[];

/** Each place along the x axis, with every seed's value there. */
type Samples = [x: number, values: number[]][];

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
export const errorText = (error: number): string => error.toFixed(4);

export function finalValues(runs: Measured[], metric: string): number[] {
  return runs.flatMap(({ result }) => result?.metrics[metric] ?? []);
}

function line(label: string, tone: Tone, samples: Samples, dotted = false): Line {
  const known = samples.filter(([, values]) => values.length > 0);
  return {
    label,
    tone,
    dotted: dotted || known.length === 1,
    points: known.map(([x, values]) => [x, mean(values)]),
    band: known.map(([x, values]) => [x, Math.min(...values), Math.max(...values)]),
  };
}

export class Figures {
  constructor(
    private readonly family: Family,
    private readonly roles: Role[],
    private readonly runsOf: RunsOf,
  ) {}

  whileTraining(metric: string): Chart {
    const { samples: total, batch } = this.family.base.experiment.train;
    const lines = this.lines((runs) => {
      const longest = runs.toSorted((a, b) => b.curve.length - a.curve.length)[0]?.curve ?? [];
      return longest.map(({ samples }, point) => [
        samples / batch,
        runs.flatMap(({ curve }) => curve[point]?.metrics[metric] ?? []),
      ]);
    });
    const x: Axis = {
      label: "Training steps",
      domain: [0, Math.ceil(total / batch)],
      format: short,
    };
    const chart = metricChart(metric, x, { lines });
    if (metric === "accuracy") return chart;
    // As in the paper, error is on a plain scale from zero.
    const top = Math.max(0.03, ...lines.flatMap(({ band = [] }) => band.map(([, , high]) => high)));
    return {
      ...chart,
      y: { label: chart.y.label, domain: [0, Math.ceil(100 * top) / 100], format: errorText },
    };
  }

  byShallowUnits(): Chart {
    const { family, runsOf } = this;
    const { width } = shapeOf(family.members.shann);
    const places = Array.from({ length: width + 1 }, (_, d_in) => d_in);
    const samples: Samples = places.map((d_in) => [
      d_in,
      finalValues(runsOf(family.withShallow(d_in)), "accuracy"),
    ]);
    const lines = [{ ...line("SHANN", "ink", samples, true), bare: true }];
    const levels = (["snn", "dnn"] as const).flatMap((role) => {
      const values = finalValues(runsOf(family.members[role]), "accuracy");
      return values.length > 0
        ? { tone: LOOKS[role].tone, label: LOOKS[role].name, value: mean(values) }
        : [];
    });
    const x: Axis = { label: "Shallow units a layer", domain: [0, width], format: String };
    return metricChart("accuracy", { ...x, ticks: family.sweep }, { lines, levels });
  }

  byLayer(): Chart {
    const { depth } = this.family.members.shann.net;
    const layers = Array.from({ length: depth }, (_, index) => index + 1);
    const at = (runs: Measured[], layer: number) =>
      runs.flatMap(({ curve }) => curve.at(-1)?.metrics[`accuracy_layer_${layer}`] ?? []);
    const lines = this.lines((runs) => layers.map((layer) => [layer, at(runs, layer)]), true);
    const ticks = depth <= 12 ? layers : undefined;
    return metricChart(
      "accuracy",
      { label: "Layer", domain: [1, depth], format: String, ticks },
      { lines },
    );
  }

  private lines(samples: (runs: Measured[]) => Samples, dotted = false): Line[] {
    return this.roles.map((role) =>
      line(
        LOOKS[role].name,
        LOOKS[role].tone,
        samples(this.runsOf(this.family.members[role])),
        dotted,
      ),
    );
  }
}
