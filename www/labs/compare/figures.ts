// The paper's Figures 2 to 4, from a study's own trials.
import type { CurvePoint, Experiment, TagErrors, Trial } from "../../runtime/core-types";
import type { Axis, Chart, Dot, Level, Line } from "../../views/chart";
import { percent, short } from "../../views/format";
import { boardSide } from "../common/settings";
import { PAPER_FIGURES } from "../connectedness/paper";
import { fieldAxis, logAxis, metricChart } from "../common/metric-chart";
import { fieldName, kindName, metricFormat, samplesName, settingsText } from "../common/names";
import type { StudySeries, Entry, Series } from "./series";

/** More would hide one another. */
const MOST_LABELS = 9;
const MOST_CURVES = 300;
/** A length with fewer test boards is mostly noise. */
const FEWEST_BOARDS = 20;

const BASELINES = { all_off: "All off", all_connected: "All on" };

/** Hand-derived tags on the study's own boards. */
export interface TagReference {
  errors: TagErrors;
  experiment: Experiment;
  neurons: number;
  parameters: number;
}

type Points = Line["points"];

export const depthAxis = (label: string, steps: number): Axis => ({
  label,
  domain: [0, steps],
  format: String,
});

export function tagLine({ test }: TagErrors, metric: string): Line {
  const points = test.map((metrics, index): Points[0] => [index + 1, metrics[metric] ?? 0]);
  return { tone: "ink", label: "Tags", bare: true, dashed: true, points };
}

export class Figures {
  private readonly experiment: Experiment;
  private readonly metric: string;
  private readonly tags?: TagReference;

  constructor(
    private readonly study: StudySeries,
    tags: TagReference | undefined,
    private readonly onPick?: (trial: Trial) => void,
  ) {
    ({ experiment: this.experiment, metric: this.metric } = study.result);
    this.tags = study.hasOneTask ? tags : undefined;
  }

  /** Against the swept field, or without one against the seed. */
  swept(metric = this.metric): Chart {
    const [{ tags, experiment }, { along, entries }] = [this, this.study];
    if (!along) return this.bySeed(metric);
    const { lines, dots } = this.spreads(metric, ({ x }) => x);
    const label = fieldName(along, experiment);
    const levels = this.baselines(metric);
    lines.push(...this.ownBaselines(metric));
    if (along !== "net.depth" || !tags) {
      const places = entries.map(({ x }) => x);
      return metricChart(metric, fieldAxis(label, places), { lines, dots, levels });
    }
    return metricChart(metric, depthAxis(label, tags.errors.test.length), {
      lines: [tagLine(tags.errors, metric), ...lines],
      dots: [...this.paperDots(metric), ...dots],
      levels,
    });
  }

  bySize(size: "neurons" | "parameters"): Chart {
    const { metric, tags, study } = this;
    const { lines, dots } = this.spreads(metric, ({ best }) => best?.[size] ?? 0);
    if (tags) {
      const depths = new Set(study.entries.map(({ cell }) => cell.experiment.net.depth));
      const points = [...depths]
        .sort((a, b) => a - b)
        .flatMap((depth): Points => {
          const error = tags.errors.test[depth - 1]?.[metric];
          return error === undefined ? [] : [[tags[size], error]];
        });
      lines.unshift({ ...tagLine(tags.errors, metric), points, dotted: true });
    }
    const sizes = lines.flatMap(({ points }) => points.map(([x]) => x));
    const x = logAxis(
      size === "neurons" ? "Neurons" : "Parameters",
      sizes.length > 0 ? sizes : [100, 1000],
    );
    return metricChart(metric, x, { lines, dots });
  }

  /** `running` are the curves of trials under way. */
  curves(running: CurvePoint[][]): Chart {
    const { metric, study } = this;
    const points = (curve: CurvePoint[]): Points =>
      curve.flatMap(({ samples, metrics }): Points => {
        const value = metrics[metric];
        // An untrained network is wrong half of the time, which would flatten the rest.
        return value === undefined || (samples === 0 && curve.length > 1) ? [] : [[samples, value]];
      });
    const lines = study.series.flatMap((series) => {
      const last = series.entries.findLast(({ best }) => best)?.best;
      return series.entries.flatMap(({ trials }) =>
        trials.slice(0, Math.ceil(MOST_CURVES / study.entries.length)).map((trial) => ({
          ...this.look(series),
          ...(trial === last ? {} : { label: undefined }),
          points: points(trial.curve),
        })),
      );
    });
    const live = running.map((curve): Line => ({ tone: "ink", points: points(curve) }));
    // Further attempts take a run past its budget.
    const budgets = study.entries.flatMap(({ cell, trials }) =>
      [cell.experiment.train, ...trials].map(({ samples }) => samples),
    );
    return metricChart(metric, this.samplesAxis(Math.max(...budgets)), {
      lines: [...live, ...lines],
    });
  }

  halving({ cell }: Entry): Chart {
    const { samples } = cell.experiment.train;
    const rounds = this.experiment.study?.search?.rounds ?? 1;
    const trials = cell.search.map(({ scores, values }, index) => ({
      values,
      won: index === cell.winner,
      points: scores.flatMap((score, round): Points =>
        score === null ? [] : [[(samples * (round + 1)) / rounds, score]],
      ),
    }));
    const shown = trials.filter(({ won }, index) => won || index < MOST_CURVES);
    const lines = shown.map(({ won, points }): Line => ({
      tone: "ink",
      points,
      label: won ? "Winner" : undefined,
    }));
    const dots = shown.flatMap(({ won, points, values }) => {
      const [tone, title] = [won ? "ink" : "on", settingsText(values, this.experiment)] as const;
      return points.slice(-1).map(([x, y]): Dot => ({ x, y, tone, title }));
    });
    return metricChart(this.metric, this.samplesAxis(samples), { lines, dots });
  }

  /** Of each series' best network at one depth. */
  byLength(depth: number): Chart {
    const lines: Line[] = [];
    for (const series of this.study.series) {
      const best = series.entries.find(({ best }) => best?.experiment.net.depth === depth)?.best;
      const rows = best?.by_length.filter(({ boards }) => boards >= FEWEST_BOARDS) ?? [];
      if (rows.length === 0) continue;
      if (lines.length === 0) {
        const points = rows.map(({ length, tags_error }): Points[0] => [length, tags_error]);
        lines.push({ tone: "ink", label: "Tags", bare: true, dashed: true, points });
      }
      lines.push({
        ...this.look(series),
        points: rows.map(({ length, error }) => [length, error]),
      });
    }
    const longest = Math.max(30, ...lines.map(({ points }) => points.at(-1)?.[0] ?? 0));
    return metricChart("error", depthAxis("Longest path on the board, in pixels", longest), {
      lines,
    });
  }

  private look(series: Series) {
    const labelled = this.study.series.indexOf(series) < MOST_LABELS;
    return { tone: series.tone, label: labelled ? series.name : undefined, bare: true };
  }

  private samplesAxis(samples: number): Axis {
    return { label: samplesName(this.experiment), domain: [0, samples], format: short };
  }

  private dot({ tone }: Series, entry: Entry, trial: Trial, x: number, metric: string): Dot[] {
    const y = trial.metrics[metric];
    if (y === undefined || trial.status === "diverged") return [];
    const title = `${entry.name}, seed ${trial.experiment.seed}: ${metricFormat(metric)(y)}. Click to open it.`;
    const look = entry.cell.more_supervised ? "hollow" : undefined;
    const { onPick } = this;
    return [{ x, y, tone, title, look, onPick: onPick && (() => onPick(trial)) }];
  }

  /** A line through the medians, a band over the range, and a dot for each best. */
  private spreads(metric: string, place: (entry: Entry) => number) {
    const dots: Dot[] = [];
    const lines = this.study.series.map((series): Line => {
      const known = series.entries.flatMap((entry) => {
        const spread = entry.cell.metrics[metric];
        if (!spread || !entry.best) return [];
        dots.push(...this.dot(series, entry, entry.best, place(entry), metric));
        return { x: place(entry), ...spread };
      });
      return {
        ...this.look(series),
        points: known.map(({ x, median }) => [x, median]),
        band: known.map(({ x, min, max }) => [x, min, max]),
      };
    });
    return { lines, dots };
  }

  private bySeed(metric: string): Chart {
    const { seed, study } = this.experiment;
    const all = this.study.series.flatMap((series) =>
      series.entries.map((entry) => ({ series, entry })),
    );
    const dots = all.flatMap(({ series, entry }) =>
      entry.trials.flatMap((trial) =>
        this.dot(series, entry, trial, trial.experiment.seed, metric),
      ),
    );
    const last = seed + (study?.seeds ?? 1) - 1;
    const lines = all.flatMap(({ series, entry }): Line[] => {
      const median = entry.cell.metrics[metric]?.median;
      const label = all.length === 1 ? { label: "Median", bare: false } : {};
      const points = [seed, last].map((x): Points[0] => [x, median ?? 0]);
      return median === undefined ? [] : [{ ...this.look(series), ...label, points }];
    });
    const tags = this.tags?.errors.test[this.experiment.net.depth - 1]?.[metric];
    const levels: Level[] = tags === undefined ? [] : [{ tone: "ink", label: "Tags", value: tags }];
    const seeds = Array.from({ length: last - seed + 1 }, (_, index) => seed + index);
    return metricChart(
      metric,
      { ...fieldAxis("Seed", seeds), format: String },
      { lines, dots: dots.slice(0, MOST_CURVES), levels },
    );
  }

  /** Where the cells have boards of their own, each has its own baselines too. */
  private ownBaselines(metric: string): Line[] {
    const entries = this.study.hasOneTask ? [] : (this.study.series[0]?.entries ?? []);
    return Object.entries(BASELINES).flatMap(([name, label]): Line[] => {
      const points = entries.map(({ x, best }): Points[0] => [
        x,
        best?.baselines[name]?.[metric] ?? 0,
      ]);
      const known = points.filter(([, value]) => value > 0 && value < 1);
      return known.length > 0
        ? [{ tone: "muted", label, bare: true, dashed: true, points: known }]
        : [];
    });
  }

  /** The two answers that need no network. One that is never or always wrong shows nothing. */
  private baselines(metric: string): Level[] {
    return Object.entries(BASELINES).flatMap(([name, label]) => {
      const value = this.tags?.errors[name as keyof typeof BASELINES][metric] ?? 0;
      return value > 0 && value < 1 ? { tone: "muted", label, value } : [];
    });
  }

  private paperDots(metric: string): Dot[] {
    if (boardSide(this.experiment) !== 15) return [];
    return PAPER_FIGURES.flatMap(({ kind, depth, metrics }): Dot[] => {
      const y = metrics[metric];
      const title = `The paper's ${kindName(kind).toLowerCase()} network, ${depth} layers: ${percent(y ?? 0)}. Best of 50, at 250 million boards.`;
      const isDrawn = this.study.entries.some(({ cell }) => cell.experiment.net.kind === kind);
      return y === undefined || !isDrawn ? [] : [{ x: depth, y, tone: kind, title, look: "paper" }];
    });
  }
}
