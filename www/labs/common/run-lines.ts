import type { Line } from "../../views/chart";
import type { Tone } from "../../views/theme";
import type { LabRun } from "../../runtime/lab-run";

export interface Series {
  metric: string;
  label: string;
  tone: Tone;
}

/** The shown run's curves as far as `upTo`, over the other runs' as far as `xEnd`. */
export function runLines(
  series: Series[],
  runs: LabRun[],
  shown: LabRun | undefined,
  xEnd: number,
  upTo: number,
): Line[] {
  const ordered = [...runs.filter((run) => run !== shown), ...(shown ? [shown] : [])];
  return ordered.flatMap((run) => {
    const curve = run.curve.filter(({ samples }) => samples <= (run === shown ? upTo : xEnd));
    return series.map(({ metric, label, tone }) => ({
      tone,
      label: run === shown ? label : undefined,
      points: curve.map(({ samples, metrics }): [number, number] => [
        samples,
        metrics[metric] ?? 0,
      ]),
    }));
  });
}
