import { LitElement, css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { asError } from "../runtime/messages";
import { define, emit } from "../views/define";
import { base } from "../views/theme";
import { download, pickFiles } from "./disk";
import type { Download, Downloads } from "./downloads";
import { type ChartLook, boardPictures, chartPictures } from "./pictures";
import { LONGEST_TITLE } from "./work";

/** Export and Open. Events: `retitle`, `open` and `assign`. */
@define("wirelab-toolbar")
export class Toolbar extends LitElement {
  @property({ attribute: false }) downloads!: () => Downloads[];
  @property({ attribute: false }) workTitle?: string;
  @property({ type: Boolean }) opens = false;
  /** Whether it offers to make the work an assignment. */
  @property({ type: Boolean }) assigns = false;

  @state() private exporting = false;
  @state() private look: ChartLook = { width: 560, height: 320, scale: 4, isCaptioned: true };
  @state() private problem?: string;

  static override styles = [
    base,
    css`
      :host {
        display: contents;
      }
      .export {
        display: grid;
        grid-template-columns: auto minmax(0, 1fr);
        align-items: baseline;
        gap: 4px 20px;
        width: 100%;
        max-width: 560px;
        margin: 4px 0 4px auto;
        padding: 12px 16px;
        border: 1px solid var(--wirelab-line);
        border-radius: 8px;
        color: var(--wirelab-ink);
        font-size: 13px;
      }
      .export > :nth-child(odd) {
        max-width: 34cqw;
        color: var(--wirelab-muted);
      }
      .row {
        flex-wrap: wrap;
        gap: 0 16px;
      }
      .options {
        row-gap: 4px;
      }
      input[type="number"] {
        width: 64px;
        padding-right: 2px;
      }
      .line,
      .problem {
        width: 100%;
      }
      .problem {
        text-align: right;
      }
    `,
  ];

  override render() {
    const open = () => pickFiles(this, (files) => emit(this, "open", files));
    const hint =
      "Saved work, an experiment, a checkpoint, or a board as PNG, CSV or text. You can also drop it here.";
    return html`<button
        class="link"
        aria-expanded=${this.exporting}
        @click=${() => (this.exporting = !this.exporting)}
      >
        Export
      </button>
      ${this.opens ? html`<button class="link" title=${hint} @click=${open}>Open</button>` : nothing}
      ${this.exporting ? html`<div class="line">${this.exportPanel()}</div>` : nothing}
      ${this.problem ? html`<p class="problem" role="alert">${this.problem}</p>` : nothing}`;
  }

  override updated(changed: Map<string, unknown>): void {
    if (changed.has("exporting"))
      this.renderRoot.querySelector(".export")?.scrollIntoView({ block: "nearest" });
  }

  private exportPanel() {
    const button = (subject: string, form: Download) =>
      html`<button
        class="link"
        aria-label="${subject}: ${form.label}"
        ?disabled=${!form.make}
        @click=${() => void this.save(form)}
      >
        ${form.label}
      </button>`;
    const row = ([subject, forms]: Downloads) =>
      html`<span>${subject}</span>
        <div class="row">${forms.map((form) => button(subject, form))}</div>`;
    const root = this.getRootNode() as ShadowRoot;
    const charts = chartPictures(root, this.look, this.workTitle);
    const retitle = ({ target }: Event) =>
      emit(this, "retitle", (target as HTMLInputElement).value);
    return html`<div class="export" role="group" aria-label="Files to save">
      <label for="title">Title</label>
      <input
        id="title"
        type="text"
        maxlength=${LONGEST_TITLE}
        placeholder="For links, charts and files"
        .value=${this.workTitle ?? ""}
        @input=${retitle}
      />
      ${[...this.downloads(), ...boardPictures(root), ...charts].map(row)}
      ${charts.length > 0 ? this.chartOptions() : nothing}
      ${
        this.assigns
          ? html`<span>Homework</span>
              <div class="row">
                <button class="link" @click=${() => emit(this, "assign")}>Add a question</button>
              </div>`
          : nothing
      }
    </div>`;
  }

  private chartOptions() {
    const { look } = this;
    const number = (name: "width" | "height" | "scale", least: number, most: number) => {
      const change = ({ target }: Event) => {
        const input = target as HTMLInputElement;
        if (input.reportValidity()) this.look = { ...look, [name]: input.valueAsNumber };
      };
      return html`<label
        >${name}
        <input
          type="number"
          required
          min=${least}
          max=${most}
          .value=${String(look[name])}
          @change=${change}
      /></label>`;
    };
    const flip = () => (this.look = { ...look, isCaptioned: !look.isCaptioned });
    return html`<span>Charts</span>
      <div class="row options">
        ${number("width", 240, 2000)}${number("height", 120, 2000)}${number("scale", 1, 8)}
        <label class="row"
          ><input type="checkbox" .checked=${look.isCaptioned} @change=${flip} />title and
          caption</label
        >
      </div>`;
  }

  private async save({ name, make }: Download): Promise<void> {
    this.problem = undefined;
    try {
      const file = await make?.();
      if (!file) throw new Error("this browser no longer has it.");
      download(name, file);
    } catch (thrown) {
      this.problem = `${name} was not saved: ${asError(thrown).message}`;
    }
  }
}
