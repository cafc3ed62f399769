// What opening files does to the lab that is shown.
import { type Lab, labOf, prepareLab } from "../labs";
import { asError, invalid } from "../runtime/messages";
import { isCheckpoint, isWork, readCheckpoint, readDocument, readFiles } from "../work/opening";
import { dataOf } from "../work/state";
import { unpacked } from "../work/unpacking";
import { checkedWork } from "../work/work";
import { workOfSaved } from "./source";

/**
 * Changes `current`, or gives `replace` the lab that the files need. Nothing changes unless every
 * file is sound. Resolves to anything that the reader should be told.
 */
export async function openFiles(
  files: File[],
  current: Lab,
  replace: (lab: Lab) => Promise<void>,
): Promise<string | undefined> {
  const { element, name } = current;
  const checkIdle = () => {
    if (element.button?.trainee.underWay())
      throw invalid("a run is under way; let it finish, or cancel it");
  };
  if (element.openOwn) checkIdle();
  if (await element.openOwn?.(files)) return undefined;

  const [networks, data] = await networksAndData(files);
  if (data.length > 0) {
    let shown = current;
    await openFiles(networks, current, (lab) => replace((shown = lab)));
    return openFiles(data, shown, replace);
  }

  const { document, saved, board, summary: note } = await readFiles(files);
  if (!document && saved.length === 0) {
    if (!element.useBoard) throw invalid("this lab has no board; Connectedness has one");
    if (board) await element.useBoard(board);
    return note;
  }

  const isWhole = !!document && isWork(document);
  const read = async () => {
    const given = isWhole
      ? checkedWork(document)
      : document
        ? { experiment: document }
        : workOfSaved(saved);
    const work = { experiment: {}, ...given, ...(board && { board }) };
    const state = await unpacked(work, saved);
    return {
      state,
      lab: isWhole || labOf(state) !== name ? await prepareLab(state, work) : undefined,
    };
  };
  const { state, lab } = await read().catch((cause: unknown) => {
    throw invalid(`${files.map(({ name }) => name).join(", ")}: ${asError(cause).message}`, cause);
  });
  checkIdle();
  if (lab) {
    lab.element.history.isEdited = true;
    await replace(lab);
    if (lab.name === "compare") await lab.element.openOwn?.(files);
  } else {
    await element.adopt(state);
    if (board) await element.useBoard?.(board);
  }
  return note;
}

/** The other files are data, if they come with a network that learned from the reader's own. */
async function networksAndData(files: File[]): Promise<[networks: File[], data: File[]]> {
  const areNetworks = await Promise.all(files.map(isCheckpoint));
  const [networks, others] = [true, false].map((wanted) =>
    files.filter((_, at) => areNetworks[at] === wanted),
  ) as [File[], File[]];
  if (!networks[0] || !others[0]) return [files, []];
  // A damaged file is told of when it is read in earnest.
  const { description } = (await readCheckpoint(networks[0]).catch(() => undefined)) ?? {};
  const hasDocument = (
    await Promise.all(others.map((it) => readDocument(it).catch(() => true)))
  ).some(Boolean);
  const needsData = description && dataOf(description.experiment) && !description.on_mnist;
  return needsData && !hasDocument ? [networks, others] : [files, []];
}
