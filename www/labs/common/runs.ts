import type { Description } from "../../runtime/core-types";
import { type LabRun, type Snapshot, runKey } from "../../runtime/lab-run";
import type { PanelLab } from "./panel-lab";
import { Playback, prefersStillness } from "./playback";
import { shareTask, wiringName } from "./settings";

/** Training can be faster than the eye, so its snapshots are shown no faster than this. */
const SNAPSHOTS_A_SECOND = 13;

export const isRunOf = (run: LabRun, { experiment }: Description) => run.key === runKey(experiment);

/** A finished run takes the place of earlier ones that it only repeats, in whole or in part. */
export function dropRepeats({ history }: PanelLab): void {
  const { runs } = history.now;
  const repeats = ({ key, result, active }: LabRun, later: LabRun) =>
    later.key === key &&
    !active &&
    (result ? later.result?.weights_sha256 === result.weights_sha256 : later.result?.samples);
  const kept = runs.filter(
    (run, index) => !runs.slice(index + 1).some((later) => repeats(run, later)),
  );
  if (kept.length < runs.length) history.note({ runs: kept });
}

/** Which of a lab's runs it shows, and which snapshot of that one. */
export class Runs {
  readonly playback: Playback;
  /** Where a replay is, as an index into the shown run's snapshots. */
  private replayed?: number;

  constructor(private readonly lab: PanelLab) {
    this.playback = new Playback(lab, (seconds) => this.advance(seconds));
    lab.addController(this);
  }

  get all(): LabRun[] {
    return this.lab.history.now.runs;
  }

  get active(): LabRun | undefined {
    return this.all.findLast((run) => run.active);
  }

  /** Changing a setting does not hide the chosen run, unless another run has the new settings. */
  get shown(): LabRun | undefined {
    const { now } = this.lab.settings;
    const able = this.all.filter(({ experiment }) => shareTask(experiment, now.experiment));
    const chosen = able.find(({ id }) => id === this.lab.history.text("run"));
    const own = this.all.filter((run) => isRunOf(run, now));
    const isAlike = chosen && wiringName(chosen.experiment) === wiringName(now.experiment);
    const usual =
      own.findLast(({ result }) => result) ?? own.at(-1) ?? (isAlike ? chosen : undefined);
    return able.findLast((run) => run.active) ?? own.find((run) => run === chosen) ?? usual;
  }

  /** The shown run if it has this wiring, or else the latest that has. */
  of(wiring: string): LabRun | undefined {
    const alike = this.all.filter(({ experiment }) => wiringName(experiment) === wiring);
    return (
      alike.find((run) => run === this.shown) ??
      alike.findLast(({ result }) => result) ??
      alike.at(-1)
    );
  }

  snapshotIndex(run: LabRun): number {
    const { history } = this.lab;
    const scrubbed = history.text("run") === run.id ? history.number("snapshot") : undefined;
    const index = run === this.shown ? (this.replayed ?? scrubbed) : undefined;
    return Math.max(0, Math.min(Math.floor(index ?? Infinity), run.snapshots.length - 1));
  }

  snapshot(run?: LabRun): Snapshot | undefined {
    return run?.snapshots[this.snapshotIndex(run)];
  }

  /** The snapshot that is shown, if it is not the run's latest. */
  get earlier(): Snapshot | undefined {
    const snapshot = this.snapshot(this.shown);
    return snapshot === this.shown?.snapshots.at(-1) ? undefined : snapshot;
  }

  private get last(): number {
    return Math.max(0, (this.shown?.snapshots.length ?? 0) - 1);
  }

  /** Without an index, to the newest snapshot. */
  seek(index = Infinity): void {
    this.replayed = undefined;
    this.playback.setPlaying(false);
    const { history } = this.lab;
    const snapshot = index < this.last ? Math.floor(index) : undefined;
    history.look(snapshot === undefined ? { snapshot } : { snapshot, run: this.shown?.id });
  }

  toggle(): void {
    if (this.playback.playing) this.seek(this.replayed);
    else this.replay(this.earlier && this.shown ? this.snapshotIndex(this.shown) : 0);
  }

  replay(from: number, isAsked = true): void {
    this.seek();
    if (!isAsked && prefersStillness()) return;
    this.replayed = from;
    this.playback.setPlaying(true);
  }

  /** A replay that has caught up with a moving run goes on at its next snapshot. */
  hostUpdate(): void {
    if (this.replayed === undefined) return;
    const isBehind = this.replayed < this.last;
    if (!isBehind && !this.shown?.isMoving) this.seek();
    else if (isBehind !== this.playback.playing) this.playback.setPlaying(isBehind);
  }

  private advance(seconds: number): void {
    const before = this.replayed ?? this.last;
    this.replayed = Math.min(this.last, before + SNAPSHOTS_A_SECOND * seconds);
    if (Math.floor(this.replayed) !== before - (before % 1) || before >= this.last)
      this.lab.requestUpdate();
  }
}
