import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { DataInfo, Experiment } from "../../runtime/core-types";
import type { ImageSet } from "../../runtime/image-sets";
import type { Network } from "../../runtime/messages";
import { describe } from "../../runtime/describe";
import { pickFiles } from "../../sharing/disk";
import { type Downloads, runFiles } from "../../sharing/downloads";
import { isCheckpoint } from "../../sharing/opening";
import type { Work } from "../../sharing/work";
import "../../views/board";
import "../../views/chart";
import type { Chart } from "../../views/chart";
import { define } from "../../views/define";
import { control } from "../../views/fields";
import { count, plural } from "../../views/format";
import { whenSeen } from "../../views/seen";
import { tableStyles } from "../../views/table";
import { SettingsLab } from "../common/settings-lab";
import { labStyles } from "../common/styles";
import { GROUPS, SEEDS, SHALLOW_UNITS } from "./controls";
import { shannDiagram } from "./diagram";
import { Family, LOOKS, type Role, shapeOf, withSeeds } from "./family";
import { Figures } from "./figures";
import { Images } from "./images";
import "./importance";
import { ownImages, ownImagesStyles } from "./own-images";
import { PAD_SIDE, Pad } from "./pad";
import { greyPicture } from "./pictures";
import "./reconstructions";
import { resultsTable, runsStatus } from "./results";
import { FamilyRuns } from "./runs";

/** Each panel's name in `show`, and how many columns it takes. */
export const PANELS = {
  pad: 1,
  reconstructions: 2,
  wiring: 1,
  error: 2,
  accuracy: 2,
  sweep: 2,
  layers: 2,
  table: 2,
  importance: 2,
  data: 0,
};

export const CONTROLS = ["clear", "shallow", "train", "seeds", "settings"];

const PAPER_ROLES: Role[] = ["snn", "dnn", "shann"];

@define("wirelab-shann")
export class ShannLab extends SettingsLab {
  @state() private seeds = 1;
  private opening = false;
  protected readonly asking = ["pad", "wiring"];
  protected readonly groups = GROUPS;
  private readonly runs = new FamilyRuns(this);
  private readonly images = new Images(this);
  private readonly pad = new Pad(this);
  /** The networks that the settings describe, and those that were last trained. */
  private edited!: Family;
  private trained?: Family;

  static override styles = [
    labStyles,
    tableStyles,
    ownImagesStyles,
    css`
      .diagram.shann {
        height: 116px;
      }
      .diagram .shallow {
        fill: var(--wirelab-shallow);
      }
      .diagram .hierarchical {
        fill: var(--wirelab-hierarchical);
      }
      .waiting {
        display: grid;
        place-content: center;
        justify-items: center;
        gap: 8px;
        min-height: 316px;
        padding: 12px;
        background: var(--wirelab-board);
        text-align: center;
      }

      @container (width < 660px) {
        .pad {
          width: min(100%, 240px);
          justify-self: center;
        }
        .reconstructions {
          order: -2;
        }
      }
    `,
  ];

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override willUpdate(): void {
    super.willUpdate();
    const { now } = this.settings;
    if (!this.hasUpdated || this.edited.base !== now) this.edited = new Family(now);
    if (!this.hasUpdated) this.seeds = this.given.seeds ?? 1;
    if (!this.hasUpdated && this.given.ink && this.data)
      void this.pad.use(this.given.ink, this.data);
    if (!this.opening && (this.shows("pad", "reconstructions") || this.saved.length > 0))
      void this.open();
  }

  override updated(): void {
    super.updated();
    this.announceStudy(this.runs.study);
  }

  private async open(): Promise<void> {
    this.opening = true;
    await whenSeen(this);
    const images = await this.loadImages();
    // If it has left the page meanwhile, it opens them when it is back.
    this.opening = this.isConnected;
    await this.openSaved(images);
  }

  /** They wait for their images, which may be the reader's own. */
  private async openSaved(images?: ImageSet): Promise<void> {
    if (!images || !this.isConnected) return;
    const fits = ({ description: { experiment } }: (typeof this.saved)[number]) =>
      experiment.task.kind === "images" && experiment.task.data.sha256 === images.info.sha256;
    const ready = this.saved.filter(fits);
    this.saved = this.saved.filter((saved) => !fits(saved));
    const isShann = ({ description }: (typeof ready)[number]) =>
      shapeOf(description.experiment).d_in > 0;
    const shann = ready.find(isShann);
    if (shann) this.trained = new Family(shann.description);
    await Promise.all(ready.map((saved) => this.runs.open(saved, images)));
  }

  work(): Work {
    const { ink } = this.pad;
    const { experiment } = this.settings.now;
    return { experiment, seeds: this.seeds, ink: ink.some(Boolean) ? [...ink] : undefined };
  }

  override keptRuns() {
    const runs = this.roles.flatMap((role) => this.runs.get(this.family.members[role]) ?? []);
    return [...new Set(runs)].filter(({ error }) => !error);
  }

  protected downloads(): Downloads[] {
    const files = (role: Role): Downloads => {
      const experiment = this.family.members[role];
      const run = this.runs.get(experiment);
      return [LOOKS[role].name, runFiles(run, experiment, this.workTitle, role)];
    };
    return [this.experimentFiles(), ...this.roles.map(files)];
  }

  override async openOwn(files: File[]): Promise<boolean> {
    for (const file of files.filter(({ name }) => !name.includes("/"))) {
      if (/\.json$/i.test(file.name) || (await isCheckpoint(file))) return false;
    }
    await this.use(this.images.open(files));
    return true;
  }

  protected get underWay() {
    return this.runs.active ? this.runs.study : undefined;
  }

  protected get lacksRun(): boolean {
    const run = this.runs.get(this.edited.members.shann);
    return this.saved.length === 0 && !run?.result && !run?.active;
  }

  private get data(): DataInfo | undefined {
    const { task } = this.settings.now.experiment;
    return task.kind === "images" ? task.data : undefined;
  }

  /** The loaded images, if they are those that the settings name. */
  private get imageSet(): ImageSet | undefined {
    return this.images.set?.info.sha256 === this.data?.sha256 ? this.images.set : undefined;
  }

  private async loadImages(): Promise<ImageSet | undefined> {
    const { imageSet, data } = this;
    return (
      imageSet ?? (data && this.settings.now.on_mnist ? this.images.loadMnist(data) : undefined)
    );
  }

  private async use(loading: Promise<ImageSet | undefined>): Promise<void> {
    const before = this.images.set;
    const set = await loading;
    if (!set) return;
    await this.settings.change(() => ({ "task.data": set.info }));
    const refusal = this.settings.problem?.message;
    if (refusal) {
      Object.assign(this.images, { set: before, problem: refusal });
    } else {
      this.trained = undefined;
      this.runs.study = undefined;
      this.pad.clear();
      await this.openSaved(set);
    }
    this.requestUpdate();
  }

  /** Changing a setting does not hide a run: its family stays until the new one has one. */
  private get family(): Family {
    const { edited, runs } = this;
    return !runs.active && runs.get(edited.members.shann) ? edited : (this.trained ?? edited);
  }

  private readonly runsOf = (experiment: Experiment) =>
    withSeeds(experiment, this.seeds).flatMap((seeded) => this.runs.get(seeded) ?? []);

  private get roles(): Role[] {
    return this.runs.get(this.family.members.wide) ? [...PAPER_ROLES, "wide"] : PAPER_ROLES;
  }

  private networkOf(experiment: Experiment): Network {
    const run = this.runs.get(experiment);
    return { experiment, weights: run?.snapshots[0]?.weights, classifier: run?.classifier };
  }

  /** Trains the paper's three networks, and any `more`. */
  protected async train(more?: (family: Family) => Experiment[]): Promise<void> {
    const family = new Family(await this.settings.settled());
    const images = await this.loadImages();
    // Other images may be on their way.
    if (!images || this.runs.active || this.images.loading || !this.isConnected) return;
    this.trained = family;
    const chosen = [...PAPER_ROLES.map((role) => family.members[role]), ...(more?.(family) ?? [])];
    this.runs.start(family.base.experiment, chosen, this.seeds, images);
  }

  private offer(text: string, more: (family: Family) => Experiment[]) {
    if (!this.offers("train")) return undefined;
    return html`<button
      class="link hint"
      ?disabled=${this.runs.active}
      @click=${() => void this.train(more)}
    >
      ${text}
    </button>`;
  }

  override render() {
    const sweep = this.offer("Train the whole range", (family) =>
      family.sweep.map((d_in) => family.withShallow(d_in)),
    );
    return this.grid(PANELS, {
      pad: () => this.padPanel(),
      reconstructions: () => this.reconstructionsPanel(),
      wiring: () => [this.wiringPanel(), this.moreSettingsPanel()],
      error: () => this.figurePanel("error", "Reconstruction error", (figures) => figures.error()),
      accuracy: () =>
        this.figurePanel("accuracy", "Accuracy of a linear classifier", (figures) =>
          figures.accuracy(),
        ),
      sweep: () =>
        this.figurePanel(
          "sweep",
          "Accuracy by shallow units",
          (figures) => figures.byShallowUnits(),
          sweep,
        ),
      layers: () => this.figurePanel("layers", "Accuracy by layer", (figures) => figures.byLayer()),
      table: () => this.tablePanel(),
      importance: () => this.importancePanel(),
      data: () => this.dataPanel(),
    });
  }

  private padPanel() {
    const { pad, data } = this;
    const draw = (pixels: number[]) => data && void pad.draw(pixels, data, this.imageSet);
    return html`<section class="pad whole" aria-label="Drawing">
      <header class="row">
        <h2>Draw ${this.settings.now.on_mnist ? "a digit" : "an image"}</h2>
        ${this.optional("clear", html`<button class="link hint" @click=${() => pad.clear()}>Clear</button>`)}
      </header>
      <wirelab-board
        editable
        label="Drawing pad."
        .picture=${guard([pad.ink], () => greyPicture(pad.ink, PAD_SIDE, PAD_SIDE))}
        .describe=${(pixel: number) => (pad.ink[pixel] ? "ink" : "blank")}
        @press=${({ detail }: CustomEvent<number>) => draw([detail])}
        @sweep=${({ detail }: CustomEvent<number[]>) => draw(detail)}
      ></wirelab-board>
      <p class="hint">
        ${this.settings.now.on_mnist ? "It is scaled and centred as MNIST's digits are" : "It is shrunk to your images' size"},
        and goes in the first column.
      </p>
    </section>`;
  }

  private reconstructionsPanel() {
    const { imageSet, family } = this;
    const networks = this.roles.map((role) => [role, this.networkOf(family.members[role])]);
    return html`<section class="reconstructions wide" aria-label="Reconstructions">
      ${
        imageSet
          ? html`<wirelab-reconstructions
              .images=${imageSet}
              .drawing=${this.pad.image}
              .networks=${networks}
            ></wirelab-reconstructions>`
          : html`<div class="waiting">${this.dataState()}</div>`
      }
    </section>`;
  }

  /** Why the images are not here, and what to do about it. */
  private dataState() {
    const { loading, problem } = this.images;
    if (loading) {
      const bar =
        loading.share === undefined
          ? html`<progress aria-label="Loading"></progress>`
          : html`<progress aria-label="Loading" value=${loading.share}></progress>`;
      return html`<p class="hint" role="status">Loading the images…</p>
        ${bar}`;
    }
    const { on_mnist } = this.settings.now;
    const message =
      problem ??
      (on_mnist || this.imageSet
        ? ""
        : `This experiment needs the files of ${this.data?.name ?? ""}.`);
    const retry =
      on_mnist && !this.imageSet
        ? html`<button @click=${() => void this.loadImages()}>Try again</button>`
        : html`<button @click=${() => this.pickFiles()}>Choose files</button>
            <button @click=${() => this.pickFiles(true)}>Choose a folder</button>`;
    return message
      ? html`<p class="hint problem" role="alert">${message}</p>
          ${retry}`
      : nothing;
  }

  private wiringPanel() {
    const { runs, family, edited } = this;
    const { wiring, experiment } = this.settings.now;
    const { width, d_in } = shapeOf(experiment);
    const changed =
      JSON.stringify(family.base.experiment) !== JSON.stringify(edited.base.experiment);
    const notice = runs.active
      ? "New settings apply to the next run."
      : "Settings have changed: train again.";
    const loadsHere = !this.imageSet && !this.shows("reconstructions");
    return html`<section class="wiring" aria-label="Wiring and training">
      <header class="row">
        <h2>SHANN's wiring</h2>
        ${this.moreSettingsButton()}
      </header>
      ${shannDiagram(wiring)}
      <p class="hint">
        ${plural(wiring.neurons, "neuron")} · ${plural(wiring.parameters, "parameter")}<br />
        In each later layer, d<sub>in</sub> units read the image.
      </p>
      <div class="row depth">
        <span>d<sub>in</sub> = ${d_in}</span
        >${this.optional("shallow", this.input({ ...SHALLOW_UNITS, slider: [0, width] }))}
      </div>
      <div class="actions">
        <div class="row">
          ${this.trainButtons()}
          <span class="seed"
            >${this.optional(
              "seeds",
              control(SEEDS, this.seeds, (seeds) => (this.seeds = Number(seeds))),
            )}</span
          >
        </div>
        ${loadsHere ? this.dataState() : nothing} ${runsStatus(runs, changed ? notice : undefined)}
      </div>
    </section>`;
  }

  private figurePanel(
    name: string,
    title: string,
    draw: (figures: Figures) => Chart,
    action?: unknown,
  ) {
    const { family, seeds, runs } = this;
    const chart = guard([family, seeds, runs.version], () =>
      draw(new Figures(family, this.roles, this.runsOf)),
    );
    return html`<section class="${name} wide ${name === "error" ? "" : "lone"}" aria-label=${title}>
      <header class="row">
        <h2>
          ${title}
          ${seeds > 1 ? html`<span class="hint">mean and range over seeds</span>` : nothing}
        </h2>
        ${action}
      </header>
      <wirelab-chart .chart=${chart}></wirelab-chart>
    </section>`;
  }

  private tablePanel() {
    const { members } = this.family;
    const wide = this.offer(
      `Train a DNN ${shapeOf(this.edited.members.wide).width} wide, with SHANN's count of weights`,
      (family) => [family.members.wide],
    );
    const rows = (Object.keys(LOOKS) as Role[]).map((role) => ({
      name: role === "shann" ? `SHANN-${shapeOf(members.shann).d_in}` : LOOKS[role].name,
      runs: this.runsOf(members[role]),
      instead: role === "wide" ? wide : undefined,
    }));
    return html`<section class="table wide lone" aria-label="Final figures">
      <header class="row">
        <h2>Final figures <span class="hint">with controls that the paper lacks</span></h2>
      </header>
      ${resultsTable(rows)}
      <p class="hint">
        The paper's classifier stops early; the converged one is trained until it no longer
        improves. A dead unit is one of the top layer that no test image moves.
      </p>
    </section>`;
  }

  private importancePanel() {
    const { shann } = this.family.members;
    const network = this.networkOf(shann);
    const resting = network.weights && !this.runs.get(shann)?.active;
    return html`<section class="importance wide lone">
      <wirelab-importance
        .network=${resting ? network : undefined}
        .images=${this.imageSet}
      ></wirelab-importance>
    </section>`;
  }

  private pickFiles(folder = false): void {
    pickFiles(this, (files) => void this.use(this.images.open(files)), { folder });
  }

  private dataPanel() {
    const { data, runs } = this;
    const backToMnist = async () => {
      const { task } = (await describe("shann/shann")).experiment;
      if (task.kind === "images") await this.use(this.images.loadMnist(task.data));
    };
    return html`<section class="runs data hint" aria-label="Images and checkpoints">
      <div class="grow">
        <span
          >${data?.name}: ${count(data?.train ?? 0)} training and ${count(data?.test ?? 0)} test
          images.</span
        >
        <button class="link" ?disabled=${runs.active} @click=${() => this.pickFiles()}>
          Use your own images
        </button>
        <button class="link" ?disabled=${runs.active} @click=${() => this.pickFiles(true)}>
          Use a folder
        </button>
        ${this.settings.now.on_mnist ? nothing : html`<button class="link" ?disabled=${runs.active} @click=${() => void backToMnist()}>Back to MNIST</button>`}
        ${ownImages(this.imageSet)}
      </div>
      ${this.imageSet ? this.dataState() : nothing} ${this.toolbar()}
    </section>`;
  }
}
