// The table of final figures.
import { html } from "lit";
import { count, percent } from "../../views/format";
import { cell, cells, table, tableRow } from "../../views/table";
import { type Measured, errorText, finalValues, mean } from "./figures";

const COLUMNS: [heading: string, metric: string, format: (value: number) => string][] = [
  ["Error", "reconstruction_mse", errorText],
  ["Accuracy", "accuracy", percent],
  ["Converged", "converged_accuracy", percent],
  ["Dead units", "dead_units", (value) => String(Math.round(10 * value) / 10)],
];

/** The mean, and with several seeds their standard deviation. */
function figure(values: number[], format: (value: number) => string) {
  if (values.length === 0) return "–";
  const centre = mean(values);
  if (values.length === 1) return format(centre);
  const deviation = Math.sqrt(
    values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1),
  );
  return html`${format(centre)}<br /><span class="hint"
      >± ${format(Number(deviation.toPrecision(2)))}</span
    >`;
}

/** A row that has no runs shows `instead`, if it has one. */
export function resultsTable(rows: { name: string; runs: Measured[]; instead?: unknown }[]) {
  const row = ({ name, runs, instead }: (typeof rows)[number]) => {
    const weights = runs[0]?.result?.parameters;
    if (instead && runs.length === 0) return tableRow(name, cell(instead, "", 5));
    const figures = COLUMNS.map(([, metric, format]) => figure(finalValues(runs, metric), format));
    return tableRow(name, cells([weights ? count(weights) : "–", ...figures]));
  };
  const headings = COLUMNS.map(([heading]) => heading);
  return table("Final figures", ["Network", "Weights", ...headings], rows.map(row));
}
