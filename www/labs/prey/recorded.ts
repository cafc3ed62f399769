// The recorded trials that fill the tables until the reader has runs of their own.
import { loadAsset } from "../../assets/load";
import type { Trial } from "../../runtime/core-types";

export const RECORDED = ["run-example-ranges", "run-decision"] as const;

/** Each cell's best on the validation boards. */
export async function recordedTrials(): Promise<Trial[]> {
  const studies = await Promise.all(RECORDED.map((name) => loadAsset(name)));
  return studies.flatMap(({ cells, trials }) =>
    cells.flatMap(({ best }) => trials.filter(({ key }) => key === best)),
  );
}
