// The table of each cell's best, median and spread.
import { html, nothing } from "lit";
import type { Trial } from "../../runtime/core-types";
import { count, short } from "../../views/format";
import { table } from "../../views/table";
import { metricFormat } from "./names";
import type { Arranged, Entry } from "./series";

export function resultsTable({ entries, result }: Arranged, onPick: (trial: Trial) => void) {
  const format = metricFormat(result.metric);
  const row = ({ name, cell, trials, best }: Entry) => {
    const spread = cell.metrics[result.metric];
    const diverged = trials.filter(({ status }) => status === "diverged").length;
    const figures = spread
      ? [
          format(spread.best),
          format(spread.median),
          [...new Set([spread.min, spread.max].map(format))].join(" – "),
        ]
      : ["–", "–", "–"];
    return html`<tr>
      <th scope="row">
        ${best ? html`<button class="link" title="Open the best in its lab" @click=${() => onPick(best)}>${name}</button>` : name}
        ${cell.more_supervised ? html`<span title="More supervision than the paper's">○</span>` : nothing}
      </th>
      ${figures.map((figure) => html`<td>${figure}</td>`)}
      <td>
        ${trials.length}/${result.experiment.study?.seeds}${diverged ? html`, <span class="problem">${diverged} diverged</span>` : nothing}
      </td>
      <td>${short(cell.experiment.train.samples)}</td>
      <td>${trials[0] ? count(trials[0].neurons) : "–"}</td>
      <td>${trials[0] ? count(trials[0].parameters) : "–"}</td>
    </tr>`;
  };
  const headings = [
    "Network",
    "Best",
    "Median",
    "Range",
    "Seeds",
    "Samples",
    "Neurons",
    "Parameters",
  ];
  return table("Each network's figures", headings, entries.map(row));
}
