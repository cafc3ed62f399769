import { type Task, TaskStatus } from "@lit/task";
import { type CSSResultGroup, LitElement, css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { asError } from "../../runtime/messages";
import "../../views/board";
import "../../views/chart";
import { whenSeen } from "../../views/seen";
import { tableStyles } from "../../views/table";
import type { History } from "../../work/history";
import { labStyles } from "./styles";

/** A panel with a question of its own. It computes nothing until it is seen. */
export abstract class LazyPanel extends LitElement {
  /** It is drawn anew whenever the lab is, since its choices are in the lab's work. */
  @property({ attribute: false, hasChanged: () => true }) history!: History;
  @state() protected seen = false;

  static override styles: CSSResultGroup = [
    labStyles,
    tableStyles,
    css`
      :host {
        grid-column: 1 / -1;
        margin-top: 12px;
        padding-top: 16px;
        border-top: 1px solid var(--wirelab-line);
      }
      :host > h2 {
        font-size: 17px;
        white-space: normal;
      }
      :host > p {
        max-width: 62em;
        margin: 2px 0 8px;
        color: var(--wirelab-muted);
      }
      wirelab-chart {
        height: 250px;
      }
      .reading {
        min-width: 4.5em;
        text-align: right;
      }
      @container (660px <= width < 980px) {
        .panels {
          --across: 2;
        }
      }
      @container (width < 660px) {
        .board {
          grid-column: 1 / -1;
          width: min(100%, 280px);
          justify-self: center;
        }
      }
      label.stacked {
        display: grid;
        gap: 2px;
      }
    `,
  ];

  override firstUpdated(): void {
    void whenSeen(this).then(() => (this.seen = true));
  }

  /** Why a task failed, without the name of the core's field. */
  protected fault({ status, error }: Pick<Task, "status" | "error">) {
    if (status !== TaskStatus.ERROR) return nothing;
    const reason = asError(error).message.replace(/^(size|networks): /, "");
    return html`<p class="hint problem" role="alert">
      ${reason.charAt(0).toUpperCase()}${reason.slice(1)}
    </p>`;
  }
}
