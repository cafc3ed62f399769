// The chart of error while training.
import type { Experiment } from "../../runtime/core-types";
import { type Chart, type Level, rateAxis } from "../../views/chart";
import { percent, short } from "../../views/format";
import { type Series, runLines } from "../common/run-lines";
import { boardSide } from "../common/settings";
import type { LabRun } from "../../runtime/lab-run";
import { PAPER_FIGURES } from "./paper";

const SERIES: Series[] = [
  { metric: "path_error", label: "path", tone: "path" },
  { metric: "distractor_error", label: "distractor", tone: "distractor" },
];

const OVERALL: Series = { metric: "error", label: "all", tone: "ink" };

export function errorChart(
  settings: Experiment,
  runs: LabRun[],
  run?: LabRun,
  upTo = Infinity,
  cursor?: number,
): Chart {
  const experiment = run?.experiment ?? settings;
  const { net, train } = experiment;
  const paper = PAPER_FIGURES.find(
    ({ kind, depth }) => boardSide(experiment) === 15 && kind === net.kind && depth === net.depth,
  )?.metrics;
  const series = paper?.error === undefined ? SERIES : [...SERIES, OVERALL];
  const levels: Level[] = series.flatMap(({ metric, tone }) => {
    const value = paper?.[metric];
    return value === undefined ? [] : { tone, value, label: "paper", fromPaper: true };
  });
  const tags = run?.baselines.tags?.path_error;
  if (tags !== undefined) levels.push({ tone: "path", value: tags, label: "tags, path" });
  const lines = runLines(series, runs, run, train.samples, upTo);
  const ends = lines.flatMap(({ label, points }) =>
    label ? `${label} ${percent(points.at(-1)?.[1] ?? 0)}` : [],
  );
  return {
    x: { label: "Training boards", domain: [0, train.samples], format: short },
    y: rateAxis("Pixels wrong", 0.001),
    lines,
    levels,
    cursor,
    summary: run
      ? `Error while training, now: ${ends.join(", ")}.`
      : "Error while training. Nothing is trained yet.",
  };
}
