// The table of each cell's best, median and spread.
import { html, nothing } from "lit";
import type { Trial } from "../../runtime/core-types";
import { count, short } from "../../views/format";
import { cells, table, tableRow } from "../../views/table";
import { metricFormat } from "../common/names";
import type { StudySeries, Entry } from "./series";

export function resultsTable({ entries, result }: StudySeries, onPick?: (trial: Trial) => void) {
  const format = metricFormat(result.metric);
  const row = ({ name, cell, trials, best }: Entry) => {
    const spread = cell.metrics[result.metric];
    const diverged = trials.filter(({ status }) => status === "diverged").length;
    const range = spread && [...new Set([spread.min, spread.max].map(format))].join(" – ");
    const figures = spread ? [format(spread.best), format(spread.median), range] : ["–", "–", "–"];
    const label = html`${best && onPick ? html`<button class="link" title="Open the best in its lab" @click=${() => onPick(best)}>${name}</button>` : name}
    ${cell.more_supervised ? html`<span title="More supervision than the paper's">○</span>` : nothing}`;
    const seeds = html`${trials.length}/${result.experiment.study?.seeds}${diverged ? html`, <span class="problem">${diverged} diverged</span>` : nothing}`;
    const sizes = [trials[0]?.neurons, trials[0]?.parameters].map((it) => (it ? count(it) : "–"));
    return tableRow(
      label,
      cells([...figures, seeds, short(cell.experiment.train.samples), ...sizes]),
    );
  };
  const headings = "Network Best Median Range Seeds Samples Neurons Parameters".split(" ");
  return table("Each network's figures", headings, entries.map(row));
}
