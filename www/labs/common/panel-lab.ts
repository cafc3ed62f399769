import { LitElement, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";

/** What every lab is: a grid of panels, of which the host can choose some. */
export abstract class PanelLab extends LitElement {
  /** The panels to draw. Without it, all of them. */
  @property({ attribute: false }) show?: string[];
  @property({ type: Boolean }) autoplay = false;

  protected shows(...panels: string[]): boolean {
    return panels.some((panel) => this.show?.includes(panel) ?? true);
  }

  /** `columns` has each panel's name in `show`, and how many columns it takes. */
  protected grid<Name extends string>(
    columns: Record<Name, number>,
    panels: Record<Name, () => unknown>,
  ) {
    const shown = (Object.keys(columns) as Name[]).filter((name) => this.shows(name));
    const wanted = shown.reduce((sum, name) => sum + columns[name], 0);
    return html`<div class="panels" style=${styleMap({ "--wanted": wanted || 1 })}>
      ${shown.map((name) => panels[name]())}
    </div>`;
  }

  /** Covers a panel's board if its player has failed. */
  protected failure(player: { error?: Error; seek(): void }) {
    if (!player.error) return nothing;
    return html`<div class="overlay" role="status">
      <p class="hint problem">${player.error.message}</p>
      <button @click=${() => player.seek()}>Try again</button>
    </div>`;
  }
}
