// The chart of a lab's runs while they train.
import type { CurvePoint, Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";
import type { Axis, Chart, Level, Line } from "../../views/chart";
import { percent, short } from "../../views/format";
import type { Tone } from "../../views/theme";

export type Series = [metric: string, label: string, tone: Tone];

/** As much of a run as a chart needs. */
export interface Traced extends Pick<LabRun, "experiment" | "baselines"> {
  curve: Pick<CurvePoint, "samples" | "metrics">[];
  progress: Pick<LabRun["progress"], "samples" | "total" | "attempts">;
}

export function recordedRun(experiment: Experiment, curve: Traced["curve"]): Traced {
  const samples = curve.at(-1)?.samples ?? 0;
  return { experiment, curve, baselines: {}, progress: { samples, total: samples, attempts: 0 } };
}

/** What a chart is drawn from. A replay draws the shown run only as far as `upTo`. */
export interface Curves {
  experiment: Experiment;
  runs: Traced[];
  run?: Traced;
  upTo?: number;
}

/** The shown run's curves, over the other runs' as far as `end`. */
export function runLines(series: Series[], curves: Curves, end = curves.experiment.train.samples) {
  const { runs, run: shown, upTo = Infinity } = curves;
  return [...runs.filter((run) => run !== shown), ...(shown ? [shown] : [])].flatMap((run) => {
    const curve = run.curve.filter(({ samples }) => samples <= (run === shown ? upTo : end));
    return series.map(([metric, label, tone]): Line => {
      const points: Line["points"] = curve.map((it) => [it.samples, it.metrics[metric] ?? 0]);
      return { tone, label: run === shown ? label : undefined, points };
    });
  });
}

export const level = (label: string, tone: Tone, value?: number): Level[] =>
  value === undefined ? [] : [{ tone, value, label, fromPaper: label === "paper" }];

export function runChart(name: string, end: number, y: Axis, lines: Line[], levels: Level[]) {
  const ends = lines.flatMap(({ label, points }) =>
    label ? `${label} ${percent(points.at(-1)?.[1] ?? 0)}`.trim() : [],
  );
  const summary = `${name} while training${ends[0] ? `, now: ${ends.join(", ")}` : ". Nothing is trained yet"}.`;
  const x: Axis = { label: "Training boards", domain: [0, end], format: short };
  return { x, y, lines, levels, summary } satisfies Chart;
}
