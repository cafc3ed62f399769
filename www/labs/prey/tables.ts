// Finished runs side by side: range networks by depth, and the two forms of decision network.
import { html } from "lit";
import type { Reads } from "../../runtime/core-types";
import { count, duration, percent, short } from "../../views/format";
import { cell, cells, table, tableRow } from "../../views/table";
import type { LabRun } from "../../runtime/lab-run";
import { FORMS, PAPER_DEPTHS } from "./controls";
import { PAPER_ACCURACY, PAPER_RANGE_ERRORS } from "./curves";

/** Draws the button that trains a missing row. */
export type Offer = (network: string, depth: number, name: string) => unknown;

const shown = (rate?: number) => (rate === undefined ? "–" : percent(rate));
const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

export function rangeTable(runs: LabRun[], offer: Offer) {
  const results = runs.flatMap(({ result }) =>
    result?.experiment.net.kind === "range" ? result : [],
  );
  const trainedAt = ({ experiment: { train, net } }: (typeof results)[number]) =>
    train.grow?.to ?? net.depth;
  const tested = results.flatMap(({ experiment }) => [
    experiment.net.depth,
    ...(experiment.eval.depths ?? []),
  ]);
  const columns = ascending([...PAPER_DEPTHS, ...tested]);
  const rows = ascending([...PAPER_DEPTHS, ...results.map(trainedAt)]).flatMap((depth) => {
    const paper = cell(shown(PAPER_RANGE_ERRORS[depth]), "paper");
    const here = results.filter((result) => trainedAt(result) === depth);
    const button = offer("range", depth, `a range network at ${depth} steps`);
    if (!here[0]) return tableRow(`${depth} steps`, cell(button, "", columns.length), paper);
    return here.map(({ experiment: { net, seed }, metrics }) => {
      const at = (steps: number) => metrics[steps === net.depth ? "error" : `error_at_${steps}`];
      const kind = `${net.shared ? "shared" : "per pixel"}${here.length > 1 ? `, seed ${seed}` : ""}`;
      const errors = columns.map((steps) => cell(shown(at(steps)), steps === depth ? "own" : ""));
      return tableRow(html`${depth} steps <span class="hint">${kind}</span>`, errors, paper);
    });
  });
  const headings = columns.map((steps) => `Tested at ${steps}`);
  return table("Range errors", ["Trained at", ...headings, "Paper, 20×20"], rows);
}

export function decisionTable(latest: (reads: Reads) => LabRun | undefined, offer: Offer) {
  const rows = (Object.keys(FORMS) as Reads[]).map((reads) => {
    const [{ result } = {}, name] = [latest(reads), `The ${FORMS[reads]}`];
    const paper = cell(shown(reads === "maps" ? PAPER_ACCURACY : undefined), "paper");
    if (!result)
      return tableRow(name, cell(offer(reads, 15, `on the ${FORMS[reads]}`), "", 4), paper);
    const costs = cells([
      count(result.parameters),
      short(result.samples),
      duration(result.seconds),
    ]);
    return tableRow(name, costs, cell(shown(result.metrics.accuracy), "own"), paper);
  });
  const headings = ["Reads", "Weights", "Boards", "Time", "Right", "Paper, 20×20"];
  return table("Decision accuracies", headings, rows);
}
