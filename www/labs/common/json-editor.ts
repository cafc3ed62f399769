// The whole experiment as JSON, for what a lab's form does not offer.
import { css, html, nothing } from "lit";
import type { Description } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { asError } from "../../runtime/messages";
import { checkNesting } from "../../runtime/nesting";
import { untitled } from "../../work/work";
import type { PanelLab } from "./panel-lab";

export const jsonEditorStyles = css`
  .editor {
    grid-column: 1 / -1;
  }
  textarea {
    height: 220px;
    font: 12px monospace;
  }
`;

export class JsonEditor {
  private problem?: string;

  /** `read` has the core check a document, and completes it. */
  constructor(
    private readonly lab: PanelLab,
    private readonly subject: string,
    private readonly read: (source: unknown) => Promise<Description> = describe,
  ) {}

  /** Makes what `source` gives the lab's settings, or says why not. */
  async apply(source: () => unknown): Promise<void> {
    try {
      const experiment = source();
      checkNesting({ experiment });
      const described = await this.read(experiment);
      const { title } = described.experiment;
      this.problem = await this.lab.settings.replace(
        untitled(described),
        title ? { title } : undefined,
      );
    } catch (thrown) {
      this.problem = `Not changed: ${asError(thrown).message}.`;
    }
    this.lab.requestUpdate();
  }

  /** It is among the folded settings. */
  render() {
    const { subject, problem, lab } = this;
    if (!lab.settings.isUnfolded) return nothing;
    const submit = (event: Event) => {
      event.preventDefault();
      const text = (event.target as HTMLFormElement).querySelector("textarea")?.value ?? "";
      void this.apply(() => JSON.parse(text));
    };
    return html`<section class="editor">
      <form class="actions" @submit=${submit}>
        <h3>Advanced: the ${subject} as JSON</h3>
        <textarea
          aria-label="The ${subject} as JSON"
          spellcheck="false"
          .value=${JSON.stringify(lab.settings.now.experiment, null, 2)}
        ></textarea>
        <div class="row">
          <button>Apply</button><span class="hint">Any field can be changed here.</span>
        </div>
        ${problem ? html`<p class="hint problem" role="alert">${problem}</p>` : nothing}
      </form>
    </section>`;
  }
}
