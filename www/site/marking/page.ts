import { LitElement, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import type { CheckRow } from "../../runtime/core-types";
import { mark, nameOf } from "../../runtime/marking";
import { asError } from "../../runtime/messages";
import { define } from "../../views/define";
import { plural } from "../../views/format";
import { base, tokens } from "../../views/theme";
import { download, droppedFiles, pickFiles } from "../../work/disk";
import { markingStyles } from "./styles";

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

const DETAILS = ["Found", "Choices", "True result", "Prediction", "Answer"];

/** The page that checks handed-in homework. */
@define("wirelab-marking")
export class MarkingPage extends LitElement {
  @state() private files: File[] = [];
  @state() private assignment?: File;
  @state() private seconds = 120;
  @state() private done = 0;
  @state() private checking?: AbortController;
  @state() private table?: [CheckRow[], csv: string];
  @state() private problem?: string;

  static override styles = [tokens, base, markingStyles];

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.checking?.abort();
  }

  private async check(): Promise<void> {
    this.checking?.abort();
    const { files, assignment, seconds } = this;
    if (files.length === 0) return;
    const checking = new AbortController();
    [this.checking, this.table, this.problem, this.done] = [checking, undefined, undefined, 0];
    const { signal } = checking;
    const onProgress = (done: number) => {
      if (!signal.aborted) this.done = done;
    };
    try {
      const table = await mark({ files, assignment, seconds, signal, onProgress });
      if (!signal.aborted) this.table = table;
    } catch (thrown) {
      if (!signal.aborted) this.problem = asError(thrown).message;
    }
    checking.abort();
    if (this.checking === checking) this.checking = undefined;
  }

  /** Students' files often have one name, so none replaces another. */
  private add(files: File[]): void {
    const identity = (file: File) => [nameOf(file), file.size, file.lastModified].join();
    const known = new Set(this.files.map(identity));
    const all = [...this.files, ...files.filter((file) => !known.has(identity(file)))];
    this.files = all.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
    void this.check();
  }

  private setAssignment([file]: File[]): void {
    this.assignment = file;
    void this.check();
  }

  private place(
    heading: string,
    about: unknown,
    choose: string,
    use: (files: File[]) => void,
    clear?: () => void,
  ) {
    const drop = (event: DragEvent) => {
      event.preventDefault();
      if (event.dataTransfer) void droppedFiles(event.dataTransfer).then(use);
    };
    return html`<section
      aria-label=${heading}
      @dragover=${(event: Event) => event.preventDefault()}
      @drop=${drop}
    >
      <h2>${heading}</h2>
      <p>${about}</p>
      <div class="row">
        <button @click=${() => pickFiles(this, use)}>${choose}</button>
        ${clear ? html`<button class="link" @click=${clear}>Remove</button>` : nothing}
      </div>
    </section>`;
  }

  override render() {
    const { files, assignment, checking, table, problem } = this;
    const setBudget = ({ target }: Event) => {
      const input = target as HTMLInputElement;
      if (input.reportValidity()) this.seconds = input.valueAsNumber;
      void this.check();
    };
    const forget = () => {
      checking?.abort();
      [this.files, this.table, this.problem] = [[], undefined, undefined];
    };
    const save = () => download("checked.csv", new Blob([table?.[1] ?? ""], { type: "text/csv" }));
    return html`<div class="frame">
      <h1>Check homework</h1>
      <p class="lead">
        Each run is repeated here, and compared with what its file states. Nothing leaves this
        browser. To set homework, press Export in any lab, or start from
        <a href="#/learn/homework">the ready-made assignment</a>.
      </p>
      <div class="places">
        ${this.place(
          "What was handed in",
          files.length > 0
            ? `${plural(files.length, "file")}.`
            : "Drop files or a folder here: from Hand in, results, or text files with a link each.",
          "Choose files",
          (files) => this.add(files),
          files.length > 0 ? forget : undefined,
        )}
        ${this.place(
          "The assignment",
          assignment?.name ?? "Optional. Drop its work file here to list each departure from it.",
          "Choose the assignment",
          (files) => this.setAssignment(files),
          assignment && (() => this.setAssignment([])),
        )}
      </div>
      <div class="row status">
        <p class="grow ${problem ? "problem" : ""}" role="status">${problem ?? this.status()}</p>
        <label class="hint"
          >Seconds for each
          <input type="number" min="1" required .value=${String(this.seconds)} @change=${setBudget}
        /></label>
        ${checking ? html`<button @click=${() => checking.abort()}>Cancel</button>` : nothing}
        ${!checking && !table && files.length > 0 ? html`<button class="primary" @click=${() => this.check()}>Check</button>` : nothing}
        ${table ? html`<button class="primary" @click=${save}>Download CSV</button>` : nothing}
      </div>
      ${table ? rowsTable(table[0]) : nothing}
    </div>`;
  }

  private status(): string {
    if (this.checking) return `Repeating their runs: ${this.done} of ${this.files.length} done…`;
    const [rows] = this.table ?? [];
    if (!rows) return "";
    const count = (has: (row: CheckRow) => unknown) => rows.filter(has).length;
    return `${count((row) => row.same)} of ${rows.length} repeat as stated; ${count((row) => row.departures.length)} depart from the assignment, and ${count((row) => row.same_run_as.length)} share a run.`;
  }
}

function verdict({ same, checked }: CheckRow): string {
  if (!checked) return "Not repeated";
  if (same && checked.numbers === null) return "Same weights";
  return same ? "As stated" : checked.weights ? "Other numbers" : "Other weights";
}

function rowsTable(rows: CheckRow[]) {
  const line = (row: CheckRow) => {
    const { problem, differences, departures, same_run_as: copies, checked } = row;
    const found = [
      problem ?? [],
      differences,
      departures,
      copies.length > 0 ? `the same run as ${copies.join(", ")}` : [],
    ];
    const metrics = Object.entries(checked?.metrics ?? {}).map(
      ([name, value]) => `${name} ${figures.format(value)}`,
    );
    const size = checked?.parameters ? [plural(checked.parameters, "weight")] : [];
    const details = [
      found.flat(),
      row.choices,
      [...size, metrics.join(", ")],
      [row.prediction],
      [row.answer],
    ];
    const cell = (lines: (string | null)[], at: number) =>
      html`<td data-heading=${DETAILS[at] ?? ""}>
        ${lines.filter(Boolean).map((line) => html`<div>${line}</div>`)}
      </td>`;
    return html`<tr>
      <th scope="row">
        ${row.name ?? row.file}${row.name === null ? nothing : html`<div class="hint">${row.file}</div>`}
      </th>
      <td class="verdict ${row.same ? "good" : "problem"}">${verdict(row)}</td>
      ${details.map(cell)}
    </tr>`;
  };
  const headings = ["Student", "Repeated", ...DETAILS];
  return html`<div class="scrolls" role="region" aria-label="Checked submissions" tabindex="0">
    <table>
      <thead>
        <tr>
          ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>
  </div>`;
}
