// The charts of a range network's error and a decision network's accuracy while training.
import type { Experiment } from "../../runtime/core-types";
import { type Chart, type Level, rateAxis } from "../../views/chart";
import { percent, short } from "../../views/format";
import type { LabRun } from "../../runtime/lab-run";
import { runLines } from "../common/run-lines";
import { boardSide } from "../common/settings";

/** Larsen and Druckmann's best range networks, by the steps that they were trained at. */
export const PAPER_RANGE_ERRORS: Partial<Record<number, number>> = {
  7: 0.035,
  10: 1.5e-5,
  12: 9e-6,
};
export const PAPER_ACCURACY = 0.902;

const readsOf = (run: LabRun) => run.experiment.net.decision?.reads;
const fromPaper = (value?: number): Level[] =>
  value === undefined ? [] : [{ tone: "muted", value, label: "paper", fromPaper: true }];

export function trainingChart(
  settings: Experiment,
  runs: LabRun[],
  run?: LabRun,
  upTo = Infinity,
  cursor?: number,
): Chart {
  const experiment = run?.experiment ?? settings;
  const { net, train } = experiment;
  const alike = runs.filter((other) => other.experiment.net.kind === net.kind);
  const asInPaper = boardSide(experiment) === 20;
  const latest = run?.curve.at(-1)?.metrics;
  const now = latest ? percent(latest.error ?? latest.accuracy ?? 0) : "nothing is trained yet";
  if (!net.decision) {
    return {
      x: { label: "Training boards", domain: [0, train.samples], format: short },
      y: rateAxis("Pixels wrong", 1e-5),
      lines: runLines(
        [{ metric: "error", label: "range", tone: "ink" }],
        alike,
        run,
        train.samples,
        upTo,
      ),
      levels: fromPaper(asInPaper ? PAPER_RANGE_ERRORS[net.depth] : undefined),
      cursor,
      summary: `Error while training: ${now}.`,
    };
  }
  // The two forms' budgets are far apart, so boards are on a log scale.
  const end = Math.max(train.samples, ...alike.map(({ progress }) => progress.samples));
  const lines = (["maps", "shelter"] as const).flatMap((reads) => {
    const ofForm = alike.filter((other) => readsOf(other) === reads);
    const shown = run && readsOf(run) === reads;
    const series = { metric: "accuracy", label: reads, tone: shown ? "ink" : "muted" } as const;
    return runLines([series], ofForm, shown ? run : ofForm.at(-1), end, shown ? upTo : end);
  });
  const circuit = run?.baselines.circuit?.accuracy;
  const ticks = [0, Math.min(end, 1e3), 1e4, 1e5, 1e6, 1e7, 1e8].filter((tick) => tick <= end);
  return {
    x: { label: "Training boards", domain: [0, end], format: short, ticks, linearBelow: 300 },
    y: { label: "Decisions right", domain: [0.4, 1], format: percent, ticks: [0.5, 0.75, 1] },
    lines,
    levels: [
      ...fromPaper(asInPaper && net.depth === 15 ? PAPER_ACCURACY : undefined),
      ...(circuit === undefined
        ? []
        : [{ tone: "muted" as const, value: circuit, label: "circuit" }]),
    ],
    cursor,
    summary: `Accuracy while training: ${now}.`,
  };
}
