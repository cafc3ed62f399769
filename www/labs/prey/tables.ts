// Finished runs side by side: range networks by depth, and the two forms of decision network.
import { html } from "lit";
import type { Reads, RunResult, Trial } from "../../runtime/core-types";
import { count, duration, percent, short } from "../../views/format";
import { cell, cells, table, tableRow } from "../../views/table";
import { FORMS, PAPER_DEPTHS } from "./controls";
import { PAPER_ACCURACY, PAPER_RANGE_ERRORS } from "./curves";

/** Draws the button that trains a missing row. */
export type Offer = (network: string, depth: number, name: string) => unknown;

const shown = (rate?: number) => (rate === undefined ? "–" : percent(rate));
const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

/** What a run's result and a recorded trial both have. */
type Scored = Pick<Trial, "experiment" | "metrics" | "parameters" | "samples">;

const named = (name: string, hint: string, button?: unknown) =>
  html`${name} <span class="hint">${hint}</span> ${button}`;

export function rangeTable(finished: RunResult[], recorded: Trial[], offer: Offer) {
  const isRange = ({ experiment }: Scored) => experiment.net.kind === "range";
  const results = finished.filter(isRange);
  const trainedAt = ({ experiment: { train, net } }: Scored) => train.grow?.to ?? net.depth;
  const tested = results.flatMap(({ experiment }) => [
    experiment.net.depth,
    ...(experiment.eval.depths ?? []),
  ]);
  const columns = ascending([...PAPER_DEPTHS, ...tested]);
  const rows = ascending([...PAPER_DEPTHS, ...results.map(trainedAt)]).flatMap((depth) => {
    const [name, paper] = [`${depth} steps`, cell(shown(PAPER_RANGE_ERRORS[depth]), "paper")];
    const errors = ({ experiment: { net }, metrics }: Scored) => {
      const at = (steps: number) => metrics[steps === net.depth ? "error" : `error_at_${steps}`];
      return columns.map((steps) => cell(shown(at(steps)), steps === depth ? "own" : ""));
    };
    const here = results.filter((result) => trainedAt(result) === depth);
    const standIn = recorded.find((trial) => isRange(trial) && trainedAt(trial) === depth);
    const button = offer("range", depth, `a range network at ${depth} steps`);
    if (here.length === 0)
      return standIn
        ? tableRow(named(name, "recorded", button), errors(standIn), paper)
        : tableRow(name, cell(button, "", columns.length), paper);
    return here.map((result) => {
      const { net, seed } = result.experiment;
      const kind = `${net.shared ? "shared" : "per pixel"}${here.length > 1 ? `, seed ${seed}` : ""}`;
      return tableRow(named(name, kind), errors(result), paper);
    });
  });
  const headings = columns.map((steps) => `Tested at ${steps}`);
  return table("Range errors", ["Trained at", ...headings, "Paper, 20×20"], rows);
}

export function decisionTable(finished: RunResult[], recorded: Trial[], offer: Offer) {
  const rows = (Object.keys(FORMS) as Reads[]).map((reads) => {
    const isOfForm = ({ experiment }: Scored) => experiment.net.decision?.reads === reads;
    const own = finished.findLast(isOfForm);
    const [result, name] = [own ?? recorded.find(isOfForm), `The ${FORMS[reads]}`];
    const paper = cell(shown(reads === "maps" ? PAPER_ACCURACY : undefined), "paper");
    const button = offer(reads, 15, `on the ${FORMS[reads]}`);
    if (!result) return tableRow(name, cell(button, "", 4), paper);
    const costs = cells([
      count(result.parameters),
      short(result.samples),
      // A recorded time is of another machine.
      own ? duration(own.seconds) : "–",
    ]);
    const accuracy = cell(shown(result.metrics.accuracy), "own");
    return tableRow(own ? name : named(name, "recorded", button), costs, accuracy, paper);
  });
  const headings = ["Reads", "Weights", "Boards", "Time", "Right", "Paper, 20×20"];
  return table("Decision accuracies", headings, rows);
}
