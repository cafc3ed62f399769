// What opening files does to the lab that is shown.
import { type Lab, labOf, prepareLab } from "../labs";
import { describe } from "../runtime/describe";
import { asError, invalid } from "../runtime/messages";
import { isCheckpoint, isWork, readCheckpoint, readDocument, readFiles } from "../work/opening";
import { takesOwnData } from "../work/state";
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

  const [setup, data] = await setupAndData(files);
  if (data.length > 0) {
    let shown = current;
    await openFiles(setup, current, (lab) => replace((shown = lab)));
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

/** The other files are data, if they come with networks or an experiment on the reader's own. */
async function setupAndData(files: File[]): Promise<[setup: File[], data: File[]]> {
  if (files.length < 2) return [files, []];
  const [setup, others]: [File[], File[]] = [[], []];
  for (const file of files) {
    const isSetup = (await isCheckpoint(file)) || (await readDocument(file).catch(() => true));
    (isSetup ? setup : others).push(file);
  }
  const about = async (file: File) => {
    if (await isCheckpoint(file)) return (await readCheckpoint(file)).description;
    const document = (await readDocument(file)) ?? {};
    return describe(isWork(document) ? checkedWork(document).experiment : document);
  };
  // A damaged file is told of when it is read in earnest.
  const described = setup[0] && others[0] && (await about(setup[0]).catch(() => undefined));
  return described && takesOwnData(described) ? [setup, others] : [files, []];
}
