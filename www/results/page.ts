// The Results page. It is a script of its own, and draws with the elements of `wirelab.js`.
import { Task, initialState } from "@lit/task";
import { LitElement, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import gallery from "../../results/gallery.json";
import { loadAsset } from "../assets/load";
import { metricFormat, metricName } from "../labs/common/names";
import { differencePicture, greyPicture } from "../labs/images/pictures";
import type { Trial } from "../runtime/core-types";
import { asError } from "../runtime/messages";
import { define } from "../views/define";
import { short } from "../views/format";
import type { Picture } from "../views/picture";
import { swatch } from "../views/shapes";
import { headAndBody } from "../views/table";
import { trainedMark } from "../work/work";
import { addressOf, claimsTable, verdictView } from "./claims";
import { type Figure, drawFigures } from "./figures";
import type { Report } from "../runtime/report";
import { Place } from "./place";
import { resultsStyles } from "./styles";

function open({ experiment, weights_sha256 }: Trial): void {
  const work = { experiment, trained: trainedMark(weights_sha256) };
  void addressOf(work).then((hash) => (location.hash = hash));
}

@define("wirelab-results")
export class ResultsPage extends LitElement {
  @state() private figureTitle?: string;

  private readonly report = new Task(this, { args: () => [], task: () => loadAsset("report") });

  private readonly figures = new Task(this, {
    args: () => [this.report.value] as const,
    task: ([report]) => (report ? drawFigures(report, open) : initialState),
  });

  private readonly place = new Place(this, () => !!(this.figures.value ?? this.figures.error));

  static override styles = resultsStyles;

  override render() {
    const { report, figures } = this;
    const failed = [report, figures].find(({ error }) => error);
    const failure = html`<p class="problem" role="alert">
      ${asError(failed?.error).message}
      <button @click=${() => void failed?.run()}>Try again</button>
    </p>`;
    const waiting = failed ? nothing : html`<p class="hint" role="status">Loading the results…</p>`;
    return html`<div class="frame">
      ${failed ? failure : nothing} ${report.value ? this.content(report.value) : waiting}
    </div>`;
  }

  private content(report: Report) {
    const { sections, learned, verdicts, rules, differences } = report;
    const { only } = this.place;
    const judged = sections.flatMap(({ claims }) =>
      claims.filter(({ source }) => source !== "Control"),
    );
    const tally = ["reproduced", "not reproduced", "not reached at this budget", "not run"].map(
      (verdict) => {
        const { length } = judged.filter((claim) => claim.verdict === verdict);
        const toggle = () => this.place.toggle(verdict);
        const button = html`<button
          title="Show only these"
          aria-pressed=${only === verdict}
          @click=${toggle}
        >
          ${verdictView(verdict, `${length} ${verdict}`)}
        </button>`;
        return length > 0 ? button : nothing;
      },
    );
    const section = ({ title, claims }: Report["sections"][number], index: number) => {
      const [first, ...others] = this.figures.value?.[index] ?? [];
      const held = claims.filter(
        (claim) => judged.includes(claim) && claim.verdict === "reproduced",
      ).length;
      const total = claims.filter((claim) => judged.includes(claim)).length;
      const maps =
        title === "Shallow hierarchy" ? guard([], () => importanceView(report)) : nothing;
      return html`<h2>${title}</h2>
        <p class="summary">${SUMMARIES[title]} ${held} of its ${total} claims are reproduced.</p>
        <div class="figures">${first && figureView(first)}</div>
        ${index === 0 ? html`<p class="hint key">${KEY}</p>` : nothing}
        ${others.length > 0 ? this.fold(`More figures on ${title.toLowerCase()}`, html`<div class="figures">${others.map(figureView)}${maps}</div>`) : nothing}
        ${this.fold(
          `Every claim on ${title.toLowerCase()}`,
          guard([], () => claimsTable(title, claims)),
        )}`;
    };
    const filtered = ({ title, claims }: Report["sections"][number]) => {
      const chosen = claims.filter((claim) => judged.includes(claim) && claim.verdict === only);
      return chosen.length > 0
        ? html`<h2>${title}</h2>
            ${claimsTable(title, chosen)}`
        : nothing;
    };
    const list = (points: unknown[]) =>
      html`<ul>
        ${points.map((point) => html`<li>${point}</li>`)}
      </ul>`;
    const rulesView = html`<h2>Learned rules</h2>
      <p class="summary">
        Neither paper learns its rule for a maze. Ours stands here beside two published networks
        that do.
      </p>
      <div class="prose">
        ${plainTable("Learned rules", learned.headings, learned.rows)}
        <p class="hint">${learned.caveats}</p>
      </div>`;
    const verdictsView = html`<p>${verdicts} A budget is seeds × training samples in each.</p>
      ${list(rules.map(([name, text]) => html`<b>${name}.</b> ${text}`))}`;
    const differencesView = html`<p>
        The code produced the published figures, so wirelab follows it.
      </p>
      ${differences.map(
        ([task, points]) =>
          html`<h3>${task}</h3>
            ${list(points)}`,
      )}`;
    return html`<p class="row tally">${tally}</p>
      ${sections.map(only ? filtered : section)} ${only ? nothing : rulesView}
      <div class="prose">
        <h2>Method</h2>
        ${this.fold("How a verdict is reached", verdictsView)}
        ${this.fold("Where the papers' text and code differ", differencesView)}
        ${this.fold("Trained networks", galleryTable())}
        ${this.fold("The studies", studiesTable(report))}
      </div>
      ${only || !this.figures.value ? nothing : this.exportRow()}`;
  }

  private fold(name: string, content: unknown) {
    const toggle = ({ target }: Event) =>
      this.place.setOpen(name, (target as HTMLDetailsElement).open);
    const isOpen = this.place.open.includes(name);
    return html`<details .open=${isOpen} @toggle=${toggle}>
      <summary>${name}</summary>
      ${content}
    </details>`;
  }

  /** It offers the charts that are on the page, so it is left out while there are none. */
  private exportRow() {
    return html`<div class="row files">
      <wirelab-toolbar
        .downloads=${() => []}
        .workTitle=${this.figureTitle}
        @retitle=${({ detail }: CustomEvent<string>) => (this.figureTitle = detail || undefined)}
      ></wirelab-toolbar>
    </div>`;
  }
}

const SUMMARIES: Partial<Record<string, string>> = {
  Connectedness:
    "Networks with loops become all but exact with few neurons, and feedforward ones answer sooner. Our feedforward networks train on a small part of the paper's boards, and most stop short of its errors.",
  "Predator and prey":
    "Ranges are learned almost without error, and a decision that reads one pixel beats one that reads whole maps.",
  "Shallow hierarchy":
    "SHANN learns fast, and redraws digits better than a deep network of its width. It does not classify them better.",
};

const KEY =
  "Every line and round dot is from our runs: ● the best seed, which a click opens; line: the median; band: the range; ○ and † told more than the paper's networks; ◇ the paper's value.";

const figureView = ([title, source, chart, caption]: Figure) =>
  html`<section>
    <h3>${title} <span class="hint">after the paper's ${source}</span></h3>
    <wirelab-chart .chart=${chart} .caption=${() => caption}></wirelab-chart>
  </section>`;

function importanceView({ importance: { mean_image, differences } }: Report) {
  const side = Math.sqrt(mean_image.length);
  const map = (name: string, picture: Picture) =>
    html`<div>
      <wirelab-picture label=${name} .picture=${picture}></wirelab-picture>
      <p class="hint">${name}</p>
    </div>`;
  return html`<section>
    <h3>Which pixels matter <span class="hint">after the paper's Fig. 3</span></h3>
    <div class="maps">
      ${map("Mean image", greyPicture(mean_image, side, side, 1))}
      ${differences.map((layer, index) => map(`Layer ${index + 2}`, differencePicture(layer, side, side)))}
    </div>
    <p class="hint row files">
      <span class="row">${swatch("shallow")}more to shallow units</span>
      <span class="row">${swatch("hierarchical")}more to hierarchical ones</span>
    </p>
  </section>`;
}

function plainTable(name: string, headings: string[], rows: unknown[][]) {
  const row = (cells: unknown[]) =>
    html`<tr>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<table aria-label=${name}>
    ${headAndBody(headings, rows.map(row))}
  </table>`;
}

const galleryTable = () =>
  plainTable(
    "Trained networks",
    ["Checkpoint, for Open or PyTorch", "Training samples", "On the test set"],
    gallery.map(({ name, samples, metric, value }) => [
      html`<a href="gallery/${name}.safetensors" download>${name}</a>`,
      short(samples),
      `${metricName(metric)}: ${metricFormat(metric)(value)}`,
    ]),
  );

const studiesTable = ({ studies }: Report) =>
  plainTable(
    "The studies",
    ["Study", "To run it again", "Minutes on one thread"],
    studies.map(({ title, command, minutes }) => [
      title,
      html`<code>${command}</code>`,
      minutes ?? "not run",
    ]),
  );
