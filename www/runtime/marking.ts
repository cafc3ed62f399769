// Repeats submissions on the pool. The core reads and judges each.
import type { CheckRow } from "./core-types";
import { loadMnist } from "./image-sets";
import { asError, invalid } from "./messages";
import { LARGEST_FILE, TOO_LARGE } from "./own-data";
import { analyst, maxTrainers, newId, withTrainer } from "./pool";

export interface Marking {
  files: File[];
  assignment?: File;
  /** The most that one submission may take. */
  seconds: number;
  signal: AbortSignal;
  onProgress: (done: number) => void;
}

export const nameOf = (file: File) => file.webkitRelativePath || file.name;

function rowOf(file: File, { assignment, seconds, signal }: Marking): Promise<CheckRow> {
  return withTrainer("simd", async (worker) => {
    const [id, release] = [newId(), worker.hold(() => undefined)];
    try {
      const lacks = await worker.call((api) =>
        api.openCheck(id, nameOf(file), file, seconds, assignment),
      );
      const mnist = lacks && (await loadMnist(lacks));
      for (
        let data = mnist ? { info: mnist.info, packed: mnist.packed } : undefined;
        ;
        data = undefined
      ) {
        signal.throwIfAborted();
        const row = await worker.call((api) => api.advanceCheck(id, data));
        if (row) return row;
      }
    } finally {
      await worker.call((api) => api.closeCheck(id)).catch(() => undefined);
      release();
    }
  });
}

/** For a file that the core never got to judge. */
const spoilt = (file: File, problem: string): CheckRow => ({
  ...{ file: nameOf(file), name: null, same: false, problem, checked: null, seed: null, run: null },
  ...{
    differences: [],
    departures: [],
    same_run_as: [],
    choices: [],
    prediction: null,
    answer: null,
  },
});

/** Gives the rows in the files' order, and the same as CSV. */
export async function mark(marking: Marking) {
  const { files, assignment, signal, onProgress } = marking;
  if (assignment && assignment.size > LARGEST_FILE) throw invalid(`the assignment: ${TOO_LARGE}`);
  const [waiting, rows] = [files.entries(), new Array<CheckRow>(files.length)];
  let done = 0;
  const serve = async () => {
    for (const [index, file] of waiting) {
      rows[index] =
        file.size > LARGEST_FILE
          ? spoilt(file, `the file: ${TOO_LARGE}`)
          : await rowOf(file, marking).catch((thrown: unknown) => {
              // The core refuses nothing but the assignment.
              if (signal.aborted || asError(thrown).name === "InvalidInput") throw thrown;
              return spoilt(file, asError(thrown).message);
            });
      onProgress(++done);
    }
  };
  await Promise.all(Array.from({ length: maxTrainers() }, serve));
  return analyst().call((api) => api.checkedTable(rows));
}
