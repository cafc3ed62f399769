import { LitElement, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import type { AssetName } from "../../assets/registry";
import type { Description, Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";
import type { BoardText } from "../../runtime/messages";
import type { Downloads } from "../../sharing/downloads";
import "../../sharing/toolbar";
import type { Saved, Work } from "../../sharing/work";
import { emit } from "../../views/define";

interface Playable {
  resume(): void;
  stop(): void;
}

/**
 * What every lab is: a grid of panels, of which the host can choose some, and work that can be
 * taken away. Events: `update` after each render, `open` with files, `progress` and `result`.
 */
export abstract class PanelLab extends LitElement {
  /** The panels to draw. Without it, all of them. */
  @property({ attribute: false }) show?: string[];
  /** The controls to draw. Without it, all of them. */
  @property({ attribute: false }) controls?: string[];
  @property({ type: Boolean }) autoplay = false;
  /** Whether the answer is hidden until the reader asks. */
  @property({ type: Boolean }) isHidden = false;
  @property({ attribute: false }) workTitle?: string;
  /** Whether anything listens for `open`. */
  opens = false;
  /** What it starts from, besides its experiment. */
  given: Partial<Work> = {};
  /** Whether that came from a link, and so must be shown just as it is. */
  linked = false;
  /** Runs to open with. */
  saved: Saved[] = [];

  /** The panels that pose the question, and so stay in view while the answer is hidden. */
  protected abstract readonly asking: string[];
  private announced: Record<string, unknown> = {};

  /** Undefined until it has a board. */
  abstract work(): Work | undefined;
  protected abstract downloads(): Downloads[];

  /** The boards that Play and Pause act on. */
  protected playable(): Playable[] {
    return [];
  }

  /** Whether it has a run that replacing the lab would lose. */
  isTraining(): boolean {
    return false;
  }

  /** The runs whose checkpoints go with its work. */
  keptRuns(): LabRun<{ experiment: Experiment }>[] {
    return [];
  }

  /** Takes another experiment and its runs, keeping the rest of its work. Says whether it could. */
  adopt?(description: Description, saved: Saved[]): boolean;

  /** The data that it needs, beyond the scripts that any lab may. */
  assets(): AssetName[] {
    return [];
  }

  /** Takes a board from a file. Only some labs can. */
  useBoard?(board: BoardText): void;

  /** Deals with files that only this lab knows, and says whether they were such. */
  openOwn?(files: File[]): Promise<boolean>;

  play(): void {
    for (const player of this.playable()) player.resume();
  }

  pause(): void {
    for (const player of this.playable()) player.stop();
  }

  override updated(): void {
    emit(this, "update");
  }

  /** Emits `detail` whenever `mark` has changed. */
  protected announce(type: "progress" | "result", mark: unknown, detail: unknown = mark): void {
    if (mark === this.announced[type]) return;
    this.announced[type] = mark;
    if (mark !== undefined) emit(this, type, detail);
  }

  protected shows(...panels: string[]): boolean {
    return panels.some((panel) => this.show?.includes(panel) ?? true);
  }

  protected offers(...controls: string[]): boolean {
    return controls.some((control) => this.controls?.includes(control) ?? true);
  }

  /** `content`, unless the host leaves that control out. */
  protected optional(control: string, content: unknown, instead: unknown = nothing): unknown {
    return this.offers(control) ? content : instead;
  }

  /** `columns` has each panel's name in `show`, and how many columns it takes. */
  protected grid<Name extends string>(
    columns: Record<Name, number>,
    panels: Record<Name, () => unknown>,
  ) {
    const shown = (Object.keys(columns) as Name[]).filter((name) => this.shows(name));
    const wanted = shown.reduce((sum, name) => sum + columns[name], 0);
    const panel = (name: Name) =>
      this.isHidden && !this.asking.includes(name)
        ? html`<div class=${columns[name] ? "hidden-answer" : "withheld"}>${panels[name]()}</div>`
        : panels[name]();
    const isPair = wanted === 2 && shown.every((name) => columns[name] < 2);
    // A property, since a strict content security policy refuses the style attribute.
    return html`<div
      class="panels ${this.isHidden ? "asking" : ""} ${isPair ? "pair" : ""}"
      .style=${`--wanted: ${wanted || 1}`}
    >
      ${shown.map(panel)}
    </div>`;
  }

  protected toolbar() {
    return html`<wirelab-toolbar
      .downloads=${() => this.downloads()}
      .workTitle=${this.workTitle}
      .opens=${this.opens}
      @retitle=${({ detail }: CustomEvent<string>) => (this.workTitle = detail || undefined)}
      @open=${({ detail }: CustomEvent<File[]>) => emit(this, "open", detail)}
    ></wirelab-toolbar>`;
  }

  /** Covers a panel's board if its player has failed. */
  protected failure(player: { error?: Error; seek(): void }) {
    if (!player.error) return nothing;
    return html`<div class="overlay" role="status">
      <p class="hint problem">${player.error.message}</p>
      <button @click=${() => player.seek()}>Try again</button>
    </div>`;
  }
}
