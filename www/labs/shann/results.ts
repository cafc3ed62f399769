// What the lab says of its runs: the status under Train, and the table of final figures.
import { html, nothing } from "lit";
import { count, duration, percent, plural, short } from "../../views/format";
import { table } from "../../views/table";
import { errorText, finalValues, mean } from "./figures";
import type { QueuedRun, RunQueue } from "./queue";

export function queueStatus(queue: RunQueue, notice?: string) {
  const { batch, seconds, active, paused } = queue;
  const runs = batch.flatMap((experiment) => queue.get(experiment) ?? []);
  const total = batch.reduce((sum, { train }) => sum + train.samples, 0);
  const seen = runs.reduce((sum, { progress }) => sum + progress.samples, 0);
  const done = `${runs.filter(({ result }) => result).length} of ${plural(batch.length, "run")} done`;
  const fault = runs
    .map(
      ({ error, result }) => error?.message ?? (result?.status === "diverged" && result.notes[0]),
    )
    .find(Boolean);
  const text = () => {
    if (batch.length === 0) return "The weights are noise until you train.";
    if (!active)
      return runs.filter(({ result }) => result).length === batch.length
        ? `Trained ${plural(batch.length, "network")} in ${duration(seconds)}.`
        : `Stopped, with ${done}.`;
    if (paused) return `Paused, with ${done}.`;
    if (seen === 0) return "Starting…";
    if (seen === total) return "Training the last classifiers…";
    return `${done}, ${short(seen / seconds)} images a second. About ${duration((seconds * (total - seen)) / seen)} left.`;
  };
  return html`<div class="status">
    <progress aria-label="Training" max=${total || 1} value=${seen}></progress>
    <p class="hint" role="status" aria-live=${active && !paused ? "off" : "polite"}>
      ${text()} ${fault ? html`<span class="problem">${fault}</span>` : nothing}
      ${notice ? html`<b>${notice}</b>` : nothing}
    </p>
  </div>`;
}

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
export function resultsTable(rows: { name: string; runs: QueuedRun[]; instead?: unknown }[]) {
  const row = ({ name, runs, instead }: (typeof rows)[number]) => {
    const weights = runs[0]?.result?.parameters;
    const cells = html`<td>${weights ? count(weights) : "–"}</td>
      ${COLUMNS.map(([, metric, format]) => html`<td>${figure(finalValues(runs, metric), format)}</td>`)}`;
    return html`<tr>
      <th scope="row">${name}</th>
      ${instead && runs.length === 0 ? html`<td colspan="5">${instead}</td>` : cells}
    </tr>`;
  };
  return table(
    "Final figures",
    ["Network", "Weights", ...COLUMNS.map(([heading]) => heading)],
    rows.map(row),
  );
}
