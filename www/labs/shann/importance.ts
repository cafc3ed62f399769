import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { ImportanceMaps, LayerImportance } from "../../runtime/core-types";
import type { ImageSet } from "../../runtime/image-sets";
import { type Network, asError } from "../../runtime/messages";
import { newId, withTrainer } from "../../runtime/pool";
import type { Report } from "../../runtime/report";
import "../../views/board";
import { define } from "../../views/define";
import { button, control } from "../../views/fields";
import { count } from "../../views/format";
import { heading } from "../../views/heading";
import type { Picture } from "../../views/picture";
import { swatch } from "../../views/shapes";
import { onRemoval } from "../common/removal";
import { labStyles } from "../common/styles";
import { LazyPanel } from "../common/lazy-panel";
import { shannShape } from "./family";
import { differencePicture, greyPicture } from "../images/pictures";

/** Images for each request: few enough that Stop answers at once. */
const BATCH = 50;

const METHOD = {
  label: "Measure of importance",
  hint: "The paper does not say which it used.",
  choices: [
    ["gradient", "Gradient"],
    ["gradient_times_input", "Gradient × input"],
  ] satisfies [keyof LayerImportance, string][],
};

/** For each layer and pixel, how far the shallow units lead the hierarchical ones. */
function differencesOf({ mean_image, layers }: ImportanceMaps, method: keyof LayerImportance) {
  const lead = ({ [method]: [shallow, hierarchical] }: LayerImportance) =>
    shallow.map((value, pixel) => value - (hierarchical[pixel] ?? 0));
  return { mean_image, differences: layers.map(lead) };
}

/** The paper's Figure 3, computed on request and shown as it sharpens. */
@define("wirelab-importance")
export class ImportanceView extends LazyPanel {
  /** A network that is not training. */
  @property({ attribute: false }) network?: Network;
  @property({ attribute: false }) images?: ImageSet;
  /** The gradient's maps of the recorded study, which stand in until others are computed. */
  @property({ attribute: false }) recorded?: Report["importance"];
  @state() private maps?: ImportanceMaps;
  @state() private job?: AbortController;
  @state() private problem?: string;
  private mapped?: Float32Array;

  static override styles = [
    labStyles,
    css`
      .maps {
        display: grid;
        grid-template-columns: repeat(4, minmax(0, 1fr));
        gap: 6px;
      }
      header.row {
        height: auto;
        flex-wrap: wrap;
      }
    `,
  ];

  constructor() {
    super();
    onRemoval(this, () => this.stop());
  }

  override willUpdate(): void {
    const { network, images } = this;
    // The work has only how many images its maps were over, from which they are made again.
    const wanted = this.history.number("importance") ?? 0;
    const isOther = !this.job && wanted !== (this.maps?.images ?? wanted);
    if (network?.weights !== this.mapped || isOther) {
      this.stop();
      this.mapped = network?.weights;
      this.maps = this.problem = undefined;
    }
    const isDue = wanted > 0 && this.seen && !this.job && !this.maps && !this.problem;
    if (isDue && network && images) void this.compute(network, images, wanted);
  }

  private stop(): void {
    this.job?.abort();
    this.job = undefined;
  }

  private async compute(network: Network, { info, test }: ImageSet, most = Infinity) {
    const { signal } = (this.job = new AbortController());
    const [id, stride] = [newId(), BATCH * info.rows * info.columns];
    const stopped = () => signal.aborted;
    this.problem = undefined;
    await withTrainer("candle", async (worker) => {
      await worker.call((api) => api.openImportance(id, network));
      const end = Math.min(test.images.length, (most * stride) / BATCH);
      for (let start = 0; start < end && !stopped(); start += stride) {
        const batch = test.images.slice(start, start + stride);
        const maps = await worker.call((api) => api.addImportance(id, batch));
        if (!stopped()) this.maps = maps;
      }
      await worker.call((api) => api.closeImportance(id));
    }).catch((thrown: unknown) => (this.problem = asError(thrown).message));
    if (!stopped()) this.finish();
  }

  private finish(): void {
    this.stop();
    this.history.look({ importance: this.maps?.images });
  }

  override render() {
    const { network, images, maps, job, history } = this;
    const method =
      METHOD.choices.find(([name]) => name === history.text("measure"))?.[0] ?? "gradient";
    const { width = 0, d_in = 0 } = network ? shannShape(network.experiment) : {};
    const comparable = d_in > 0 && d_in < width && network?.experiment.net.depth !== 1;
    const press = () =>
      job ? this.finish() : network && images && void this.compute(network, images);
    const { rows = 28, columns = 28, test = 0 } = images?.info ?? {};
    const blank = greyPicture([], rows, columns);
    const figure = (name: string, picture: Picture | undefined, summary = "") =>
      html`<div>
        <wirelab-picture label="${name}. ${summary}" .picture=${picture ?? blank}></wirelab-picture>
        <p class="hint">${name}</p>
      </div>`;
    const recorded = method === "gradient" && !job ? this.recorded : undefined;
    const figures = () => {
      const shown = maps ? differencesOf(maps, method) : recorded;
      const layers = shown?.differences ?? [undefined, undefined, undefined];
      return [
        figure("Mean image", shown && greyPicture(shown.mean_image, rows, columns, 1)),
        ...layers.map((layer, index) =>
          figure(
            `Layer ${index + 2}`,
            layer && differencePicture(layer, rows, columns),
            layer && `Shallow units lead at ${layer.filter((it) => it > 0).length} pixels.`,
          ),
        ),
      ];
    };
    const lack = network ? !comparable && "It needs both kinds of unit." : "Train SHANN first.";
    const progress = maps
      ? `Over ${count(maps.images)} of ${count(test)} test images.`
      : recorded
        ? "Recorded, as a mean over seeds."
        : lack || (job && "Starting…");
    const controls = [
      control(METHOD, method, history.setter("measure")),
      button(job ? "Stop" : "Compute", press, { disabled: !comparable || !images }),
    ];
    return html`<section aria-label="Importance maps">
      ${heading("Which pixels matter", "", html`<div class="row">${controls}</div>`)}
      <div class="maps">${guard([maps, recorded, method, images], figures)}</div>
      <p class="hint row key">
        <span class="row">${swatch("shallow")}more to shallow units</span>
        <span class="row">${swatch("hierarchical")}more to hierarchical ones</span>
        <span role="status" aria-live=${job ? "off" : "polite"}>${progress}</span>
      </p>
      ${this.problem ? html`<p class="hint problem" role="alert">${this.problem}</p>` : nothing}
    </section>`;
  }
}
