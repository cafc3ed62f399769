// A study's sweep as the form shows it, and back.
import type { CellResult, Description, Experiment, NetKind } from "../../runtime/core-types";
import type { Edits } from "../../runtime/messages";
import { isMasked } from "../common/kinds";
import { WIRINGS } from "../connectedness/controls";

interface WiringRow {
  depths: unknown[];
  samples: unknown;
}

/** For connectedness, a row for each wiring; and for any task, fields that are crossed with all. */
export interface SweepForm {
  rows: Partial<Record<NetKind, WiringRow>>;
  axes: [field: string, values: unknown[]][];
}

const distinct = (values: unknown[]) => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

export function readForm(experiment: Experiment, cells: CellResult[]): SweepForm {
  const rows: SweepForm["rows"] = {};
  const byWiring = experiment.task.kind === "edge";
  for (const { net, train } of byWiring ? cells.map((cell) => cell.experiment) : []) {
    const depths = distinct([...(rows[net.kind]?.depths ?? []), net.depth]);
    rows[net.kind] = { depths, samples: train.samples };
  }
  const own = byWiring ? ["name", "net.kind", "net.depth"] : ["name"];
  const fields = new Set(cells.flatMap(({ values }) => Object.keys(values)));
  const valuesOf = (field: string) => distinct(cells.flatMap(({ values }) => values[field] ?? []));
  const axes = [...fields].filter((field) => !own.includes(field));
  return { rows, axes: axes.map((field) => [field, valuesOf(field)]) };
}

/** A wiring that the study did not have starts with a few depths, and the budget that it needs. */
export function newRow(kind: NetKind, { experiment, recipe }: Description): WiringRow {
  const masked = isMasked(kind);
  const quick = masked ? 64_000 : 100_000;
  const samples = recipe === "paper" ? experiment.train.samples : quick;
  return { depths: masked ? [2, 5, 10, 20, 30] : [2, 5], samples };
}

export function writeForm({ rows, axes }: SweepForm, { experiment, recipe }: Description): Edits {
  const crossed = Object.fromEntries(axes);
  if (experiment.task.kind !== "edge") return { "study.sweep": axes.length > 0 ? [crossed] : [] };
  const kinds = distinct([...Object.keys(WIRINGS).reverse(), ...Object.keys(rows)]) as NetKind[];
  // The quick recipe teaches every masked wiring the same speed, and so hides what reach does.
  const comparesWirings = Object.values(rows).flatMap(({ depths }) => depths).length > 1;
  const grids = kinds.flatMap((kind) => {
    const row = rows[kind];
    // Settings that are the user's own stay with the wiring that they were made for.
    const usual = recipe ?? (kind === experiment.net.kind ? undefined : "quick");
    const follows = usual === "quick" && comparesWirings ? "final" : usual;
    const changes = { ...(follows && { recipe: follows }), "train.samples": row?.samples };
    return row ? { "net.kind": kind, "net.depth": row.depths, ...crossed, with: changes } : [];
  });
  return { "study.sweep": grids };
}

/** "2, 5 10" is three numbers, and a word is itself. */
export function parseValues(text: string): unknown[] {
  return (text.match(/[^\s,;]+/g) ?? []).map((word) => {
    if (/^(true|false|null)$/i.test(word)) return JSON.parse(word.toLowerCase()) as unknown;
    return Number.isFinite(Number(word)) ? Number(word) : word.toLowerCase();
  });
}

/** Values to start from when a field is first swept: its own, and its neighbours. */
export function suggestValues(field: string, own: unknown): unknown[] {
  const choices: Partial<Record<string, unknown[]>> = {
    "train.optimiser": ["adam", "muon"],
    "train.loss": ["mse", "cross-entropy"],
    "train.target": ["final", "reachable"],
    "net.shared": [true, false],
    "train.weight_decay": [0, 1e-5, 1e-3],
    "train.clip": [0, 0.1, 1],
    "net.shann.d_in": [0, 8, 16],
    "task.limit": [500, 5000, 50_000],
  };
  if (choices[field] || typeof own !== "number") return choices[field] ?? [own];
  if (field === "net.shann.width") return [own, 2 * own];
  if (Number.isInteger(own)) return distinct([Math.ceil(own / 2), own, 2 * own]);
  return [own / 3, own, 3 * own].map((value) => Number(value.toPrecision(2)));
}
