// The chart of a lab's runs while they train.
import type { Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";
import type { Axis, Chart, Level, Line } from "../../views/chart";
import { percent, short } from "../../views/format";
import type { Tone } from "../../views/theme";

export type Series = [metric: string, label: string, tone: Tone];

/** What a chart is drawn from. A replay draws the shown run only as far as `upTo`. */
export interface Curves {
  experiment: Experiment;
  runs: LabRun[];
  run?: LabRun;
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
