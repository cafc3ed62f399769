import { LitElement, css, html, nothing } from "lit";
import { property, query, state } from "lit/decorators.js";
import { asError } from "../../runtime/messages";
import { define } from "../../views/define";
import { base } from "../../views/theme";
import type { State } from "../../work/state";
import type { Work } from "../../work/work";
import { type NamedNetwork, loadCheckpoint } from "./shelf";

/** Renders the lab of a single run. */
export type LabFor = (work: Work, data: State["data"], checkpoint?: Blob) => Promise<unknown>;

/** Shows one of a study's networks in its own lab, over the study, which goes on underneath. */
@define("wirelab-network-dialog")
export class NetworkDialog extends LitElement {
  @property({ attribute: false }) labFor!: LabFor;
  @state() private shown?: { title: string; lab: unknown; note?: string };
  @query("dialog") private dialog!: HTMLDialogElement;

  static override styles = [
    base,
    css`
      dialog {
        width: 1168px;
        max-width: calc(100vw - 16px);
        max-height: calc(100dvh - 16px);
        padding: 12px 16px;
        border: 1px solid var(--wirelab-line);
        border-radius: 10px;
        background: var(--wirelab-paper);
        color: inherit;
        overscroll-behavior: contain;
      }
      dialog::backdrop {
        background: rgb(0 0 0 / 45%);
      }
      header {
        margin-bottom: 8px;
      }
      h2 {
        font-size: 17px;
      }
    `,
  ];

  /** `shown` is a board and a view for it. */
  async open(
    state: State,
    { name: title, key, experiment }: NamedNetwork,
    shown?: Partial<Work>,
  ): Promise<void> {
    try {
      const checkpoint = key ? await loadCheckpoint(state, key) : undefined;
      const note =
        key && !checkpoint
          ? "Its weights are not in this browser. Train runs the same experiment again."
          : undefined;
      const work = { experiment, examples: state.examples, ...shown };
      this.shown = { title, note, lab: await this.labFor(work, state.data, checkpoint) };
    } catch (thrown) {
      this.shown = { title, note: asError(thrown).message, lab: nothing };
    }
    await this.updateComplete;
    if (!this.dialog.open) this.dialog.showModal();
  }

  override render() {
    const { title, lab, note } = this.shown ?? {};
    return html`<dialog aria-label=${title ?? "A network"} @close=${() => (this.shown = undefined)}>
      <header class="row">
        <div class="grow">
          <h2>${title}</h2>
          <p class="hint">${note}</p>
        </div>
        <button @click=${() => this.dialog.close()}>Close</button>
      </header>
      ${lab}
    </dialog>`;
  }
}
