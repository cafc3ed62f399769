import { type ReactiveControllerHost, html, nothing } from "lit";
import { asError } from "../../runtime/messages";
import { pickFiles } from "../common/files";
import { openFiles, saveJson, saveTable } from "./files";
import type { Session } from "./session";
import type { Shelved } from "./shelf";

/** The row of buttons that save and open a study's files. */
export class FilesBar {
  /** Those that were opened from files, the latest first. */
  networks: Shelved[] = [];
  private problem?: string;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly session: Session,
  ) {}

  render() {
    const { session } = this;
    const result = session.shown?.result;
    const action = (label: string, enabled: unknown, work: () => unknown, title = "") =>
      html`<button
        class="link"
        title=${title}
        ?disabled=${!enabled}
        @click=${() => void this.attempt(work)}
      >
        ${label}
      </button>`;
    const csv = (name: string, enabled: unknown) =>
      action(`${name}.csv`, enabled, () => result && saveTable(result, `${name}.csv`));
    const open = async (files: File[]) => {
      const { result, networks } = await openFiles(files);
      this.networks = [
        ...networks,
        ...this.networks.filter(({ name }) => !networks.some((other) => other.name === name)),
      ];
      if (result) await session.open(result);
    };
    return html`<section class="runs files hint" aria-label="Files">
      <div class="grow">
        <span>Save:</span>
        ${action("study.json", true, () => saveJson("study.json", session.settings.now.experiment), "For wirelab run")}
        ${action("result.json", result?.trials.length, () => saveJson("result.json", result))}
        ${csv("trials", result?.trials.length)} ${csv("curves", result?.trials.length)}
        ${
          result?.experiment.study?.search
            ? csv(
                "search",
                result.cells.some(({ search }) => search[0]?.scores.length),
              )
            : nothing
        }
      </div>
      ${action("Open results or networks", !session.run.active, () => pickFiles((files) => void this.attempt(() => open(files))), "A result.json, and any .safetensors files")}
      ${action("Forget stored trials", !session.run.active, () => confirm("Delete every trial that this browser has stored?") && session.forget())}
      ${this.problem ? html`<p class="problem" role="alert">${this.problem}</p>` : nothing}
    </section>`;
  }

  private async attempt(work: () => unknown): Promise<void> {
    this.problem = undefined;
    try {
      await work();
    } catch (thrown) {
      this.problem = `${asError(thrown).message}.`;
    }
    this.host.requestUpdate();
  }
}
