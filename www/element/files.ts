// What opening files does to the lab that is shown.
import { type Lab, prepareLab } from "../labs";
import { asError, invalid } from "../runtime/messages";
import { readFiles } from "../sharing/opening";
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
  const { element } = current;
  const checkIdle = () => {
    if (element.isTraining()) throw invalid("a run is under way; let it finish, or cancel it");
  };
  if (element.openOwn) checkIdle();
  if (await element.openOwn?.(files)) return undefined;

  const { document, saved, board, summary: note } = await readFiles(files);
  const work = document ? { experiment: document } : workOfSaved(saved);
  if (!work) {
    if (!element.useBoard) throw invalid("this lab has no board; Connectedness has one");
    if (board) element.useBoard(board);
    return note;
  }

  const lab = await prepareLab({ ...work, board }, saved).catch((cause: unknown) => {
    throw invalid(`${files.map(({ name }) => name).join(", ")}: ${asError(cause).message}`, cause);
  });
  checkIdle();
  if (lab.description && element.adopt?.(lab.description, saved)) {
    element.workTitle = lab.title;
    if (board) {
      await element.updateComplete;
      element.useBoard?.(board);
    }
  } else {
    await replace(lab);
    if (lab.name === "compare") await lab.element.openOwn?.(files);
  }
  return note;
}
