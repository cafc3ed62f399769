// Getting a data set into the page: MNIST from beside the script, or the user's own files.
import { createStore, get, set } from "idb-keyval";
import { mnistChunks, takeEntry } from "../assets/load";
import type { DataInfo, Experiment } from "./core-types";
import { type PackedImages, asError, invalid } from "./messages";
import { withOwnWorker, withTrainer } from "./pool";

export interface ImageSet extends PackedImages {
  /** Image after image, for the page to show. */
  test: { images: Uint8Array; labels: Uint8Array };
}

const LARGEST_FILE = 512 << 20;

/** Told the share that has been downloaded. */
type Watcher = (share: number) => void;

let mnist: Promise<ImageSet> | undefined;
const watchers = new Set<Watcher>();

/** Loads it once for the whole page. After a failure, the next call tries again. */
export function loadMnist(
  info: DataInfo,
  onProgress: Watcher = () => undefined,
): Promise<ImageSet> {
  watchers.add(onProgress);
  mnist ??= fromCache(info)
    .catch(() => download(info))
    .catch((cause: unknown) => {
      mnist = undefined;
      throw new Error(`MNIST did not load. ${asError(cause).message}`, { cause });
    });
  return mnist.finally(() => watchers.delete(onProgress));
}

/** Has the core read the files as the experiment's task needs them. */
export function packFiles(source: Experiment | string, files: File[]) {
  const large = files.find(({ size }) => size > LARGEST_FILE);
  if (large) throw invalid(`${large.name}: is larger than the limit of 512 MiB`);
  const names = files.map((file) => file.webkitRelativePath || file.name);
  return withTrainer("simd", (worker) => worker.call((api) => api.packFiles(source, names, files)));
}

/** A trainer does the checking, and then already has the images for its first run. */
export async function checked(data: PackedImages): Promise<ImageSet> {
  return {
    ...data,
    test: await withTrainer("simd", (worker) => worker.call((api) => api.testSet(data))),
  };
}

const store = () => createStore("wirelab-data", "images");

/** Rejects if storage is blocked, or its copy is missing or damaged. */
async function fromCache(info: DataInfo): Promise<ImageSet> {
  const packed = await get<Blob>(info.sha256, store());
  if (!packed) throw new Error("It is not cached.");
  return checked({ info, packed });
}

async function download(info: DataInfo): Promise<ImageSet> {
  let arrived = 0;
  const chunk = async (name: `mnist-${number}`) => {
    const { asset: text } = await takeEntry(name);
    arrived++;
    for (const watcher of watchers) watcher(arrived / MNIST_CHUNKS);
    return text;
  };
  const chunks = await Promise.all(mnistChunks().map(chunk));
  const packed = await withOwnWorker((worker) =>
    worker
      .call((api) => api.inflate(chunks))
      .catch((cause: unknown) => {
        throw (
          worker.stopped ??
          new Error("The wirelab-mnist files are damaged, or are from different builds.", { cause })
        );
      }),
  );
  const images = await checked({ info, packed });
  // Without storage, the next visit only downloads it again.
  void Promise.resolve()
    .then(() => set(info.sha256, packed, store()))
    .catch(() => undefined);
  return images;
}
