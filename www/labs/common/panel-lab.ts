import { LitElement, type PropertyValues, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import type { AssetName } from "../../assets/registry";
import type { Description } from "../../runtime/core-types";
import type { BoardText } from "../../runtime/messages";
import { emit } from "../../views/define";
import { type Chapter, type Panels, panelGrid, story } from "../../views/panels";
import { type Downloads, jsonBlob } from "../../work/downloads";
import { History } from "../../work/history";
import { packed, written } from "../../work/packing";
import type { Change, State } from "../../work/state";
import "../../work/toolbar";
import { undoButtons, undoByKey } from "../../work/undo";
import { homeworkOf } from "./homework";
import { Settings } from "./settings";
import type { TrainButton } from "./train-button";

export type { Panels };
/**
 * What every lab is: a list of panels, drawn from its work. Events: `update` after each render,
 * `open` with files, `told` with a message, `progress` and `result`.
 */
export abstract class PanelLab extends LitElement {
  /** The panels and the controls to draw. Without a list, all of them. */
  @property({ attribute: false }) show?: string[];
  @property({ attribute: false }) controls?: string[];
  /** Lays its panels out as an article. */
  @property({ attribute: false }) chapters?: Chapter[];
  @property({ type: Boolean }) autoplay = false;
  /** Whether the answer is hidden until the reader asks. */
  @property({ type: Boolean }) isHidden = false;
  /** Whether the page around it has buttons for undo and redo. */
  @property({ type: Boolean }) hasOuterUndo = false;
  /** Whether anything listens for `open`. */
  opens = false;

  readonly history: History;
  readonly settings = new Settings(this);
  abstract readonly panels: Panels;
  abstract readonly controlNames: string[];
  /** The panels that pose the question, and so stay in view while the answer is hidden. */
  protected abstract readonly asking: string[];
  /** The boards that Play and Pause act on. */
  protected readonly playable: { resume(): void; stop(): void }[] = [];
  readonly button?: TrainButton;

  constructor(state: State) {
    super();
    this.history = new History(state, () => this.requestUpdate());
    this.addEventListener("keydown", (event) => undoByKey(event, this.history));
    this.renderRoot.addEventListener("input", () => this.settings.forgetProblem());
  }

  protected abstract downloads(): Downloads[];

  /** The data that it needs, beyond the scripts that any lab may. */
  assets(): AssetName[] {
    return [];
  }

  /** What else changes, in the same step, when the settings do. */
  follow?(before: Description, after: Description, more?: Change): Promise<Change | undefined>;

  /** Takes a board from a file. Only some labs can. */
  useBoard?(board: BoardText): void | Promise<void>;

  /** Deals with files that only this lab knows, and says whether they were such. */
  openOwn?(files: File[]): Promise<boolean>;

  /** Adds what files held to its work, as one step. */
  async adopt({ settings, sandbox, title, runs, view }: State): Promise<void> {
    const { history } = this;
    if (!settings) history.edit({ sandbox, title });
    else if (settings.by_hand) history.edit({ hand: settings });
    else {
      const shown = { run: view.run, snapshot: undefined, linked: view.linked };
      await this.settings.replace(settings, {
        // A checkpoint seldom has a title, and then joins the work under the one that it has.
        title: title ?? (runs[0] && history.now.title),
        runs: [...history.now.runs, ...runs],
        view: shown,
      });
    }
  }

  work() {
    return written(this.history.now);
  }

  play(): void {
    for (const player of this.playable) player.resume();
    this.button?.play();
  }

  pause(): void {
    for (const player of this.playable) player.stop();
    this.button?.pause();
  }

  shows(...panels: string[]): boolean {
    return panels.some((panel) => this.show?.includes(panel) ?? true);
  }

  offers(...controls: string[]): boolean {
    return controls.some((control) => this.controls?.includes(control) ?? true);
  }

  /** `content`, unless the host leaves that control out. */
  optional(control: string, content: unknown, instead: unknown = nothing): unknown {
    return this.offers(control) ? content : instead;
  }

  /** If the control that has the focus goes, the focus stays in its panel. */
  protected override update(changed: PropertyValues): void {
    const focused = this.shadowRoot?.activeElement;
    const panel = focused?.closest("section");
    super.update(changed);
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    const near = panel?.isConnected ? panel : this.renderRoot;
    const heir =
      near.querySelector<HTMLElement>(".train") ?? near.querySelector<HTMLElement>(":enabled");
    heir?.focus({ preventScroll: true });
  }

  override updated(): void {
    emit(this, "update");
  }

  override render() {
    if (this.chapters) return html`${homeworkOf(this)}${story(this.chapters, this.panels)}`;
    const shown = Object.entries(this.panels).filter(([name]) => this.shows(name));
    const hasUndo =
      this.shows("runs", "files", "data") || this.hasOuterUndo || !this.offers("undo");
    const undo = html`<section class="runs undo hint">${this.undoButtons()}</section>`;
    const more = html`${this.button?.standIn()} ${hasUndo ? nothing : undo}`;
    const asking = this.isHidden ? this.asking : undefined;
    return html`${homeworkOf(this)}${panelGrid(shown, { asking, isAll: !this.show, more })}`;
  }

  private undoButtons() {
    return this.hasOuterUndo ? nothing : this.optional("undo", undoButtons(this.history));
  }

  /** The last row of a lab: `content`, and then Undo, Export and Open. */
  filesPanel(name: string, content?: unknown) {
    const { history } = this;
    const make = async () => jsonBlob(await packed(history.now, "file"));
    const all: Downloads = ["All of this work", [{ label: "Work file", name: "work.json", make }]];
    const retitle = ({ detail }: CustomEvent<string>) =>
      history.edit({ title: detail || undefined }, "title");
    return html`<section class="runs files hint" aria-label=${name}>
      <div class="grow">${content}</div>
      ${this.undoButtons()}
      <wirelab-toolbar
        .downloads=${() => [all, ...this.downloads()]}
        .workTitle=${history.now.title}
        .opens=${this.opens}
        .assigns=${!!history.now.settings && !history.now.homework}
        @assign=${() => history.edit({ homework: { may_change: ["seed"] } })}
        @retitle=${retitle}
        @open=${({ detail }: CustomEvent<File[]>) => emit(this, "open", detail)}
      ></wirelab-toolbar>
    </section>`;
  }
}
