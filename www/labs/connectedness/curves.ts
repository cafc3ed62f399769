// The chart of error while training.
import type { Experiment } from "../../runtime/core-types";
import { type Chart, type Level, rateAxis } from "../../views/chart";
import { percent, short } from "../../views/format";
import type { Tone } from "../../views/theme";
import { type Series, runLines } from "../common/run-lines";
import { boardSide } from "../common/settings";
import type { LabRun } from "../common/lab-run";

const SERIES: Series[] = [
  { metric: "path_error", label: "path", tone: "path" },
  { metric: "distractor_error", label: "distractor", tone: "distractor" },
];

/** Larsen and Druckmann's figures, by network and depth: each the best of 50, at 250 million boards. */
const PAPER: Partial<Record<string, [Tone, number][]>> = {
  "deep 2": [["ink", 0.0354]],
  "deep 25": [
    ["path", 0.0163],
    ["distractor", 0.0714],
  ],
  "input-augmented 15": [
    ["path", 0.021],
    ["distractor", 0.0463],
  ],
};

export function errorChart(
  settings: Experiment,
  runs: LabRun[],
  run?: LabRun,
  upTo = Infinity,
  cursor?: number,
): Chart {
  const experiment = run?.description.experiment ?? settings;
  const { net, train } = experiment;
  const paper = boardSide(experiment) === 15 ? (PAPER[`${net.kind} ${net.depth}`] ?? []) : [];
  const levels: Level[] = paper.map(([tone, value]) => ({
    tone,
    value,
    label: "paper",
    fromPaper: true,
  }));
  const tags = run?.baselines.tags?.path_error;
  if (tags !== undefined) levels.push({ tone: "path", value: tags, label: "tags" });
  const overall: Series[] = paper.some(([tone]) => tone === "ink")
    ? [{ metric: "error", label: "all", tone: "ink" }]
    : [];
  const lines = runLines([...SERIES, ...overall], runs, run, train.samples, upTo);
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
