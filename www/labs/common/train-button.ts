import { html, nothing } from "lit";
import { emit } from "../../views/define";
import { button } from "../../views/fields";
import type { PanelLab } from "./panel-lab";

/** Training that is under way or paused. */
export interface Pausable {
  paused: boolean;
  setPaused(paused: boolean): Promise<void>;
  cancel(): void;
}

/** What a lab trains: one run at a time, or a study. */
export interface Trainee {
  /** The panel that has the button. */
  panel: string;
  underWay(): Pausable | undefined;
  /** Whether the panels in view wait for a run that has not been made. */
  lacksRun(): boolean;
  missingFiles?(): string | undefined;
  /** Makes the settings whole, as for a run, and says whether they would do. */
  prepare?(): Promise<boolean>;
  train(): Promise<void>;
  status(): unknown;
  hasFailed(): boolean;
  /** Each event's detail, which is emitted whenever its mark has changed. */
  news(): Record<"progress" | "result", [mark: unknown, detail: unknown]>;
}

/** Train, Pause, Resume and Cancel, whether the reader or the host's page asks for them. */
export class TrainButton {
  /** A run is not called finished or paused until a reload would come back to it. */
  private readonly unstored = { results: 0, pauses: 0 };
  /** A run that `play` has asked for may not have begun when `pause` is called. */
  private awaitsPause = false;
  private readonly announced: Record<string, unknown> = {};

  constructor(
    private readonly lab: PanelLab,
    readonly trainee: Trainee,
  ) {
    lab.addController(this);
  }

  get isSaving(): boolean {
    return this.unstored.results > 0;
  }

  get isPausing(): boolean {
    return this.unstored.pauses > 0 && !!this.trainee.underWay()?.paused;
  }

  hostUpdate(): void {
    const [mark] = this.trainee.news().result;
    const isNew = mark !== undefined && mark !== this.announced.result;
    if (isNew && this.lab.hasUpdated) void this.save();
  }

  /** Says that it is saving, until the page around the lab has stored its work. */
  async save(): Promise<void> {
    if (this.lab.history.save) await this.store("results", this.lab.updateComplete);
  }

  private async store(what: keyof typeof this.unstored, ready?: Promise<unknown>): Promise<void> {
    this.unstored[what]++;
    try {
      await ready;
      await this.lab.history.save?.();
    } finally {
      this.unstored[what]--;
      this.lab.requestUpdate();
    }
  }

  hostUpdated(): void {
    for (const [type, [mark, detail]] of Object.entries(this.trainee.news())) {
      if (mark !== this.announced[type] && mark !== undefined) emit(this.lab, type, detail);
      this.announced[type] = mark;
    }
    if (this.awaitsPause && this.trainee.underWay()) void this.setPaused(true);
  }

  play(): void {
    if (this.trainee.underWay() || !this.trainee.lacksRun()) void this.setPaused(false);
    else this.start();
  }

  pause(): void {
    this.awaitsPause = true;
    this.lab.requestUpdate();
  }

  private start(): void {
    this.awaitsPause = false;
    void this.trainee.train();
  }

  async setPaused(paused: boolean): Promise<void> {
    this.awaitsPause = false;
    const changed = this.trainee.underWay()?.setPaused(paused);
    await (paused ? this.store("pauses", changed) : changed);
    this.lab.requestUpdate();
  }

  render(start = "Train") {
    if (!this.lab.offers("train")) return nothing;
    const active = this.trainee.underWay();
    // The second click of a double click would pause what the first began.
    const press = ({ detail }: MouseEvent) => {
      if (detail === 2) return;
      if (active) void this.setPaused(!active.paused);
      else this.start();
    };
    // One button throughout, so that it keeps the keyboard's focus.
    return html`
      ${button(!active ? start : active.paused ? "Resume" : "Pause", press, { look: "primary train", disabled: !active && !!this.trainee.missingFiles?.() })}
      ${active ? html`<button @click=${() => active.cancel()}>Cancel</button>` : nothing}
    `;
  }

  /** A figure without the button's panel still has it if `show` names it, and still tells of a failure. */
  standIn() {
    const { lab, trainee } = this;
    const isAsked = lab.controls?.includes("train");
    if (lab.shows(trainee.panel) || !(isAsked || trainee.hasFailed())) return nothing;
    return html`<section class="stand-in" aria-label="Training">
      <div class="row">${isAsked ? this.render() : nothing}</div>
      ${trainee.status()}
    </section>`;
  }
}
