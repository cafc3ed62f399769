// A study's grids as the form shows them. Each edit changes only the field that its control shows.
import { NETWORKS } from "../../runtime/core-facts";
import type { Description, Experiment, NetKind } from "../../runtime/core-types";
import type { Edits } from "../../runtime/messages";
import { kindName } from "../common/names";

/** Lists of values by field, and perhaps a `name` and changes to make `with` them. */
export type Grid = Record<string, unknown> & { name?: string; with?: Edits };

const distinct = <T>(values: T[]) => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

const listOf = (grid: Grid, field: string) => [grid[field] ?? []].flat() as unknown[];

export const valuesOf = (grids: Grid[], field: string) =>
  distinct(grids.flatMap((grid) => listOf(grid, field)));

/** Whether the form has a row for each wiring. Otherwise depth is swept as any other field is. */
export const hasRows = ({ net }: Experiment) => NETWORKS[net.kind].lab === "connectedness";

/** A grid's own value of a field that it does not sweep. */
function fixed(grid: Grid, experiment: Experiment, group: "net" | "train", name: string): unknown {
  const own = (fields: unknown) => (fields as Edits | undefined)?.[name];
  return grid.with?.[`${group}.${name}`] ?? own(grid.with?.[group]) ?? own(experiment[group]);
}

export const samplesOf = (grid: Grid, experiment: Experiment) =>
  Number(fixed(grid, experiment, "train", "samples"));

/** With rows, each grid has one wiring and lists its depths. The cells are the same. */
export function gridsOf(experiment: Experiment): Grid[] {
  const grids: Grid[] = experiment.study?.sweep.length ? experiment.study.sweep : [{ with: {} }];
  if (!hasRows(experiment)) return grids;
  return grids.flatMap((grid) => {
    const [kinds = [], depths] = ["kind", "depth"].map((name) =>
      [grid[`net.${name}`] ?? fixed(grid, experiment, "net", name)].flat(),
    );
    return kinds.map((kind) => ({ ...grid, "net.kind": [kind], "net.depth": depths }));
  });
}

export const kindOf = (grid: Grid) => listOf(grid, "net.kind")[0] as NetKind | undefined;

/** Grids with the same name and wiring are one row. */
export function rowOf(grid: Grid): string {
  const kind = kindOf(grid);
  return [grid.name, kind && kindName(kind)].filter(Boolean).join(", ");
}

/** In the grids that sweep the field. A row can be split over several, each with its own recipe. */
export function withValues(grids: Grid[], field: string, values: unknown[]): Grid[] {
  const others = (grid: Grid) => JSON.stringify({ ...grid, [field]: undefined, with: undefined });
  return grids.flatMap((grid) => {
    if (!(field in grid)) return [grid];
    const alike = grids.filter((other) => field in other && others(other) === others(grid));
    if (alike.length === 1 || values.length === 0) return [{ ...grid, [field]: values }];
    const gap = (one: Grid, value: unknown) =>
      Math.min(
        ...listOf(one, field).map((own) =>
          own === value ? -1 : Math.abs(Number(own) - Number(value)) || 0,
        ),
      );
    const home = (value: unknown) =>
      alike.reduce((best, next) => (gap(next, value) < gap(best, value) ? next : best));
    // A recipe that grew up to the grid's old depth grows up to each new one.
    const grows =
      field === "net.depth" && listOf(grid, field).includes(grid.with?.["train.grow.to"]);
    const own = values.filter((value) => home(value) === grid);
    if (grows)
      return own.map((depth) => ({
        ...grid,
        [field]: [depth],
        with: { ...grid.with, "train.grow.to": depth },
      }));
    return own.length > 0 ? [{ ...grid, [field]: own }] : [];
  });
}

export const withoutField = (grids: Grid[], field: string): Grid[] =>
  distinct(
    grids.map((grid) =>
      Object.fromEntries(Object.entries(grid).filter(([name]) => name !== field)),
    ),
  );

/** The fields that are swept, apart from those that the rows show. */
export function axesOf(experiment: Experiment): string[] {
  const own = ["name", "with", ...(hasRows(experiment) ? ["net.kind", "net.depth"] : [])];
  return distinct(gridsOf(experiment).flatMap(Object.keys)).filter((field) => !own.includes(field));
}

/** A wiring that the study did not have starts with a few depths, and the budget that it needs. */
export function newRow(kind: NetKind, { experiment, recipe }: Description): Grid {
  const [{ masked }, isPaper] = [NETWORKS[kind], recipe === "paper"];
  const axes = axesOf(experiment).map(
    (field) => [field, valuesOf(gridsOf(experiment), field)] as const,
  );
  const samples = isPaper ? experiment.train.samples : masked ? 64_000 : 100_000;
  return {
    "net.kind": [kind],
    "net.depth": masked ? [2, 5, 10, 20, 30] : [2, 5],
    ...Object.fromEntries(axes),
    with: { recipe: isPaper ? recipe : "final", "train.samples": samples },
  };
}

/** When a study grows from one network to several it learns from final answers, since the quick recipe hides their differences. */
export function withComparableRecipe(grids: Grid[], { experiment, recipe }: Description): Grid[] {
  const networks = (grids: Grid[]) =>
    distinct(
      grids.flatMap((grid) => listOf(grid, "net.depth").map((depth) => [kindOf(grid), depth])),
    ).length;
  if (
    recipe !== "quick" ||
    !hasRows(experiment) ||
    networks(gridsOf(experiment)) > 1 ||
    networks(grids) < 2
  )
    return grids;
  return grids.map((grid) => ({ ...grid, with: { recipe: "final", ...grid.with } }));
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
    "net.radius": [1, 2],
    "train.noise": [0, 0.1, 0.3],
    "eval.noise": [0, 0.1, 0.3],
    "eval.lesion": [0, 0.02, 0.1],
    "task.limit": [500, 5000, 50_000],
  };
  if (choices[field] || typeof own !== "number") return choices[field] ?? [own];
  if (field === "net.shann.width") return [own, 2 * own];
  if (Number.isInteger(own)) return distinct([Math.ceil(own / 2), own, 2 * own]);
  return [own / 3, own, 3 * own].map((value) => Number(value.toPrecision(2)));
}
