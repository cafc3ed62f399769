import { LitElement, type PropertyValues, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import type * as api from "../runtime/api";
import type { Lab } from "../labs";
import { asError, invalid } from "../runtime/messages";
import { toLink } from "../work/link";
import { leftOutOfLink, packed, packedAtOnce, partsOf } from "../work/packing";
import { define, emit } from "../views/define";
import type { Chapter } from "../views/panels";
import { Colours } from "./colours";
import { holdExport } from "./exporter";
import { droppedFiles } from "../work/disk";
import { openFiles } from "./files";
import { type Room, keepFitted } from "./fit";
import { keepInput } from "./own-input";
import { readShow } from "./show";
import { slideRoom } from "./slide";
import { type Source, labFrom, sourceText } from "./source";
import { elementStyles } from "./styles";

const SOURCE_ATTRIBUTES = ["preset", "experiment", "state", "checkpoint", "board"];

/** A template writes a false value as a word, where HTML would leave the attribute out. */
const isOn = (value: unknown) =>
  typeof value === "string" ? !/^(false|0|no|off|null|undefined)$/i.test(value.trim()) : !!value;

/**
 * `<wire-lab>`: shows the lab that its attributes describe. `api.d.ts` says what is public; the
 * other members, and the event `wirelab-update`, serve the site.
 */
@define("wire-lab")
export class WireLab extends LitElement implements Omit<api.WireLab, "addEventListener"> {
  @property() preset: string | null = null;
  @property() experiment: string | object | null = null;
  @property() state: string | null = null;
  @property() checkpoint: string | null = null;
  @property() board: string | null = null;
  @property() show: string | null = null;
  @property() question: string | null = null;
  @property({ reflect: true }) scheme: "light" | "dark" | null = null;
  @property({ converter: isOn }) autoplay = false;

  @state() lab?: Lab;
  /** Whether the page around it has buttons for undo and redo. */
  @state() hasOuterUndo = false;
  /** Lays the lab out as an article. */
  @state() chapters?: Chapter[];
  /** Awaited before a file's work takes the lab's place. */
  beforeReplacing?: () => Promise<void>;
  /** What it must fit into, if that is not a slide. */
  room?: Room;
  @state() private failure?: Error;
  @state() private revealed = false;
  @state() private dropping = false;
  /** About files that were opened. */
  @state() private message?: string | Error;
  /** The lab that files have just taken the place of. */
  private replaced?: Lab;
  private readonly heard = new WeakSet<Element>();
  private source?: Source;
  /** What the attributes last said. */
  private described?: string;
  private readonly colours = new Colours(this);
  private loads = 0;
  private loading: Promise<unknown> = Promise.resolve();

  static override styles = elementStyles;

  constructor() {
    super();
    keepFitted(this, () => this.room ?? slideRoom(this));
  }

  async play(): Promise<void> {
    await this.settled();
    this.revealed = true;
    await this.settled();
    if (this.lab?.element.hasUpdated) this.lab.element.play();
  }

  async pause(): Promise<void> {
    // Twice, as in `play`, so that calls take effect in their order.
    await this.settled();
    await this.settled();
    if (this.lab?.element.hasUpdated) this.lab.element.pause();
  }

  async reset(): Promise<void> {
    await this.settled();
    if (this.source) void this.load(this.source);
    await this.settled();
  }

  /** Shows other work. If that fails, what is shown stays. */
  async open(source: Source): Promise<void> {
    const load = ++this.loads;
    const lab = await labFrom(source).catch((thrown: unknown) => {
      if (load === this.loads) throw thrown;
    });
    if (!lab || load !== this.loads) return;
    this.source = source;
    this.use(lab);
  }

  dropOpening(): void {
    this.loads++;
  }

  /** As `open`, but a failure takes the lab's place. */
  load(source: Source): Promise<unknown> {
    this.source = source;
    this.loading = this.open(source).catch((thrown: unknown) => {
      this.lab = undefined;
      this.failure = asError(thrown);
    });
    return this.loading;
  }

  /** The work as it is now, for `state`. Undefined until there is any. */
  async link(): Promise<string | undefined> {
    return this.lab && toLink(await packed(this.lab.element.history.now, "link"));
  }

  /** Its runs, data sets and study results. */
  get parts() {
    return this.lab ? partsOf(this.lab.element.history.now) : [];
  }

  /** What that link leaves out, if anything. */
  get leftOut(): string | undefined {
    return this.lab && leftOutOfLink(this.lab.element.history.now);
  }

  /** The work as JSON, without waiting for anything, for a page that is closing. */
  get workForUnload(): string | undefined {
    return this.lab && packedAtOnce(this.lab.element.history.now);
  }

  /** The work with all of its parts, as JSON. */
  async whole(): Promise<string | undefined> {
    return this.lab && packed(this.lab.element.history.now, "file");
  }

  private async settled(): Promise<void> {
    await this.updateComplete;
    await this.loading;
    await this.updateComplete;
    if (this.lab?.element.isConnected) await this.lab.element.updateComplete;
  }

  private use(lab: Lab): void {
    this.lab = lab;
    this.failure = this.message = this.replaced = undefined;
    this.revealed = false;
    const { element } = lab;
    if (this.heard.has(element)) return;
    this.heard.add(element);
    element.opens = true;
    element.addEventListener(
      "told",
      (event) => (this.message = (event as CustomEvent<string>).detail),
    );
    element.addEventListener(
      "open",
      (event) => void this.take((event as CustomEvent<File[]>).detail),
    );
    let { now } = element.history;
    element.addEventListener("update", () => {
      const before = now;
      now = element.history.now;
      if (now.title !== before.title) this.requestUpdate();
      // A refusal is stale once the reader has gone on to something else.
      const hasGoneOn = (["settings", "sandbox", "boards", "runs"] as const).some(
        (it) => now[it] !== before[it],
      );
      if (hasGoneOn && this.message instanceof Error) this.message = undefined;
      emit(this, "wirelab-update");
    });
    for (const type of ["progress", "result"]) {
      element.addEventListener(type, (event) => {
        const { detail } = event as CustomEvent<unknown>;
        if (type === "result" && this.message instanceof Error) this.message = undefined;
        this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
      });
    }
  }

  private async take(files: File[]): Promise<void> {
    const { lab } = this;
    if (!lab || files.length === 0) return;
    const replace = async (other: Lab) => {
      if (readShow(this.show, other).problem) throw invalid("it is for another lab");
      await this.beforeReplacing?.();
      if (this.lab !== lab) return;
      this.use({ ...other, whyHeavy: undefined });
      // The site has its own way back.
      if (!this.beforeReplacing)
        [this.replaced, this.message] = [lab, "The files took the place of your work."];
      await this.settled();
    };
    this.message = undefined;
    const message = await openFiles(files, lab, replace).catch(asError);
    if (message) this.message = message;
  }

  override willUpdate(changed: PropertyValues): void {
    const given = SOURCE_ATTRIBUTES.some((name) => changed.has(name));
    const { preset, experiment, state, checkpoint, board, lab } = this;
    // The site opens its work before the first update.
    if (given && (this.hasUpdated || this.loads === 0)) {
      const source = {
        preset,
        experiment,
        state,
        board,
        checkpoints: checkpoint?.match(/\S+/g) ?? [],
      };
      // React makes an inline object anew at each render, which must not end a run.
      const [before, now] = [this.described, (this.described = sourceText(source))];
      if (!now || now !== before) void this.load(source);
    }
    this.autoplay = isOn(this.autoplay);
    if (!lab) return;
    const { show, controls } = readShow(this.show, lab);
    const isHidden = !!this.question && !this.revealed;
    Object.assign(lab.element, {
      show,
      controls,
      isHidden,
      autoplay: this.autoplay,
      hasOuterUndo: this.hasOuterUndo,
      chapters: this.chapters,
    });
  }

  override firstUpdated(): void {
    keepInput(this.renderRoot as ShadowRoot);
    void holdExport(this);
  }

  override updated(changed: PropertyValues): void {
    if (changed.has("scheme")) this.colours.update();
  }

  /** How many columns its panels would fill. */
  private get columns(): number {
    const { lab } = this;
    const panels = lab?.element.panels ?? {};
    const shown = (lab && readShow(this.show, lab).show) ?? Object.keys(panels);
    const wanted = shown.reduce((sum, name) => sum + (panels[name]?.[0] ?? 0), 0);
    return Math.min(4, wanted || 2);
  }

  override render() {
    const carriesFiles = (event: DragEvent) => {
      this.dropping = !!this.lab && !!event.dataTransfer?.types.includes("Files");
      if (this.dropping) event.preventDefault();
      return this.dropping;
    };
    const drop = (event: DragEvent) => {
      if (carriesFiles(event) && event.dataTransfer)
        void droppedFiles(event.dataTransfer).then((files) => this.take(files));
      this.dropping = false;
    };
    return html`<div class="fitted">
      <div class="width bare" .style=${`--columns: ${this.columns}`}></div>
      <div class="frame">
        <div
          class="inset ${this.dropping ? "dropping" : ""}"
          @dragover=${(event: DragEvent) => void carriesFiles(event)}
          @dragleave=${() => (this.dropping = false)}
          @drop=${drop}
        >
          ${this.content()}
        </div>
      </div>
    </div>`;
  }

  private content() {
    const { lab, failure } = this;
    if (failure) return this.problem(failure.message);
    if (!lab) return html`<p class="notice hint" role="status">Loading the lab…</p>`;
    const { problem } = readShow(this.show, lab);
    if (problem) return this.problem(problem);
    if (lab.whyHeavy) {
      return html`<div class="notice" role="status">
        <p>This link sets up a large experiment, which ${lab.whyHeavy}.</p>
        <button @click=${() => (this.lab = { ...lab, whyHeavy: undefined })}>Open it</button>
      </div>`;
    }
    const { title } = lab.element.history.now;
    return html`${title ? html`<p class="title">${title}</p>` : nothing} ${this.questionBar()}
    ${lab.element} ${this.messageBar()}`;
  }

  private questionBar() {
    if (!this.question) return nothing;
    const toggle = () => (this.revealed ? (this.revealed = false) : void this.play());
    return html`<div class="row question">
      <p>${this.question}</p>
      <button class=${this.revealed ? "" : "primary"} @click=${toggle}>
        ${this.revealed ? "Hide" : "Show"} the answer
      </button>
    </div>`;
  }

  private messageBar() {
    const { message, replaced } = this;
    if (!message) return nothing;
    const text =
      message instanceof Error
        ? html`<p class="problem">Not opened: ${message.message.replace(/\.?$/, ".")}</p>`
        : html`<p>${message}</p>`;
    return html`<div class="row message" role="alert">
      ${text}${replaced ? html`<button class="link" @click=${() => this.use(replaced)}>Go back to it</button>` : nothing}<button
        class="link"
        @click=${() => (this.message = undefined)}
      >
        Dismiss
      </button>
    </div>`;
  }

  private problem(message: string) {
    return html`<div class="notice" role="alert">
      <p><b>This lab could not start.</b></p>
      <p class="problem">${message}</p>
      <button @click=${() => void this.reset()}>Try again</button>
    </div>`;
  }
}
