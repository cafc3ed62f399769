// How training went: its chart, and its verdict.
import { html } from "lit";
import type { RunResult } from "../../runtime/core-types";
import type { Axis, Chart } from "../../views/chart";
import { count, percent } from "../../views/format";
import { type Curves, level, runChart, runLines } from "../common/run-chart";
import { shareTask } from "../common/settings";
import { Training } from "../common/training";
import { chartPanel } from "../common/training-panels";

export function solvedChart(training: Training) {
  const draw = (curves: Curves): Chart => {
    const { experiment, run } = curves;
    const end = Math.max(run?.progress.total ?? 0, experiment.train.samples);
    const runs = curves.runs.filter((run) => shareTask(run.experiment, experiment));
    const lines = runLines([["solved", " ", "path"]], { ...curves, runs }, end);
    // The last attempt need not be the one that was kept, which then has a mark of its own.
    const attempts = training.runs.shown?.result?.attempts ?? [];
    const kept = attempts.slice(0, -1).find(({ kept }) => kept);
    const y: Axis = {
      label: "Small boards solved",
      domain: [0, 1],
      format: percent,
      ticks: [0, 0.5, 1],
    };
    return {
      ...runChart("Boards solved", end, y, lines, level("kept", "path", kept?.metrics.solved)),
      labelRoom: kept ? 76 : 44,
    };
  };
  return chartPanel(training, "While training", draw);
}

export function verdict({
  metrics: { solved = 0, solved_larger: larger },
  experiment,
  notes,
  attempts = [],
}: RunResult) {
  const { size = 0, boards = 0 } = experiment.eval.larger ?? {};
  const beyond =
    larger === undefined
      ? ""
      : `, and ${percent(larger)} of ${count(boards)} larger ones, of size ${size}`;
  const tries =
    attempts.length > 1
      ? `It kept the best of ${attempts.length} attempts, which follow one another on the chart.`
      : "";
  return html`<b class=${solved === 1 && (larger ?? 1) === 1 ? "good" : ""}
      >It solves ${percent(solved)} of the test boards${beyond}.</b
    >
    ${tries} ${notes.join(" ")}`;
}
