// `Wirelab.run`.
import type { CurvePoint, RunResult } from "./core-types";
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
  signal?: AbortSignal;
  onProgress?: (progress: RunProgress) => void;
}

export async function run(source: string | object, options: RunOptions = {}): Promise<RunResult> {
  const { set, signal, onProgress } = options;
  const { experiment } = await viewer().call((api) => api.describe(source, set ?? {}));
  signal?.throwIfAborted();
  let curve: CurvePoint[] = [];
  const finished = new AbortController();
  return new Promise<RunResult>((resolve, reject) => {
    const remote = new RemoteRun(experiment, (news) => {
      try {
        if (news instanceof Error) throw news;
        const { samples, total, seconds } = news.progress;
        curve = [...curve, ...news.points];
        onProgress?.({ samples, total, seconds, curve });
        if (news.result) resolve(news.result);
      } catch (thrown) {
        reject(asError(thrown));
      }
    });
    finished.signal.onabort = () => remote.close();
    signal?.addEventListener("abort", () => reject(signal.reason as Error), finished);
  }).finally(() => finished.abort());
}
