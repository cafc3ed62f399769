import { count, plural } from "../../views/format";
import { dataOf } from "../../work/state";
import { trainingText } from "../common/caption";
import type { StudySeries, Series } from "./series";

/** More would be longer than the chart. */
const MOST_SERIES = 8;

/** What an exported chart says of its study. */
export function studyCaption({ result, series }: StudySeries, key: string): string[] {
  const { study, seed, eval: heldOut } = result.experiment;
  const describe = ({ name, entries }: Series) => {
    const runs = entries.map(({ best, cell }) => best?.experiment ?? cell.experiment);
    const depths = [...new Set(runs.map(({ net }) => net.depth))].join(", ");
    const [training, other] = new Set(runs.map(trainingText));
    return `${name}: depth ${depths}; ${other ? "training differs from point to point" : (training ?? "")}.`;
  };
  const sets =
    dataOf(result.experiment)?.name ??
    `${count(heldOut.validation)} validation and ${count(heldOut.test)} test boards`;
  const done = result.cells.map(
    ({ index }) => result.trials.filter(({ cell }) => cell === index).length,
  );
  const [fewest, most, seeds = 1] = [Math.min(...done), Math.max(...done), study?.seeds];
  const sofar = fewest === seeds ? "" : `${[...new Set([fewest, most])].join(" to ")} of `;
  return [
    key,
    ...series.slice(0, MOST_SERIES).map(describe),
    `${sofar}${plural(seeds, "seed")} from ${seed}; ${sets}.`,
  ];
}
