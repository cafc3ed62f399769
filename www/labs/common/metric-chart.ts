// Axes that fit whatever a study has found.
import type { Axis, Chart } from "../../views/chart";
import { metricFormat, metricName, valueText } from "./names";

/** 1, 2 and 5 times the powers of ten, from `low` to the first at or above `high`. */
function roundNumbers(low: number, high: number): number[] {
  const found: number[] = [];
  for (let power = Math.floor(Math.log10(low)); (found.at(-1) ?? 0) < high; power++) {
    found.push(...[1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
  }
  return found.slice(0, found.findIndex((n) => n >= high) + 1).filter((n) => n >= low);
}

/** Errors that lie far apart, and may reach zero, get a scale that is logarithmic down to a linear foot. */
function metricAxis(metric: string, values: number[]): Axis {
  const [label, format] = [metricName(metric), metricFormat(metric)];
  const highest = values.reduce((a, b) => Math.max(a, b), 0);
  const lowest = values.reduce((a, b) => Math.min(a, b), highest || 0.5);
  if (metric === "accuracy" || metric === "solved") {
    const [low, high] = [Math.floor(50 * lowest), Math.ceil(50 * (highest || 1))];
    return { label, format, domain: [Math.min(low, high - 1) / 50, high / 50] };
  }
  if (highest > 0 && lowest > highest / 2) {
    const margin = Math.max((highest - lowest) / 6, highest / 20);
    return { label, format, domain: [lowest - margin, Math.min(1, highest + margin)] };
  }
  const ticks = [0, ...roundNumbers((highest || 0.1) / 25, highest || 0.1)];
  return {
    label,
    format,
    domain: [0, ticks.at(-1) ?? 1],
    ticks,
    linearBelow: (highest || 0.1) / 12,
  };
}

export function logAxis(label: string, values: number[]): Axis {
  const [low, high] = [Math.min(...values) / 1.4, Math.max(...values) * 1.4];
  const round = roundNumbers(low, high).filter((tick) => tick <= high);
  const decades = round.filter((tick) => tick.toExponential().startsWith("1e"));
  const ticks =
    round.length > 6 ? decades : round.length > 1 ? round : [...new Set(values)].slice(0, 1);
  return { label, format: valueText, domain: [low, high], log: true, ticks };
}

/** Logarithmic if the values call for it. */
export function fieldAxis(label: string, values: number[]): Axis {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low > 0 && high / low > 40) return logAxis(label, values);
  const distinct = [...new Set(values)];
  const margin = (high - low || Math.abs(high) || 1) / 20;
  const ticks = distinct.length <= 10 ? distinct : undefined;
  return { label, format: valueText, domain: [low - margin, high + margin], ticks };
}

/** Fits the y axis to what is drawn, and writes the text equivalent. */
export function metricChart(
  metric: string,
  x: Axis,
  { lines = [], levels = [], dots = [], cursor }: Partial<Chart>,
): Chart {
  const values = [
    ...lines.flatMap(({ points, band = [] }) => [
      ...points.map(([, y]) => y),
      ...band.flatMap(([, low, high]) => [low, high]),
    ]),
    ...levels.map(({ value }) => value),
    ...dots.map(({ y }) => y),
  ];
  const y = metricAxis(metric, values);
  const ends = lines.flatMap(({ label, points }) =>
    label
      ? points.slice(-1).map(([at, value]) => `${label} ${y.format(value)} at ${x.format(at)}`)
      : [],
  );
  const summary = `${y.label} by ${x.label.toLowerCase()}: ${ends.join("; ") || "nothing is trained yet"}.`;
  return { x, y, lines, levels, dots, cursor, summary };
}
