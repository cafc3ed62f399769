// What the site keeps in the browser: each piece of work as its link, and the parts that it names.
// Nothing here is deleted unless the reader asks. Parts hold typed arrays and no blobs, since
// Safari can lose a blob apart from its entry.
import {
  type UseStore,
  createStore,
  del,
  delMany,
  entries,
  get,
  getMany,
  keys,
  set,
} from "idb-keyval";
import type { LabName } from "../labs";

export interface StoredWork {
  id: string;
  state: string;
  lab: LabName;
  title?: string;
  /** What it has, in a few words. */
  about: string;
  time: number;
  /** Every part that it has ever had, since Undo can bring one back. */
  parts: string[];
}

const stores = new Map<string, UseStore>();

/** Where storage is blocked, merely opening it throws. */
function store(database = "wirelab-my-work", table = "all"): UseStore {
  const opened = stores.get(database) ?? createStore(database, table);
  stores.set(database, opened);
  return opened;
}

export const findPart = async (id: string): Promise<unknown> => {
  try {
    return await get<unknown>(`part ${id}`, store());
  } catch {
    return undefined;
  }
};

export const storePart = async (id: string, part: unknown) => set(`part ${id}`, part, store());

export const findWork = async (id: string) => get<StoredWork>(`work ${id}`, store());

export const storeWork = async (work: StoredWork) => set(`work ${work.id}`, work, store());

/** The latest first. */
export async function storedWorks(): Promise<StoredWork[]> {
  const names = (await keys<string>(store())).filter((key) => key.startsWith("work "));
  return (await getMany<StoredWork>(names, store()))
    .flatMap((work) => work ?? [])
    .sort((a, b) => b.time - a.time);
}

/** With those of its parts that no other work has. */
export async function deleteWork({ id, parts }: StoredWork): Promise<void> {
  const shared = new Set(
    (await storedWorks()).flatMap((other) => (other.id === id ? [] : other.parts)),
  );
  await delMany(
    [`work ${id}`, ...parts.filter((part) => !shared.has(part)).map((part) => `part ${part}`)],
    store(),
  );
}

// Version 0.1 kept each work's checkpoints with no link, and the settings of each last study.

interface Autosave {
  checkpoints: Blob[];
  time: number;
}

const autosaves = () => store("wirelab-work", "checkpoints");
const trials = () => store("wirelab-studies", "trials");

export async function autosavedCheckpoints(key?: string): Promise<Blob[]> {
  try {
    return key ? ((await get<Autosave>(key, autosaves()))?.checkpoints ?? []) : [];
  } catch {
    return [];
  }
}

export const allAutosaves = async () =>
  (await entries<string, Autosave>(autosaves())).filter(
    ([, { checkpoints }]) => checkpoints.length > 0,
  );

export const deleteAutosave = async (key: string) => del(key, autosaves());

export async function lastStudies(): Promise<[key: string, experiment: object][]> {
  const names = (await keys<string>(trials())).filter((key) => key.startsWith("last "));
  return (await getMany<object>(names, trials())).map((experiment, index) => [
    names[index] ?? "",
    experiment ?? {},
  ]);
}

export const deleteLastStudy = async (key: string) => del(key, trials());
