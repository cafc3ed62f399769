import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { mnistChunks } from "../../assets/load";
import type { Description } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import type { Network } from "../../runtime/messages";
import "../../views/board";
import "../../views/chart";
import type { Chart } from "../../views/chart";
import { define } from "../../views/define";
import { control, link } from "../../views/fields";
import { count, plural } from "../../views/format";
import { heading } from "../../views/heading";
import { whenSeen } from "../../views/seen";
import { tableStyles } from "../../views/table";
import { pickFiles } from "../../work/disk";
import { type Downloads, runFiles } from "../../work/downloads";
import { isCheckpoint } from "../../work/opening";
import type { State } from "../../work/state";
import { PanelLab, type Panels } from "../common/panel-lab";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { rewiringLink } from "../inside/rewiring-link";
import { GROUPS, SEEDS, SHALLOW_UNITS } from "./controls";
import { shannDiagram } from "./diagram";
import { Family, LOOKS, type Role, shannShape } from "./family";
import { Figures, type Measurements } from "./figures";
import { Images } from "../images/loading";
import "./importance";
import { ownImages, ownImagesStyles } from "./own-images";
import { PAD_SIDE, drawnImage, inked } from "./pad";
import { greyPicture } from "../images/pictures";
import "./reconstructions";
import { RecordedFamily } from "./recorded";
import { resultsTable } from "./results";
import { FamilyTraining } from "./training";

/** The lab shows all three networks, so one of them stands for a family: `usual`'s, if it is in that. */
async function familyOf(given: Description, usual?: Description): Promise<Description> {
  const { experiment } = given;
  const kept =
    usual && (await describe({ ...experiment, net: usual.experiment.net }).catch(() => undefined));
  const members = kept ? Object.values(new Family(kept).members) : [];
  if (kept && members.some(({ net }) => JSON.stringify(net) === JSON.stringify(experiment.net)))
    return kept;
  const family = { "net.depth": 4, "net.shann.d_in": Math.floor(shannShape(experiment).width / 2) };
  return experiment.net.depth > 1 ? given : describe(experiment, family);
}

export async function open(state: State) {
  const settings = await familyOf(state.settings as Description);
  const linked = settings === state.settings ? state.view.linked : undefined;
  return new ShannLab({
    ...state,
    settings,
    view: { family: state.view.run, ...state.view, linked },
  });
}

@define("wirelab-shann")
class ShannLab extends PanelLab {
  readonly panels: Panels = {
    pad: [1, () => this.padPanel()],
    reconstructions: [2, () => this.reconstructionsPanel()],
    wiring: [1, () => [this.wiringPanel(), this.settings.morePanel(GROUPS)]],
    error: [
      2,
      () =>
        this.figurePanel("error", "Reconstruction error", (it) =>
          it.whileTraining("reconstruction_mse"),
        ),
    ],
    accuracy: [
      2,
      () =>
        this.figurePanel("accuracy", "Accuracy of a linear classifier", (it) =>
          it.whileTraining("accuracy"),
        ),
    ],
    sweep: [
      2,
      () => this.figurePanel("sweep", "Accuracy by shallow units", (it) => it.byShallowUnits()),
    ],
    layers: [2, () => this.figurePanel("layers", "Accuracy by layer", (it) => it.byLayer())],
    table: [2, () => this.tablePanel()],
    importance: [2, () => this.importancePanel()],
    data: [0, () => this.dataPanel()],
  };
  readonly controlNames = ["clear", "shallow", "train", "seeds", "settings"];
  protected readonly asking = ["pad", "wiring"];

  private readonly images = new Images(this);
  private readonly drawn = drawnImage(this, this.images);
  private readonly recorded = new RecordedFamily(this);
  private readonly training = new FamilyTraining(this, this.images, this.recorded);
  override readonly button: TrainButton = new TrainButton(this, this.training);
  private readonly seen = whenSeen(this);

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

      @container (660px <= width < 980px) {
        .figure > .panels:has(.pad) {
          --across: 2;
        }
        .figure .reconstructions {
          order: -1;
        }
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

  override willUpdate(): void {
    const { images } = this;
    this.recorded.update();
    const hasSaved = this.training.all.some(({ state }) => state === "waiting");
    const isNeeded = hasSaved || this.shows("pad", "reconstructions", "importance");
    if (isNeeded && !images.set && !images.problem)
      void this.seen.then(() => (images.problem ? undefined : images.load()));
  }

  override assets() {
    return this.settings.now.on_mnist ? [...mnistChunks(), ...this.recorded.assets()] : [];
  }

  override async adopt(opened: State): Promise<void> {
    await super.adopt({
      ...opened,
      settings: await familyOf(opened.settings as Description, opened.runs[0] && this.settings.now),
    });
  }

  protected downloads(): Downloads[] {
    const { training, history } = this;
    const files = (kind: Role): Downloads => {
      const experiment = training.family.members[kind];
      return [
        LOOKS[kind].name,
        runFiles(training.get(experiment), experiment, { title: history.now.title, kind }),
      ];
    };
    return [this.settings.files(), ...training.roles.map(files)];
  }

  override async openOwn(files: File[]): Promise<boolean> {
    for (const file of files.filter(({ name }) => !name.includes("/"))) {
      if (/\.json$/i.test(file.name) || (await isCheckpoint(file))) return false;
    }
    await this.images.use(files);
    return true;
  }

  private networkOf(role: Role): Network {
    const experiment = this.training.family.members[role];
    const run = this.training.get(experiment);
    const weights = run?.snapshots.at(-1)?.weights;
    return this.recorded.network(role) ?? { experiment, weights, classifier: run?.classifier };
  }

  private get measurements(): Measurements {
    return this.recorded.shown?.measurements ?? this.training;
  }

  /** A button that trains more than the paper's three networks. */
  private offer(text: string, more: "sweep" | "wide") {
    const { training } = this;
    const train = () => void training.train(more);
    return this.offers("train")
      ? link(text, train, { look: "hint", disabled: training.active })
      : undefined;
  }

  private padPanel() {
    const [{ history }, { ink }, { on_mnist }] = [this, this.history.now, this.settings.now];
    const clear = link("Clear", () => history.edit({ ink: undefined }), { look: "hint" });
    return html`<section class="pad whole" aria-label="Drawing">
      ${heading(`Draw ${on_mnist ? "a digit" : "an image"}`, "", this.optional("clear", clear))}
      <wirelab-board
        editable
        isPad
        label="Drawing pad."
        .picture=${guard([ink], () => greyPicture(ink ?? [], PAD_SIDE, PAD_SIDE))}
        .describe=${(pixel: number) => (ink?.[pixel] ? "ink" : "blank")}
        @press=${({ detail }: CustomEvent<number>) => history.edit({ ink: inked(history.now.ink, [detail]) })}
        @sweep=${({ detail }: CustomEvent<number[]>) => history.amend({ ink: inked(history.now.ink, detail) })}
      ></wirelab-board>
      <p class="hint">
        ${on_mnist ? "It is scaled and centred as MNIST's digits are" : "It is shrunk to your images' size"},
        and goes in the first column.
      </p>
    </section>`;
  }

  private reconstructionsPanel() {
    const [{ set: imageSet }, { roles }] = [this.images, this.training];
    const networks = roles.map((role) => [role, this.networkOf(role)]);
    const view = html`<wirelab-reconstructions
      .images=${imageSet}
      .history=${this.history}
      .drawing=${this.history.now.ink && this.drawn.value}
      .networks=${networks}
      .recorded=${this.recorded.network("shann") && this.recorded.label}
    ></wirelab-reconstructions>`;
    return html`<section class="reconstructions wide" aria-label="Reconstructions">
      ${imageSet ? view : html`<div class="waiting">${this.dataState()}</div>`}
    </section>`;
  }

  /** Why the images are not here, and what to do about it. */
  private dataState() {
    const { loading, problem, set, info } = this.images;
    if (loading)
      return html`<p class="hint" role="status">
          Loading the images… <span class="problem">${problem}</span>
        </p>
        <progress aria-label="Loading" value=${loading.share ?? nothing}></progress>`;
    const { on_mnist } = this.settings.now;
    const message =
      problem ?? (on_mnist || set ? "" : `This experiment needs the files of ${info?.name ?? ""}.`);
    const retry =
      on_mnist && !set
        ? html`<button @click=${() => void this.images.load()}>Try again</button>`
        : html`<button @click=${() => this.pickFiles()}>Choose files</button>
            <button @click=${() => this.pickFiles(true)}>Choose a folder</button>`;
    return message
      ? html`<p class="hint problem" role="alert">${message}</p>
          ${retry}`
      : nothing;
  }

  private wiringPanel() {
    const { settings, training } = this;
    const { wiring, experiment } = settings.now;
    const { width, d_in } = shannShape(experiment);
    const loadsHere = !this.images.set && !this.shows("reconstructions");
    const seeds = control(SEEDS, training.seeds, (to) => this.history.edit({ seeds: Number(to) }));
    return html`<section class="wiring" aria-label="Wiring and training">
      ${heading("SHANN's wiring", "", settings.moreButton())} ${shannDiagram(wiring)}
      <p class="hint">
        ${plural(wiring.neurons, "neuron")} · ${plural(wiring.parameters, "parameter")}<br />
        In each later layer, d<sub>in</sub> units read the image. ${rewiringLink(this)}
      </p>
      <div class="row depth">
        <span>d<sub>in</sub> = ${d_in}</span
        >${this.optional("shallow", settings.input({ ...SHALLOW_UNITS, slider: [0, width] }))}
      </div>
      <div class="actions">
        <div class="row">
          ${this.button.render()}<span class="seed">${this.optional("seeds", seeds)}</span>
        </div>
        ${loadsHere ? this.dataState() : nothing} ${training.status()}
      </div>
    </section>`;
  }

  private figurePanel(name: string, title: string, draw: (figures: Figures) => Chart) {
    const [{ measurements }, { all }] = [this, this.training];
    const { family, seeds, runsOf } = measurements;
    const marks = all.map(({ id, curve, state }) => `${id} ${curve.length} ${state}`).join();
    const chart = guard([family.base.experiment, seeds, marks], () =>
      draw(new Figures(measurements)),
    );
    const { length: begun } = runsOf(family.members.shann);
    const over = this.recorded.label
      ? `${this.recorded.label}: `
      : begun > 1
        ? "mean and range over "
        : "";
    const spread = `${over}${begun < seeds ? `${begun} of ` : ""}${seeds} seeds`;
    return html`<section class="${name} wide ${name === "error" ? "" : "lone"}" aria-label=${title}>
      ${heading(title, seeds > 1 && spread, name === "sweep" ? this.offer("Train the whole range", "sweep") : nothing)}
      <wirelab-chart .chart=${chart}></wirelab-chart>
    </section>`;
  }

  private tablePanel() {
    const { family, runsOf } = this.measurements;
    const { members } = family;
    const wide = this.offer(
      `Train a DNN ${this.settings.now.matched_width ?? 0} wide, with SHANN's count of weights`,
      "wide",
    );
    const rows = (Object.keys(LOOKS) as Role[]).map((role) => ({
      name: role === "shann" ? `SHANN-${shannShape(members.shann).d_in}` : LOOKS[role].name,
      runs: runsOf(members[role]),
      instead: role === "wide" ? wide : undefined,
    }));
    return html`<section class="table wide lone" aria-label="Final figures">
      ${heading("Final figures", this.recorded.label ?? "with controls that the paper lacks")}
      ${resultsTable(rows)}
      <p class="hint">
        The paper's classifier stops early; the converged one is trained until it no longer
        improves. A dead unit is one of the top layer that no test image moves.
      </p>
    </section>`;
  }

  private importancePanel() {
    const { shann } = this.training.family.members;
    const network = this.networkOf("shann");
    const resting = network.weights && !this.training.get(shann)?.active;
    return html`<section class="importance wide lone">
      <wirelab-importance
        .network=${resting ? network : undefined}
        .recorded=${this.recorded.shown?.importance}
        .images=${this.images.set}
        .history=${this.history}
      ></wirelab-importance>
    </section>`;
  }

  private pickFiles(folder = false): void {
    pickFiles(this, (files) => void this.images.use(files), { folder });
  }

  private dataPanel() {
    const { info, set } = this.images;
    const button = (text: string, use: () => unknown) =>
      html`<button class="link" ?disabled=${this.training.active} @click=${use}>${text}</button>`;
    return this.filesPanel(
      "Images and checkpoints",
      html`<span
          >${info?.name}: ${count(info?.train ?? 0)} training and ${count(info?.test ?? 0)} test
          images.</span
        >
        ${button("Use your own images", () => this.pickFiles())}
        ${button("Use a folder", () => this.pickFiles(true))}
        ${this.settings.now.on_mnist ? nothing : button("Back to MNIST", () => this.images.use())}
        ${ownImages(set)} ${set ? this.dataState() : nothing}`,
    );
  }
}
