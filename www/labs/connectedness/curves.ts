// The chart of error while training.
import { rateAxis } from "../../views/chart";
import { type Curves, type Series, level, runChart, runLines } from "../common/run-chart";
import { boardSide } from "../common/settings";
import { PAPER_FIGURES } from "./paper";

const PATH: Series = ["path_error", "path", "path"];
const DISTRACTOR: Series = ["distractor_error", "distractor", "distractor"];

export function errorChart(curves: Curves) {
  const [{ experiment, run }, { net, train }] = [curves, curves.experiment];
  const paper = PAPER_FIGURES.find(
    ({ kind, depth }) => boardSide(experiment) === 15 && kind === net.kind && depth === net.depth,
  )?.metrics;
  const series = [PATH, DISTRACTOR];
  if (paper?.error !== undefined) series.push(["error", "all", "ink"]);
  return runChart(
    "Error",
    train.samples,
    rateAxis("Pixels wrong", 0.001),
    runLines(series, curves),
    [
      ...series.flatMap(([metric, , tone]) => level("paper", tone, paper?.[metric])),
      ...level("tags, path", "path", run?.baselines.tags?.path_error),
    ],
  );
}
