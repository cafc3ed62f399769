// A data set with its test images in the page, and MNIST from beside the script.
import { createStore, get, set } from "idb-keyval";
import { mnistChunks, takeEntry } from "../assets/load";
import type { DataInfo } from "./core-types";
import { type PackedImages, asError } from "./messages";
import { withOwnWorker, withTrainer } from "./pool";

export interface ImageSet extends PackedImages {
  /** Image after image, for the page to show. */
  test: { images: Uint8Array; labels: Uint8Array };
}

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

/** A trainer does the checking, and then already has the images for its first run. */
export async function withTestSet(data: PackedImages): Promise<ImageSet> {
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
  return withTestSet({ info, packed });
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
  const images = await withTestSet({ info, packed });
  // Without storage, the next visit only downloads it again.
  void Promise.resolve()
    .then(() => set(info.sha256, packed, store()))
    .catch(() => undefined);
  return images;
}
