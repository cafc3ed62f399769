import { LitElement, css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { asError } from "../../runtime/messages";
import { define } from "../../views/define";
import { plural } from "../../views/format";
import { base } from "../../views/theme";
import { download } from "../../work/disk";
import { jsonBlob } from "../../work/downloads";
import { finishedResult, packed } from "../../work/packing";
import type { State } from "../../work/state";
import { LONGEST_ANSWER } from "../../work/work";
import type { PanelLab } from "../common/panel-lab";

type Homework = NonNullable<State["homework"]>;
type TextField = Exclude<keyof Homework, "may_change">;

/** The groups of fields that a teacher can leave to the students. */
const FREEDOMS = { seed: "the seed", net: "the wiring", train: "the training", task: "the task" };

/** A question above a lab, with the student's answers and Hand in. */
@define("wirelab-homework")
export class HomeworkPanel extends LitElement {
  /** It is drawn anew whenever the lab is, since a run can end with no change to the work. */
  @property({ attribute: false, hasChanged: () => true }) lab!: PanelLab;
  @state() private isSetting = false;
  @state() private told?: { text: string; isProblem: boolean; of?: object };

  static override styles = [
    base,
    css`
      :host {
        display: block;
        margin: 4px var(--inset, 0) 16px;
      }
      section {
        display: grid;
        gap: 8px;
        min-width: 0;
        padding: 12px 16px;
        border: 1px solid var(--wirelab-line);
        border-radius: 8px;
      }
      h2 {
        font-size: 14px;
      }
      p.question {
        max-width: 60em;
        font-size: 15px;
        white-space: pre-line;
        overflow-wrap: anywhere;
      }
      .fields {
        display: flex;
        flex-wrap: wrap;
        gap: 8px 16px;
      }
      .text {
        flex: 2 1 220px;
        display: grid;
        align-content: start;
        gap: 2px;
      }
      .text.name {
        flex: 1 1 140px;
      }
      .text :is(input, textarea) {
        color: var(--wirelab-ink);
        font-size: 14px;
      }
      textarea {
        height: auto;
        min-height: 28px;
        max-height: 12em;
        padding-block: 3px;
        field-sizing: content;
        resize: vertical;
      }
      .row {
        flex-wrap: wrap;
        gap: 4px 16px;
      }
      label.row {
        gap: 6px;
      }
      .row p {
        flex-basis: 200px;
      }
    `,
  ];

  private get homework(): Homework {
    return this.lab.history.now.homework ?? {};
  }

  override firstUpdated(): void {
    if (this.homework.question) return;
    this.isSetting = true;
    void this.updateComplete.then(() => this.renderRoot.querySelector("textarea")?.focus());
  }

  /** It stands until the run that would be handed in is another. */
  private tell(text: string, isProblem = false): void {
    this.told = { text, isProblem, of: finishedResult(this.lab.history.now) };
  }

  private edit(change: Homework, control?: string): void {
    this.told = undefined;
    this.lab.history.edit({ homework: { ...this.homework, ...change } }, control);
  }

  /** A class that all began from one link would otherwise hand in one run. */
  private async takeOwnSeed(): Promise<void> {
    const { name, may_change } = this.homework;
    const { history, settings } = this.lab;
    if (!name || !may_change?.includes("seed") || history.flag("seeded")) return;
    const seed = 1 + Math.floor(Math.random() * 99_999);
    await settings.change(() => ({ seed }), undefined, { view: { seeded: true } });
    if (history.now.runs.length > 0) this.tell(`Your own seed is ${seed}. Train again with it.`);
  }

  private text(field: TextField, label: string) {
    const write = ({ target }: Event) =>
      this.edit({ [field]: (target as HTMLInputElement).value }, field);
    const value = this.homework[field] ?? "";
    const input =
      field === "name"
        ? html`<input
            type="text"
            maxlength="200"
            autocomplete="name"
            .value=${live(value)}
            @input=${write}
            @change=${() => this.takeOwnSeed()}
          />`
        : html`<textarea
            rows="2"
            maxlength=${LONGEST_ANSWER}
            .value=${live(value)}
            @input=${write}
          ></textarea>`;
    return html`<label class="text hint ${field}">${label}${input}</label>`;
  }

  private async save(name: string, make: () => Promise<string>): Promise<void> {
    try {
      download(name, jsonBlob(await make()));
      this.tell(`Saved as ${name}.`);
    } catch (thrown) {
      this.tell(`${name} was not saved: ${asError(thrown).message}`, true);
    }
  }

  private async handIn(): Promise<void> {
    await this.lab.settings.settled();
    const [{ now }, name] = [this.lab.history, this.homework.name?.trim()];
    const result = finishedResult(now);
    if (!name || !result) {
      const text = name
        ? "Train with the settings that you want to hand in, and let the run finish."
        : "Write your name first.";
      this.tell(text, true);
      return;
    }
    // Of all the runs, only this one travels.
    const runs = now.runs.filter((run) => run.result === result);
    const stem =
      name
        .match(/[\p{L}\p{M}\p{N}]+/gu)
        ?.join("-")
        .slice(0, 60) ?? "student";
    await this.save(`${stem}-homework.json`, async () => {
      const work = JSON.parse(await packed({ ...now, runs, models: [] }, "link")) as object;
      return JSON.stringify({ ...work, result });
    });
  }

  private status(usual: string) {
    const isCurrent = this.told?.of === finishedResult(this.lab.history.now);
    const { text = usual, isProblem } = (isCurrent ? this.told : undefined) ?? {};
    return html`<p class="grow hint ${isProblem ? "problem" : ""}" role="status">${text}</p>`;
  }

  private forTeacher() {
    const free = this.homework.may_change ?? [];
    const toggle = (field: string) => () =>
      this.edit({
        may_change: free.includes(field)
          ? free.filter((other) => other !== field)
          : [...free, field],
      });
    const freedom = ([field, label]: [string, string]) =>
      html`<label class="row"
        ><input
          type="checkbox"
          .checked=${live(free.includes(field))}
          @change=${toggle(field)}
        />${label}</label
      >`;
    const others = free
      .filter((field) => !Object.hasOwn(FREEDOMS, field))
      .map((field): [string, string] => [field, field]);
    const { question, may_change } = this.homework;
    const blank = () =>
      packed(
        {
          ...this.lab.history.now,
          runs: [],
          models: [],
          study: undefined,
          view: { ...this.lab.history.now.view, seeded: false },
          homework: { question, may_change },
        },
        "file",
      );
    return html`${this.text("question", "Question")}
      <div class="row" role="group" aria-label="Students may change">
        <span class="hint">Students may change</span
        >${[...Object.entries(FREEDOMS), ...others].map(freedom)}
      </div>
      <div class="row">
        <button class="primary" @click=${() => this.save("assignment.json", blank)}>
          Save the assignment
        </button>
        ${this.status("It has no runs and no answers. Students open it in any lab, and you check against it.")}
        <button class="link" @click=${() => this.lab.history.edit({ homework: undefined })}>
          Remove
        </button>
      </div>`;
  }

  private forStudent() {
    const result = finishedResult(this.lab.history.now);
    const what =
      result && "parameters" in result
        ? `the run with ${plural(result.parameters, "weight")}`
        : "the study";
    return html`<p class="question">${this.homework.question}</p>
      <div class="fields">
        ${this.text("name", "Your name")}${this.text("prediction", "Your prediction, before you train")}${this.text("answer", "Your answer")}
      </div>
      <div class="row">
        <button class=${result ? "primary" : nothing} @click=${() => this.handIn()}>Hand in</button>
        ${this.status(result ? `Saves your answers and ${what} as one file, for you to send.` : "These settings have no finished run yet.")}
      </div>`;
  }

  override render() {
    const flip = () => {
      [this.isSetting, this.told] = [!this.isSetting, undefined];
    };
    return html`<section aria-label="Homework">
      <div class="row">
        <h2 class="grow">Homework</h2>
        <button class="link hint" @click=${flip}>
          ${this.isSetting ? "See it as a student" : "Edit the assignment"}
        </button>
      </div>
      ${this.isSetting ? this.forTeacher() : this.forStudent()}
    </section>`;
  }
}
