// What is said of a study while it runs.
import type { StudyRun } from "../../runtime/study-run";
import { count, duration, plural } from "../../views/format";
import { onEngines } from "./engines";
import type { PanelLab } from "./panel-lab";
import type { Trainee } from "./train-button";

export const runsDone = (done: number, total: number, noun = "run") =>
  `${count(done)} of ${plural(total, noun)} done`;

export const jobsDone = ({ progress, experiment }: StudyRun) =>
  runsDone(progress.done, progress.total, experiment.study?.search ? "job" : "run");

export function underWay(study: StudyRun, { button }: PanelLab): string {
  if (study.state === "stopping" || button?.isPausing) return "Stopping…";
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
