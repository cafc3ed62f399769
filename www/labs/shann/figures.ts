// The four panels of the paper's Figure 2, from the runs so far: means over seeds, and their range.
import type { CurvePoint, Experiment, RunResult, StudyResult } from "../../runtime/core-types";
import type { Axis, Chart, Line } from "../../views/chart";
import { short } from "../../views/format";
import type { Tone } from "../../views/theme";
import { metricChart } from "../common/metric-chart";
import { Family, LOOKS, type Role, shannShape } from "./family";

export interface Measured {
  curve: CurvePoint[];
  result?: Pick<RunResult, "metrics" | "parameters">;
}

/** What the figures are drawn from: the lab's own runs, or recorded ones. */
export interface Measurements {
  family: Family;
  roles: Role[];
  seeds: number;
  /** An experiment's runs, one for each seed that has started. */
  runsOf: (experiment: Experiment) => Measured[];
}

/** The recorded study has one cell for each network, and its widest is the wide DNN. */
export function measurementsOf(
  { experiment, cells, trials }: StudyResult,
  roles: Role[],
): Measurements {
  const widest = Math.max(...cells.map((cell) => shannShape(cell.experiment).width));
  const runsOf = ({ net }: Experiment) =>
    trials
      .filter((trial) => JSON.stringify(trial.experiment.net) === JSON.stringify(net))
      .map((trial) => ({ curve: trial.curve, result: trial }));
  const family = new Family({ experiment, matched_width: widest });
  return { family, roles, seeds: experiment.study?.seeds ?? 1, runsOf };
}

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
  constructor(private readonly from: Measurements) {}

  whileTraining(metric: string): Chart {
    const { samples: total, batch } = this.from.family.base.experiment.train;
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
    const { family, runsOf } = this.from;
    const { width } = shannShape(family.members.shann);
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
    const { depth } = this.from.family.members.shann.net;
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
    return this.from.roles.map((role) =>
      line(
        LOOKS[role].name,
        LOOKS[role].tone,
        samples(this.from.runsOf(this.from.family.members[role])),
        dotted,
      ),
    );
  }
}
