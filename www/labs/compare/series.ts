// A study's result, arranged for drawing: one swept field along x, and a series for the rest.
import { NETWORKS } from "../../runtime/core-facts";
import type { CellResult, StudyResult, Trial } from "../../runtime/core-types";
import { plural } from "../../views/format";
import type { Tone } from "../../views/theme";
import { sharingName } from "../common/caption";
import { fieldName, kindName, valueText } from "../common/names";

export interface Entry {
  cell: CellResult;
  name: string;
  x: number;
  trials: Trial[];
  best?: Trial;
}

export interface Series {
  name: string;
  tone: Tone;
  entries: Entry[];
}

/** The first five are the wirings' own. */
const TONES: Tone[] = ["neighbours", "input-augmented", "deep", "tied", "square", "ink", "muted"];

export class StudySeries {
  /** The field along the x axis: depth if that is swept, or else the first that is a number. */
  readonly along?: string;
  readonly series: Series[];
  readonly entries: Entry[];
  /** Whether every cell has the study's own boards. */
  readonly hasOneTask: boolean;
  private readonly someShare: boolean;

  constructor(readonly result: StudyResult) {
    const { cells, trials } = result;
    const task = JSON.stringify(result.experiment.task);
    this.hasOneTask = cells.every(({ experiment }) => JSON.stringify(experiment.task) === task);
    this.someShare = cells.some(({ experiment }) => experiment.net.shared);
    const fields = ["net.depth", ...cells.flatMap(({ values }) => Object.keys(values))];
    this.along = fields.find((field) =>
      cells.every(({ values }) => typeof values[field] === "number"),
    );
    const byCell = new Map(cells.map(({ index }) => [index, [] as Trial[]]));
    for (const trial of trials) byCell.get(trial.cell)?.push(trial);
    const groups = new Map<string, Entry[]>();
    this.entries = cells.map((cell) => {
      const own = byCell.get(cell.index) ?? [];
      const x = this.along ? Number(cell.values[this.along]) : 0;
      const best = own.find(({ key }) => key === cell.best);
      const entry = { cell, name: this.name(cell), x, trials: own, best };
      const group = this.name(cell, this.along);
      groups.set(group, [...(groups.get(group) ?? []), entry]);
      return entry;
    });
    const kinds = new Set(cells.map(({ experiment }) => experiment.net.kind));
    this.series = [...groups].map(([name, entries], index) => {
      const kind = entries[0]?.cell.experiment.net.kind;
      const own = kinds.size === groups.size ? TONES.find((tone) => tone === kind) : undefined;
      const tone = own ?? (groups.size === 1 ? "ink" : (TONES[index % TONES.length] ?? "ink"));
      return { name, tone, entries: entries.sort((a, b) => a.x - b.x) };
    });
  }

  private name({ values, experiment }: CellResult, without?: string): string {
    const { kind, depth } = experiment.net;
    const perPixel =
      this.someShare && !("net.shared" in values) && sharingName(experiment) === "per pixel";
    const part = ([field, value]: [string, unknown]) => {
      if (field === "name") return String(value);
      if (field === "net.kind") return perPixel ? `${kindName(kind)} per pixel` : kindName(kind);
      if (field === "net.depth") return plural(depth, NETWORKS[kind].recurrent ? "step" : "layer");
      const name = fieldName(field, experiment).toLowerCase();
      return typeof value === "string" ? value : `${name} ${valueText(value)}`;
    };
    const parts = Object.entries(values).filter(([field]) => field !== without);
    return parts.map(part).join(", ") || kindName(kind);
  }
}
