import type { Experiment } from "../../runtime/core-types";
import { LabRun, runKey } from "../../runtime/lab-run";
import { type StudyOptions, StudyRun } from "../../runtime/study-run";
import { TrialStore } from "../../runtime/trial-store";
import { duration, plural } from "../../views/format";
import { dataOf } from "../../work/state";
import type { PanelLab } from "../common/panel-lab";
import { onRemoval } from "../common/removal";
import { dropRepeats } from "../common/runs";
import { linkVerdict, statusView } from "../common/status";
import { runsDone, studyNews, underWay } from "../common/study-status";
import type { Pausable, Trainee } from "../common/train-button";
import { Family, PAPER_ROLES, type Role, shannShape, withSeeds } from "./family";
import type { Images } from "../images/loading";
import type { RecordedFamily } from "./recorded";

/** One seed of each network trains side by side, however few the workers. */
const ABREAST = 4;

/** Trains the paper's three networks, and any more that are asked for, as a study. */
export class FamilyTraining implements Trainee {
  readonly panel = "wiring";
  private study?: StudyRun;
  /** The runs that the study was given. */
  private given: LabRun[] = [];

  constructor(
    private readonly lab: PanelLab,
    private readonly images: Images,
    private readonly recorded: RecordedFamily,
  ) {
    lab.addController(this);
    onRemoval(lab, () => {
      for (const run of this.all) void run.stop("paused");
      this.study?.cancel();
    });
  }

  get all(): LabRun[] {
    return this.lab.history.now.runs;
  }

  get active(): boolean {
    return this.study?.active ?? false;
  }

  get seeds(): number {
    return this.lab.history.now.seeds ?? 1;
  }

  /** Changing a setting does not hide a run: its family stays until the new one has one. */
  get family(): Family {
    const { settings, history } = this.lab;
    const trained = this.all.find(({ id }) => id === history.text("family"));
    const hasOwnRun = !this.active && this.get(settings.now.experiment);
    if (hasOwnRun || !trained || dataOf(trained.experiment)?.sha256 !== this.images.info?.sha256)
      return new Family(settings.now);
    return new Family({
      experiment: trained.experiment,
      matched_width: history.number("matched") ?? null,
    });
  }

  get roles(): Role[] {
    const { wide, dnn } = this.family.members;
    return this.get(wide) && runKey(wide) !== runKey(dnn) ? [...PAPER_ROLES, "wide"] : PAPER_ROLES;
  }

  /** A repeat that was cancelled gives way to the run that it was repeating. */
  get(experiment: Experiment): LabRun | undefined {
    const key = runKey(experiment);
    const own = this.all.filter((run) => run.key === key && run.hasBegun);
    return own.findLast(({ active, result }) => active || result) ?? own.at(-1);
  }

  readonly runsOf = (experiment: Experiment) =>
    withSeeds(experiment, this.seeds).flatMap((seeded) => this.get(seeded) ?? []);

  /** Testing a checkpoint again gives its classifier. That waits for its images. */
  hostUpdate(): void {
    const { set } = this.images;
    if (!this.active) dropRepeats(this.lab);
    else if (this.given.some((run) => !this.all.includes(run))) this.study?.cancel();
    for (const run of this.all.filter((run) => run.state === "waiting" && run.hasBegun)) {
      if (!set || dataOf(run.experiment)?.sha256 !== set.info.sha256) continue;
      const data = { info: set.info, packed: set.packed };
      run.start({ data, hold: true, weights: "live" }, () => this.lab.requestUpdate());
    }
  }

  private networks(family: Family, more = this.lab.history.text("asked")): Experiment[] {
    const extra = more === "sweep" ? family.sweep.map((d_in) => family.withShallow(d_in)) : [];
    const roles: Role[] = more === "wide" ? [...PAPER_ROLES, "wide"] : PAPER_ROLES;
    const networks = [...roles.map((role) => family.members[role]), ...extra];
    return [...new Map(networks.map((network) => [runKey(network), network])).values()];
  }

  /** A link can ask for more networks than the paper's three. */
  private get firstAsked(): string {
    return (this.all.length === 0 && this.lab.history.text("asked")) || "";
  }

  /** It goes on with what is unfinished. If nothing is, it trains them all again. */
  async train(more = this.firstAsked, resumed?: Family): Promise<void> {
    const [{ lab }, { history }] = [this, this.lab];
    await lab.settings.settled();
    const images = await this.images.load();
    const family = resumed ?? new Family(await lab.settings.settled());
    const isOfFamily = images?.info.sha256 === dataOf(family.base.experiment)?.sha256;
    if (!images || !isOfFamily || this.active || !lab.isConnected) return;
    const [networks, { seeds }] = [this.networks(family, more), this];
    const wanted = networks.flatMap((network) => withSeeds(network, seeds));
    const latest = wanted.map((one) =>
      this.all.findLast((run) => run.key === runKey(one) && !run.isImported),
    );
    const isRepeat = latest.every((run) => run?.result);
    const given = wanted.map(
      (one, index) => (isRepeat ? undefined : latest[index]) ?? new LabRun(one),
    );
    const find = (experiment: Experiment) => given.find(({ key }) => key === runKey(experiment));
    const matched = shannShape(family.members.wide).width;
    const view = { family: find(family.members.shann)?.id, matched, asked: more, took: undefined };
    history.edit({ runs: [...new Set([...this.all, ...given])], view });
    this.given = given;
    const data = { info: images.info, packed: images.packed };
    const options: StudyOptions = {
      data,
      weights: "live",
      abreast: ABREAST,
      runOf: (job) => find(job.experiment),
    };
    const sweep = networks.map(({ net }) => ({ with: { net } }));
    const seeded = { seeds, sweep, search: null, metric: null };
    const study = new StudyRun(
      { ...family.base.experiment, study: seeded },
      new TrialStore(),
      () => lab.requestUpdate(),
      options,
    );
    this.study = study;
    const count = given.filter(({ result }) => !result).length;
    await study.start();
    const took = `Trained ${plural(count, "network")} in ${duration(study.seconds)}.`;
    if (study.state === "finished") history.note({ view: { took } });
  }

  /** Those that Train was last asked for, with a gap for each that has not begun. */
  private get wanted(): (LabRun | undefined)[] {
    return this.networks(this.family).flatMap((network) =>
      withSeeds(network, this.seeds).map((one) => this.get(one)),
    );
  }

  underWay(): Pausable | undefined {
    const { study, lab } = this;
    const cancel = () => {
      study?.cancel();
      for (const run of this.all) void run.stop().then(() => lab.requestUpdate());
    };
    if (study?.active)
      return { paused: study.paused, setPaused: (paused) => this.setPaused(study, paused), cancel };
    const setPaused = async (paused: boolean) => {
      if (!paused) await this.train(lab.history.text("asked"), this.family);
    };
    return this.wanted.some((run) => run?.paused) ? { paused: true, setPaused, cancel } : undefined;
  }

  /** Only runs are stored, so a pause that falls between two of them is kept by the next. */
  private async setPaused(study: StudyRun, paused: boolean): Promise<void> {
    await study.setPaused(paused);
    if (!study.paused || study.state !== "running" || this.given.some((run) => run.paused)) return;
    const next = this.given.find(({ result }) => !result);
    if (next) next.state = "paused";
  }

  lacksRun(): boolean {
    const run = this.get(this.lab.settings.now.experiment);
    return !run || ["cancelled", "failed"].includes(run.state);
  }

  hasFailed(): boolean {
    return !!this.study?.error;
  }

  news() {
    return studyNews(this.study);
  }

  status() {
    const { study, lab, wanted, family, active } = this;
    const done = wanted.filter((run) => run?.result).length;
    const text = () => {
      const progress = runsDone(done, wanted.length);
      // A pause is told by the runs alone, as it is after a reload.
      const isHeld = study?.paused && study.state === "running" && !lab.button?.isPausing;
      if (study?.active && !isHeld) return underWay(study, lab);
      if (!wanted.some(Boolean))
        return this.recorded.shown
          ? "Showing a recorded run. Train makes your own, whose networks also guess each digit."
          : "The weights are noise until you train.";
      if (wanted.some((run) => run?.isMoving)) return "Testing saved networks…";
      if (wanted.some((run) => run?.paused)) return `Paused, with ${progress}.`;
      if (wanted.some((run) => run?.state === "waiting"))
        return "These saved networks wait for their images.";
      if (done < wanted.length)
        return `${wanted.some((run) => run && !run.result) ? "Stopped, with " : ""}${progress}.`;
      const isLast = this.get(family.members.shann)?.id === lab.history.text("family");
      return (isLast ? lab.history.text("took") : undefined) ?? "Showing saved networks.";
    };
    const isChanged = runKey(family.base.experiment) !== runKey(lab.settings.now.experiment);
    const begun = wanted.some(Boolean) ? "ready" : undefined;
    const diverged = wanted.find((run) => run?.result?.status === "diverged");
    return statusView(lab, {
      state: active ? study?.state : done === wanted.length ? "finished" : begun,
      share: active ? (study?.share ?? 0) : done / wanted.length,
      isBusy: active && !study?.paused,
      text: text(),
      fault: study?.error?.message ?? diverged?.result?.notes[0],
      notes: [
        this.recorded.differs && "It has the paper's settings, not yours: train to see yours.",
        wanted.find((run) => run?.engineNote)?.engineNote,
        !isChanged && linkVerdict(lab, this.get(family.members.shann)?.result, "the link's SHANN"),
        isChanged &&
          (active ? "New settings apply to the next run." : "Settings have changed: train again."),
      ],
    });
  }
}
