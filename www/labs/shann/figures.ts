// The four panels of the paper's Figure 2, from the runs so far: means over seeds, and their range.
import type { Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";
import type { Axis, Chart, Line } from "../../views/chart";
import { percent, short } from "../../views/format";
import type { Tone } from "../../views/theme";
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

const valuesIn = (lines: Line[]) =>
  lines.flatMap(({ band = [] }) => band.flatMap(([, low, high]) => [low, high]));

function accuracyAxis(values: number[]): Axis {
  const shown = values.length > 0 ? values : [0.8, 0.89];
  const [low, high] = [Math.floor(50 * Math.min(...shown)), Math.ceil(50 * Math.max(...shown))];
  return { label: "Accuracy", domain: [Math.min(low, high - 1) / 50, high / 50], format: percent };
}

function chart(
  title: string,
  x: Axis,
  y: Axis,
  lines: Line[],
  levels: Chart["levels"] = [],
): Chart {
  const ends = lines.flatMap(({ label = "", points }) =>
    points.slice(-1).map(([, value]) => `${label} ${y.format(value)}`),
  );
  return {
    x,
    y,
    lines,
    levels,
    summary: `${title}: ${ends.join(", ") || "nothing is trained yet"}.`,
  };
}

export class Figures {
  constructor(
    private readonly family: Family,
    private readonly roles: Role[],
    private readonly runsOf: RunsOf,
  ) {}

  error(): Chart {
    const lines = this.curves("reconstruction_mse");
    const top = Math.ceil(100 * Math.max(0.03, ...valuesIn(lines))) / 100;
    return chart(
      "Reconstruction error",
      this.steps(),
      { label: "Squared error", domain: [0, top], format: errorText },
      lines,
    );
  }

  accuracy(): Chart {
    const lines = this.curves("accuracy");
    return chart("Accuracy", this.steps(), accuracyAxis(valuesIn(lines)), lines);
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
    const x: Axis = {
      label: "Shallow units a layer",
      domain: [0, width],
      format: String,
      ticks: family.sweep,
    };
    return chart(
      "Accuracy by shallow units",
      x,
      accuracyAxis([...valuesIn(lines), ...levels.map(({ value }) => value)]),
      lines,
      levels,
    );
  }

  byLayer(): Chart {
    const layers = Array.from(
      { length: this.family.members.shann.net.depth },
      (_, index) => index + 1,
    );
    const lines = this.lines(
      (runs) =>
        layers.map((layer) => [
          layer,
          runs.flatMap(({ curve }) => curve.at(-1)?.metrics[`accuracy_layer_${layer}`] ?? []),
        ]),
      true,
    );
    const x: Axis = {
      label: "Layer",
      domain: [1, layers.length],
      format: String,
      ticks: layers.length <= 12 ? layers : undefined,
    };
    return chart("Accuracy by layer", x, accuracyAxis(valuesIn(lines)), lines);
  }

  private steps(): Axis {
    const { samples, batch } = this.family.base.experiment.train;
    return { label: "Training steps", domain: [0, Math.ceil(samples / batch)], format: short };
  }

  private curves(metric: string): Line[] {
    const { batch } = this.family.base.experiment.train;
    return this.lines((runs) => {
      const longest = runs.reduce(
        (best, { curve }) => (curve.length > best.length ? curve : best),
        runs[0]?.curve ?? [],
      );
      return longest.map(({ samples }, point) => [
        samples / batch,
        runs.flatMap(({ curve }) => curve[point]?.metrics[metric] ?? []),
      ]);
    });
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
