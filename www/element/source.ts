// From what `<wire-lab>` is given, to a lab.
import { type Lab, prepareLab } from "../labs";
import { asError, invalid } from "../runtime/messages";
import { plainData } from "../runtime/plain-data";
import { fromLink } from "../work/link";
import { type Saved, isWork, readCheckpoint, readDocument } from "../work/opening";
import { type PartFinder, unpacked } from "../work/unpacking";
import { type Work, checkedWork } from "../work/work";

const DEFAULT_PRESET = "edge/discover";

/** The element's attributes, or the same from the site. */
export interface Source {
  preset?: string | null;
  experiment?: string | object | null;
  state?: string | null;
  /** Rows of text, apart by white space. */
  board?: string | null;
  /** Checkpoints and perhaps a work file, or their addresses. */
  checkpoints?: (Blob | string)[];
  /** More of the work that `experiment` starts. Only the site gives it. */
  more?: Partial<Work>;
  /** Where the parts that `state` only names may be. */
  find?: PartFinder;
}

/** Equal for sources that say the same. Undefined for one that is not plain data. */
export function sourceText(source: Source): string | undefined {
  try {
    return JSON.stringify(plainData("source", source), (_, value: unknown) => value ?? undefined);
  } catch {
    return undefined;
  }
}

export async function labFrom({
  preset,
  experiment,
  state,
  board,
  checkpoints = [],
  find,
  more,
}: Source): Promise<Lab> {
  const saved: Saved[] = [];
  let whole: Work | undefined;
  for (const checkpoint of checkpoints) {
    const file = typeof checkpoint === "string" ? await fetched(checkpoint) : checkpoint;
    const document = await readDocument(file);
    if (document && isWork(document)) whole = checkedWork(document);
    else saved.push(await readCheckpoint(file));
  }
  const described = whole ?? (!preset && !experiment ? workOfSaved(saved) : undefined);
  const work = state
    ? checkedWork(await fromLink(state))
    : (described ?? {
        experiment: merged(preset, experiment),
        ...more,
      });
  const rows = board?.match(/\S+/g);
  const lab = await prepareLab(
    await unpacked(rows ? { ...work, board: { rows } } : work, saved, find),
    work,
  );
  if (rows && ["tags", "shann", "compare"].includes(lab.name))
    throw invalid("board: this lab takes none; Learn and Connectedness do");
  return state ? lab : { ...lab, whyHeavy: undefined };
}

/** Of several checkpoints, the largest network says most about the rest. */
export function workOfSaved(saved: Saved[]): Work | undefined {
  const size = ({ description }: Saved) => description.wiring.parameters;
  const main = saved.toSorted((a, b) => size(a) - size(b)).at(-1);
  return main && { experiment: main.description.experiment, title: main.title };
}

function merged(preset?: string | null, experiment?: string | object | null): object {
  let given: unknown = plainData("experiment", experiment || {});
  try {
    if (typeof given === "string") given = JSON.parse(given);
  } catch (cause) {
    throw invalid(`experiment: is not valid JSON (${asError(cause).message})`, cause);
  }
  if (
    typeof given !== "object" ||
    given === null ||
    "version" in given ||
    "weights_sha256" in given
  )
    return given as object;
  return { preset: preset || DEFAULT_PRESET, ...given };
}

async function fetched(address: string): Promise<Blob> {
  const response = await fetch(address).catch(asError);
  if (response instanceof Response && response.ok) return response.blob();
  const reason =
    response instanceof Response ? `status ${response.status}` : "the browser would not fetch it";
  throw new Error(`checkpoint: could not load ${address.slice(0, 200)} (${reason})`);
}
