// The Embed page: tick what a figure shows, set it up in its preview, and take it away.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { NO_CONTROLS } from "../../element/show";
import type { WireLab } from "../../element/wire-lab";
import type { LabName } from "../../labs";
import { asError } from "../../runtime/messages";
import { download } from "../../work/disk";
import type { View } from "../../work/state";
import { EMBED_ROUTE, hashOf, readAddress } from "../address";
import { copyFor } from "../copy";
import type { Page } from "../page";
import type { places } from "../places";
import type { Workbench } from "../workbench";
import { PARTS } from "./parts";
import {
  type Attributes,
  iframeSnippet,
  linkSnippet,
  scriptSnippet,
  whyUnreachable,
} from "./snippets";
import { standalone } from "./standalone";

const LESSONS = [
  ["learn", "Learning an algorithm", "a reveal.js deck on mazes"],
  ["connectedness", "Why loops?", "a reveal.js deck on connectedness"],
  ["prey", "Run or hide?", "a page on predator and prey"],
  ["shann", "Deep, or only hierarchical?", "a page on SHANN"],
];

declare module "../../assets/registry" {
  interface Assets {
    embed: { EmbedPage: typeof EmbedPage };
  }
}

const valueOf = ({ target }: Event) => (target as HTMLInputElement).value;

export class EmbedPage {
  private readonly element: WireLab;
  private weights = true;
  private saving = false;
  private problem?: string;

  constructor(
    private readonly workbench: Workbench,
    private readonly onChange: () => void,
  ) {
    this.element = workbench.element;
    // An iframe's size is the preview's.
    new ResizeObserver(() => {
      if (readAddress().route === EMBED_ROUTE) onChange();
    }).observe(this.element);
  }

  private get name(): LabName {
    return this.element.lab?.name ?? "connectedness";
  }

  // The figure's choices are part of the work, so that they are kept and undone with it.

  private get history() {
    return this.element.lab?.element.history;
  }

  private choose(view: View, control?: string): void {
    this.change(() => this.history?.edit({ view }, control));
  }

  private get question(): string {
    return this.history?.text("figure.question") ?? "";
  }

  /** Few slides follow the reader's system, so it is light unless asked. */
  private get scheme(): WireLab["scheme"] {
    const scheme = this.history?.text("figure.scheme");
    return scheme === "" ? null : scheme === "dark" ? scheme : "light";
  }

  private get autoplay(): boolean {
    return this.history?.flag("figure.autoplay", true) ?? true;
  }

  /** Until the reader ticks any, the panels follow whether there is a trained network to show. */
  private get ticked() {
    const { usual, usualIfTrained = usual, panels } = PARTS[this.name];
    const names = (key: string) => this.history?.text(key)?.split(" ") ?? [];
    const chosen = names("figure.panels").filter((name) => Object.hasOwn(panels, name));
    return {
      panels: new Set(chosen.length > 0 ? chosen : this.trained ? usualIfTrained : usual),
      unticked: new Set(names("figure.unticked")),
    };
  }

  /** Those that stand in a ticked panel. */
  private get controls() {
    const inView = ([, [, ...panels]]: [string, string[]]) =>
      panels.some((panel) => this.ticked.panels.has(panel));
    const undo: [string, [string]] = ["undo", ["Undo and Redo"]];
    return [...Object.entries(PARTS[this.name].controls).filter(inView), undo];
  }

  private get show(): string {
    const { panels, unticked } = this.ticked;
    const controls = this.controls.map(([name]) => name).filter((name) => !unticked.has(name));
    const named = controls.length === this.controls.length ? [] : controls;
    const shown = Object.keys(PARTS[this.name].panels).filter((name) => panels.has(name));
    const none = controls.length === 0 && this.controls.length > 0;
    return [...shown, ...(none ? [NO_CONTROLS] : named)].join(" ");
  }

  private figure(state?: string): Attributes {
    return {
      show: this.show,
      question: this.question || undefined,
      scheme: this.scheme ?? undefined,
      autoplay: this.autoplay ? "" : undefined,
      state,
    };
  }

  private get title(): string {
    return this.history?.now.title ?? (this.question || "A wirelab figure");
  }

  private change(edit: () => unknown): void {
    edit();
    this.onChange();
  }

  render(pages: Page[], left: typeof places) {
    const { element, show, question, scheme, autoplay } = this;
    const script = (state?: string) =>
      scriptSnippet(this.figure(state), element.getBoundingClientRect());
    const iframe = (state?: string) =>
      iframeSnippet(this.figure(state), this.title, element.getBoundingClientRect());
    const link = (state?: string) => linkSnippet(this.figure(state), this.title);
    const lesson = ([file, title, about]: string[]) =>
      html`<li><a href="lessons/${file}.html">${title}</a> ${about}</li>`;
    return html`<h1>Put a live figure in your slides</h1>
      <p class="lead">
        Tick what it shows. The figure starts as you leave it here, but for anything that is named
        below.
      </p>
      <div class="embed">
        <form @submit=${(event: Event) => event.preventDefault()}>
          ${element.lab ? this.choices(pages, left) : nothing}
        </form>
        <div>
          <section class="preview" aria-label="Preview" data-scheme=${scheme ?? ""}>
            ${Object.assign(element, { show, question: question || null, scheme, autoplay, hasOuterUndo: false })}
          </section>
          <div class="ways">
            ${this.fileWay()} ${this.siteNote()}
            ${this.snippetWay("Tag", "For reveal.js, Quarto or any page of your own.", script)}
            ${this.snippetWay("Iframe", "For hosts that remove scripts but keep iframes.", iframe)}
            ${this.snippetWay("Link", "For hosts that remove both, as Moodle can.", link)}
          </div>
          <h2>Example lessons</h2>
          <ul>
            ${LESSONS.map(lesson)}
          </ul>
        </div>
      </div>`;
  }

  private choices(pages: Page[], left: typeof places) {
    const toLab = (event: Event) => {
      const name = valueOf(event) as LabName;
      location.hash = hashOf(`${EMBED_ROUTE}/${name}`, left[name]?.state);
    };
    const { panels, unticked } = this.ticked;
    const toggled = (set: Set<string>, name: string) => (set.delete(name) ? set : set.add(name));
    const toggleControl = (name: string) => () =>
      this.choose({ "figure.unticked": [...toggled(unticked, name)].join(" ") });
    const togglePanel = (name: string) => () => {
      // Train is in that panel.
      const waits =
        toggled(panels, name).has(name) && ["learned", "chart"].includes(name) && !this.trained;
      this.choose({ "figure.panels": [...panels, ...(waits ? ["wiring"] : [])].join(" ") });
    };
    const panel = ([name, label]: [string, string]) =>
      this.tick(label, panels.has(name), togglePanel(name), panels.size === 1 && panels.has(name));
    const control = ([name, [label]]: (typeof this.controls)[number]) =>
      this.tick(label, !unticked.has(name), toggleControl(name));
    const option = (value: string, label: string, chosen: string) =>
      html`<option value=${value} .selected=${live(value === chosen)}>${label}</option>`;
    const setScheme = (event: Event) => this.choose({ "figure.scheme": valueOf(event) });
    const schemes = { "": "As the page around it", light: "Light", dark: "Dark" };
    return html`<label class="stacked"
        >Lab
        <select @change=${toLab}>
          ${pages.map(({ route, name }) => option(route, name, this.name))}
        </select>
      </label>
      <fieldset>
        <legend>Panels</legend>
        ${Object.entries(PARTS[this.name].panels).map(panel)}
      </fieldset>
      <fieldset ?hidden=${this.controls.length === 0}>
        <legend>Controls</legend>
        ${this.controls.map(control)}
      </fieldset>
      <label class="stacked"
        >Ask first, and hide the answer
        <input
          type="text"
          maxlength="500"
          placeholder="Your question"
          .value=${this.question}
          @input=${(event: Event) => this.choose({ "figure.question": valueOf(event) }, "question")}
        />
      </label>
      <label class="stacked"
        >Colours
        <select @change=${setScheme}>
          ${Object.entries(schemes).map(([value, label]) => option(value, label, this.scheme ?? ""))}
        </select>
      </label>
      ${this.tick("Play when it is seen", this.autoplay, () => this.choose({ "figure.autoplay": !this.autoplay }))}`;
  }

  private tick(label: string, checked: boolean, toggle: () => unknown, disabled = false) {
    return html`<label class="tick"
      ><input
        type="checkbox"
        .checked=${live(checked)}
        ?disabled=${disabled}
        @change=${() => this.change(toggle)}
      />${label}</label
    >`;
  }

  private siteNote() {
    const [cause, { leftOut }] = [whyUnreachable(), this.element];
    const warning = html`<b class="distractor">${cause}, so they will work for nobody else.</b>
      Publish it first, or share the one file.`;
    return html`<p class="from-site" role="note">
      These three load from this site.
      ${leftOut ? html`<b>They leave out ${leftOut}.</b> The one file has all of it.` : nothing}
      ${cause ? warning : nothing}
    </p>`;
  }

  private snippetWay(name: string, use: string, write: (state?: string) => string) {
    const copy = (event: Event) =>
      void copyFor(event, this.workbench.currentState().then(write), "Copy it from the box");
    return html`<section aria-label=${name}>
      <h2>${name}</h2>
      <p>${use}</p>
      <textarea
        readonly
        aria-label="The ${name.toLowerCase()}'s HTML"
        .value=${write(this.workbench.state)}
        @focus=${({ target }: Event) => (target as HTMLTextAreaElement).select()}
      ></textarea>
      <button aria-live="polite" @click=${copy}>Copy</button>
    </section>`;
  }

  private get trained(): boolean {
    return this.element.parts.length > 0;
  }

  private get assets() {
    return this.element.lab?.element.assets() ?? [];
  }

  private fileWay() {
    const { leftOut } = this.element;
    const toggle = () => (this.weights = !this.weights);
    return html`<section class="file" aria-label="One file">
      <h2>One file</h2>
      <p>
        Fills a projector, works with no network, and needs nothing from this site again.
        ${this.assets.includes("mnist-0") ? "It holds all of MNIST." : nothing}
      </p>
      ${leftOut ? this.tick(`Include ${leftOut}`, this.weights, toggle) : nothing}
      ${this.problem ? html`<p class="distractor" role="alert">${this.problem}</p>` : nothing}
      <button class="primary" ?disabled=${this.saving} @click=${() => void this.save()}>
        ${this.saving ? "Packing…" : "Download HTML"}
      </button>
    </section>`;
  }

  private async save(): Promise<void> {
    this.change(() => ([this.saving, this.problem] = [true, undefined]));
    try {
      const work = this.weights && this.element.leftOut ? await this.element.whole() : undefined;
      const figure = this.figure(work ? undefined : await this.workbench.currentState());
      const file = await standalone({ figure, title: this.title, work, assets: this.assets });
      download(`wirelab-${this.name}.html`, file);
    } catch (thrown) {
      this.problem = `It was not saved: ${asError(thrown).message}`;
    }
    this.change(() => (this.saving = false));
  }
}
