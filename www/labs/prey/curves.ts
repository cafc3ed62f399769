// The charts of a range network's error and a decision network's accuracy while training.
import { type Axis, type Chart, rateAxis } from "../../views/chart";
import { percent } from "../../views/format";
import { type Curves, type Series, level, runChart, runLines } from "../common/run-chart";
import { boardSide, wiringName } from "../common/settings";

/** Larsen and Druckmann's best range networks, by the steps that they were trained at. */
export const PAPER_RANGE_ERRORS: Partial<Record<number, number>> = {
  7: 0.035,
  10: 1.5e-5,
  12: 9e-6,
};
export const PAPER_ACCURACY = 0.902;

export function trainingChart({ experiment, run, upTo, runs: all }: Curves): Chart {
  const { net, train } = experiment;
  const runs = all.filter((other) => other.experiment.net.kind === net.kind);
  const paper = (value?: number) =>
    level("paper", "muted", boardSide(experiment) === 20 ? value : undefined);
  if (!net.decision) {
    const lines = runLines([["error", "range", "ink"]], { experiment, runs, run, upTo });
    const y = rateAxis("Pixels wrong", 1e-5);
    return runChart("Error", train.samples, y, lines, paper(PAPER_RANGE_ERRORS[net.depth]));
  }
  const end = Math.max(train.samples, ...runs.map(({ progress }) => progress.samples));
  const lines = ["maps", "shelter"].flatMap((reads) => {
    const ofForm = runs.filter((other) => wiringName(other.experiment) === reads);
    const isShown = run && ofForm.includes(run);
    const series: Series = ["accuracy", reads, isShown ? "ink" : "muted"];
    const shown = isShown ? { run, upTo } : { run: ofForm.at(-1) };
    return runLines([series], { experiment, runs: ofForm, ...shown }, end);
  });
  const y: Axis = {
    label: "Decisions right",
    domain: [0.4, 1],
    format: percent,
    ticks: [0.5, 0.75, 1],
  };
  const chart = runChart("Accuracy", end, y, lines, [
    ...paper(net.depth === 15 ? PAPER_ACCURACY : undefined),
    ...level("circuit", "muted", run?.baselines.circuit?.accuracy),
  ]);
  // The two forms' budgets are far apart, so boards are on a log scale.
  const ticks = [0, Math.min(end, 1e3), 1e4, 1e5, 1e6, 1e7, 1e8].filter((tick) => tick <= end);
  return { ...chart, x: { ...chart.x, ticks, linearBelow: 300 } };
}
