// `Wirelab.run`.
import type { CurvePoint, Description, RunResult } from "./core-types";
import { loadMnist, openImageFiles } from "./image-sets";
import { type Edits, asError } from "./messages";
import { viewer } from "./pool";
import { RemoteRun } from "./remote-run";

export interface RunProgress {
  samples: number;
  total: number;
  seconds: number;
  curve: CurvePoint[];
}

export interface RunOptions {
  set?: Edits;
  /** IDX or CSV files of images, in place of MNIST. */
  data?: Iterable<File>;
  signal?: AbortSignal;
  onProgress?: (progress: RunProgress) => void;
}

export async function run(source: string | object, options: RunOptions = {}): Promise<RunResult> {
  const { set, signal, onProgress } = options;
  const described = await viewer().call((api) => api.describe(source, set ?? {}));
  const { experiment, data } = await withImages(described, [...(options.data ?? [])]);
  signal?.throwIfAborted();
  let curve: CurvePoint[] = [];
  const finished = new AbortController();
  return new Promise<RunResult>((resolve, reject) => {
    const remote = new RemoteRun(
      experiment,
      (news) => {
        try {
          if (news instanceof Error) throw news;
          const { samples, total, seconds } = news.progress;
          curve = [...curve, ...news.points];
          onProgress?.({ samples, total, seconds, curve });
          if (news.result) resolve(news.result);
        } catch (thrown) {
          reject(asError(thrown));
        }
      },
      { data },
    );
    finished.signal.onabort = () => remote.close();
    signal?.addEventListener("abort", () => reject(signal.reason as Error), finished);
  }).finally(() => finished.abort());
}

/** MNIST is only the default. The core refuses other files than those that an experiment names. */
async function withImages({ experiment, on_mnist }: Description, files: File[]) {
  const { task } = experiment;
  if (task.kind !== "images") {
    if (files.length > 0) throw new Error("data: this task generates its own boards");
    return { experiment };
  }
  if (files.length === 0 && !on_mnist) return { experiment };
  const { info, packed } = await (files.length > 0 ? openImageFiles(files) : loadMnist(task.data));
  return {
    experiment: on_mnist ? { ...experiment, task: { ...task, data: info } } : experiment,
    data: { info, packed },
  };
}
