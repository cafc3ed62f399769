// `Wirelab.run`.
import type { RunOptions } from "./api";
import type { Description, Experiment, RunResult, StudyResult } from "./core-types";
import { describe } from "./describe";
import { loadMnist } from "./image-sets";
import { packFiles } from "./own-data";
import { type Capture, type PackedImages, asError } from "./messages";
import { modelOf } from "./model";
import { RemoteRun } from "./remote-run";
import { checkedCall } from "./run-options";
import { StudyRun } from "./study-run";
import { TrialStore } from "./trial-store";

export async function run(
  source: string | object,
  given?: RunOptions,
): Promise<RunResult | StudyResult> {
  const [plain, options] = checkedCall(source, given);
  const described = await describe(plain, options.set);
  const { experiment, data } = await withData(described, options.data);
  options.signal?.throwIfAborted();
  return (experiment.study ? runStudy : runOne)(experiment, data, options);
}

/** What an unfinished study has stored stays, so that calling again goes on from there. */
async function runStudy(
  experiment: Experiment,
  data: PackedImages | undefined,
  { signal, onProgress }: RunOptions,
): Promise<StudyResult> {
  const store = new TrialStore("wirelab-run");
  let fault: Error | undefined;
  const tell = () => {
    const {
      progress: { done, total },
      share,
      seconds,
    } = study;
    try {
      if (total > 0 && !fault) onProgress?.({ done, total, share, seconds });
    } catch (thrown) {
      fault = asError(thrown);
      study.cancel();
    }
  };
  const study: StudyRun = new StudyRun(experiment, store, tell, { data });
  const finished = new AbortController();
  signal?.addEventListener("abort", () => study.cancel(), finished);
  await study.start().finally(() => finished.abort());
  signal?.throwIfAborted();
  if (fault || study.error || !study.result) throw asError(fault ?? study.error);
  await store.deleteUsed();
  return study.result;
}

function runOne(
  experiment: Experiment,
  data: PackedImages | undefined,
  { signal, onProgress }: RunOptions,
): Promise<RunResult> {
  const finished = new AbortController();
  return new Promise<RunResult>((resolve, reject) => {
    const remote = new RemoteRun(
      experiment,
      (news) => {
        try {
          if (news instanceof Error) throw news;
          const { samples, total, seconds } = news.progress;
          onProgress?.({ samples, total, seconds, curve: news.curve });
          const { result } = news;
          if (!result) return;
          const withModel = ({ checkpoint }: Capture) =>
            Object.defineProperty(result, "model", { value: modelOf(checkpoint) });
          remote.capture().then(withModel).then(resolve, reject);
        } catch (thrown) {
          reject(asError(thrown));
        }
      },
      { data },
    );
    finished.signal.onabort = () => void remote.close();
    signal?.addEventListener("abort", () => reject(signal.reason as Error), finished);
  }).finally(() => finished.abort());
}

/** MNIST is only the default. The core refuses other files than those that an experiment names. */
async function withData({ experiment, on_mnist }: Description, files: File[]) {
  if (files.length > 0) return packFiles(experiment, files);
  if (experiment.task.kind !== "images" || !on_mnist) return { experiment, data: undefined };
  const { info, packed } = await loadMnist(experiment.task.data);
  return { experiment, data: { info, packed } };
}
