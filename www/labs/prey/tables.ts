// Finished runs side by side: range networks by depth, and the two forms of decision network.
import { html } from "lit";
import type { Reads } from "../../runtime/core-types";
import { count, duration, percent, short } from "../../views/format";
import { table } from "../../views/table";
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
    const paper = html`<td class="paper">${shown(PAPER_RANGE_ERRORS[depth])}</td>`;
    const here = results.filter((result) => trainedAt(result) === depth);
    if (here.length === 0) {
      const button = offer("range", depth, `a range network at ${depth} steps`);
      return html`<tr>
        <th scope="row">${depth} steps</th>
        <td colspan=${columns.length}>${button}</td>
        ${paper}
      </tr>`;
    }
    return here.map(({ experiment: { net, seed }, metrics }) => {
      const at = (steps: number) => metrics[steps === net.depth ? "error" : `error_at_${steps}`];
      const kind = `${net.shared ? "shared" : "per pixel"}${here.length > 1 ? `, seed ${seed}` : ""}`;
      return html`<tr>
        <th scope="row">${depth} steps <span class="hint">${kind}</span></th>
        ${columns.map((steps) => html`<td class=${steps === depth ? "own" : ""}>${shown(at(steps))}</td>`)}
        ${paper}
      </tr>`;
    });
  });
  return table(
    "Range errors",
    ["Trained at", ...columns.map((steps) => `Tested at ${steps}`), "Paper, 20×20"],
    rows,
  );
}

export function decisionTable(latest: (reads: Reads) => LabRun | undefined, offer: Offer) {
  const rows = (Object.keys(FORMS) as Reads[]).map((reads) => {
    const result = latest(reads)?.result;
    const cells = result
      ? html`<td>${count(result.parameters)}</td>
          <td>${short(result.samples)}</td>
          <td>${duration(result.seconds)}</td>
          <td class="own">${shown(result.metrics.accuracy)}</td>`
      : html`<td colspan="4">${offer(reads, 15, `on the ${FORMS[reads]}`)}</td>`;
    return html`<tr>
      <th scope="row">The ${FORMS[reads]}</th>
      ${cells}
      <td class="paper">${shown(reads === "maps" ? PAPER_ACCURACY : undefined)}</td>
    </tr>`;
  });
  return table(
    "Decision accuracies",
    ["Reads", "Weights", "Boards", "Time", "Right", "Paper, 20×20"],
    rows,
  );
}
