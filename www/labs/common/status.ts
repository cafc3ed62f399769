// The bar and the sentences under a Train button.
import { html } from "lit";
import type { RunResult, StudyResult } from "../../runtime/core-types";
import type { StudyRun } from "../../runtime/study-run";
import { count, duration, plural } from "../../views/format";
import { linkedMark } from "../../work/packing";
import { onEngines } from "./engines";
import type { PanelLab } from "./panel-lab";
import type { Trainee } from "./train-button";

interface Status {
  state?: string;
  share: number;
  /** Whether it changes too often to be read aloud. */
  isBusy: boolean;
  text: unknown;
  fault?: string;
  notes: (string | false | undefined)[];
}

export function statusView({ state = "empty", share, isBusy, text, fault, notes }: Status) {
  return html`<div class="status" data-state=${state}>
    <progress aria-label="Training" value=${share}></progress>
    <p class="hint" role="status" aria-live=${isBusy ? "off" : "polite"}>
      ${text} <span class="problem">${fault}</span>
      ${notes.filter(Boolean).map((note) => html`<b>${note}</b> `)}
    </p>
  </div>`;
}

/** Whether a repeat has the weights that a link told of. */
export function linkVerdict(
  lab: PanelLab,
  result: RunResult | StudyResult | undefined,
  theirs: string,
) {
  const mark = linkedMark(lab.history.now);
  if (!mark || !result) return undefined;
  if (result.weights_sha256.startsWith(mark)) return `The same weights as ${theirs}.`;
  const reason =
    result.experiment.engine === "simd" ? "another version made it" : "only SIMD is exact";
  return `The weights differ from ${theirs}: ${reason}.`;
}

export const runsDone = (done: number, total: number, noun = "run") =>
  `${count(done)} of ${plural(total, noun)} done`;

export const jobsDone = ({ progress, experiment }: StudyRun) =>
  runsDone(progress.done, progress.total, experiment.study?.search ? "job" : "run");

export function underWay(study: StudyRun, { button }: PanelLab): string {
  if (study.state === "stopping" || button?.isSaving) return "Stopping…";
  if (study.progress.total === 0) return "Starting…";
  if (study.paused) return `Paused, with ${jobsDone(study)}.`;
  const on = onEngines([...study.running.keys()].map(({ engine }) => engine));
  return `${jobsDone(study)}${on}. About ${duration(Math.max(1, study.secondsLeft))} left.`;
}

export function studyNews(study?: StudyRun): ReturnType<Trainee["news"]> {
  const { progress, share = 0, seconds, active, state, result } = study ?? {};
  const news = { done: progress?.done, total: progress?.total, share, seconds };
  return {
    progress: [active && progress?.total ? share : undefined, news],
    result: [state === "finished" ? result?.weights_sha256 : undefined, result],
  };
}
