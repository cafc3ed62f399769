import { LitElement, type PropertyValues, css, html } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { type Lab, prepareLab } from "./labs";
import { asError } from "./runtime/messages";

import { define } from "./views/define";
import { base, tokens } from "./views/theme";

const DEFAULT_PRESET = "edge/discover";

/** `<wire-lab>`: turns its attributes into an experiment, and shows the lab for it. */
@define("wire-lab")
export class WireLab extends LitElement {
  @property() preset: string | null = null;
  /** JSON: a complete experiment, or changes to the preset. */
  @property() experiment: string | object | null = null;
  /** Names of panels, apart by spaces or commas. */
  @property() show: string | null = null;
  @property({ type: Boolean }) autoplay = false;

  @state() private lab?: Lab | Error;
  private loads = 0;

  static override styles = [
    tokens,
    base,
    css`
      .notice {
        display: grid;
        place-content: center;
        justify-items: center;
        gap: 10px;
        min-height: var(--wirelab-loading-height, 160px);
        padding: 16px;
        text-align: center;
      }
    `,
  ];

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("preset") || changed.has("experiment")) void this.load();
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const prepare = async () => prepareLab(this.source());
    const lab = await prepare().catch(asError);
    if (load === this.loads) this.lab = lab;
  }

  private source(): unknown {
    let given: unknown = this.experiment || {};
    try {
      if (typeof given === "string") given = JSON.parse(given);
    } catch (cause) {
      throw new Error(`experiment: is not valid JSON (${asError(cause).message})`, { cause });
    }
    if (
      typeof given !== "object" ||
      given === null ||
      "version" in given ||
      "weights_sha256" in given
    )
      return given;
    return { preset: this.preset || DEFAULT_PRESET, ...given };
  }

  override render() {
    const { lab, autoplay } = this;
    if (!lab) return html`<p class="notice hint" role="status">Loading the lab…</p>`;
    if (lab instanceof Error) return this.failure(lab.message);
    const show = this.show?.toLowerCase().match(/[^\s,]+/g) ?? undefined;
    const unknown = show?.find((name) => !lab.panels.includes(name));
    if (unknown)
      return this.failure(
        `show: there is no panel "${unknown}"; there are ${lab.panels.join(", ")}`,
      );
    // The lab's keys are its own: they must not also turn a host's slides.
    const keepKeys = (event: KeyboardEvent) => {
      if (/^(Arrow|Page|Home|End|Enter| )/.test(event.key)) event.stopPropagation();
    };
    return html`<div @keydown=${keepKeys}>${keyed(lab, lab.render({ show, autoplay }))}</div>`;
  }

  private failure(message: string) {
    return html`<div class="notice" role="alert">
      <p><b>This lab could not start.</b></p>
      <p class="problem">${message}</p>
      <button @click=${() => void this.load()}>Try again</button>
    </div>`;
  }
}
