import { html, nothing } from "lit";
import type { Description, Experiment } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { type Edits, asError } from "../../runtime/messages";
import { type Choices, type Field, type FieldValue, control, labelled } from "../../views/fields";
import { type Downloads, jsonFile } from "../../work/downloads";
import { type Change, type State, dataOf } from "../../work/state";
import type { PanelLab } from "./panel-lab";

/** A row of a lab's table of controls. */
export interface Control extends Field {
  /** The experiment's dotted field. */
  field: string;
  when?: (now: Description) => boolean;
  /** For a control that is more than its field. */
  read?: (now: Description) => FieldValue;
  write?: (value: FieldValue, now: Description) => Edits;
  /** Whether its choices are wirings, each of which comes back as it was left. */
  remembers?: boolean;
}

/** `more` is the control's step, its choices, or anything else about it. */
export function setting(
  field: string,
  label: string,
  hint: string,
  more?: number | Choices | Partial<Control>,
): Control {
  const rest =
    typeof more === "number" ? { step: more } : Array.isArray(more) ? { choices: more } : more;
  return { field, label, hint, ...rest };
}

/** The side of an experiment's boards. */
export function boardSide({ task }: Experiment): number {
  return "size" in task ? task.size : (task.data?.columns ?? 0);
}

/** Whether one's network can be put to the other's boards. */
export const shareTask = (one: Experiment, other: Experiment) =>
  one.task.kind === other.task.kind &&
  (one.task.kind !== "own" || dataOf(one)?.sha256 === dataOf(other)?.sha256);

/** The network's kind; for a decision network what it reads, and for a rule its task. */
export const wiringName = ({ net, task }: Experiment): string =>
  net.decision?.reads ?? (net.rule ? task.kind : net.kind);

export function valueOf(control: Pick<Control, "field" | "read">, now: Description): FieldValue {
  const descend = (value: unknown, name: string) => (value as Edits | undefined)?.[name];
  return (
    control.read?.(now) ?? (control.field.split(".").reduce(descend, now.experiment) as FieldValue)
  );
}

/** The label beside a message already names its own field, so only another field is named. */
function inPlainWords(message: string, control?: Control): string {
  const [, field = "", reason = message] = /^([\w.[\]]+): (.*)/.exec(message) ?? [];
  const own = !field || `${field}.`.startsWith(`${control?.field ?? ""}.`);
  const subject = own ? "" : `${field.replace(/.*\./, "").replaceAll("_", " ")}: `;
  return subject + reason.replace(/^invalid (type|value): .*, expected/, "must be");
}

/** One of a lab's experiments, and its controls. The core checks each change, so it is always valid. */
export class Settings {
  /** Why a change was refused. It is shown until the work or a field changes. */
  private refusal?: { control?: Control; message: string; at: State["settings"] };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lab: PanelLab,
    private readonly field: "settings" | "hand" = "settings",
  ) {}

  get now(): Description {
    const now = this.lab.history.now[this.field];
    if (!now) throw new Error(`This lab has no ${this.field}.`);
    return now;
  }

  /** The experiment that was set up when the reader last left this wiring. */
  lastSetupOf(wiring: string): object | undefined {
    const parts = this.lab.history.object(`left.${wiring}`);
    return parts && { ...this.now.experiment, ...parts };
  }

  set(item: Control, value: FieldValue): Promise<string | undefined> {
    const edited = (now: Description) =>
      describe(now.experiment, item.write?.(value, now) ?? { [item.field]: value });
    return this.apply((now) => {
      const left = item.remembers && this.lastSetupOf(String(value));
      return left ? describe(left).catch(() => edited(now)) : edited(now);
    }, item);
  }

  /** Changes apply in order, each to the outcome of the one before. Each resolves to any refusal. */
  change(edits: (now: Description) => Edits, item?: Control, more?: Change) {
    return this.apply((now) => describe(now.experiment, edits(now)), item, more);
  }

  /** A description that is on its way keeps its place among the changes. */
  replace(description: Description | Promise<Description>, more?: Change, item?: Control) {
    return this.apply(() => Promise.resolve(description), item, more);
  }

  /** The settings once every change made so far has been applied. */
  async settled(): Promise<Description> {
    await this.queue;
    return this.now;
  }

  private apply(next: (now: Description) => Promise<Description>, item?: Control, more?: Change) {
    const { lab, field } = this;
    const attempt = async () => {
      const { now } = this;
      const [after, { net, train, eval: heldOut, task }] = [await next(now), now.experiment];
      if (after.lab !== now.lab) throw new Error("that is for another lab");
      const isSame = JSON.stringify(after.experiment) === JSON.stringify(now.experiment);
      const followed =
        field === "settings" && !isSame ? await lab.follow?.(now, after, more) : undefined;
      const view = {
        ...(field === "settings" && !isSame && { linked: undefined }),
        ...followed?.view,
        ...more?.view,
      };
      if (wiringName(after.experiment) !== wiringName(now.experiment)) {
        const left = JSON.stringify({ net, train, eval: heldOut, ...(net.rule && { task }) });
        Object.assign(view, { [`left.${wiringName(now.experiment)}`]: left });
      }
      this.forgetProblem();
      const boards = { ...followed?.boards, ...more?.boards };
      if (!isSame || more)
        lab.history.edit(
          { ...followed, ...more, [field]: isSame ? now : after, view, boards },
          item?.slider && item.field,
        );
      return undefined;
    };
    const outcome = this.queue.then(attempt).catch((thrown: unknown) => {
      const message = `Not changed: ${inPlainWords(asError(thrown).message, item)}.`;
      this.refusal = { control: item, message, at: this.now };
      lab.requestUpdate();
      return message;
    });
    this.queue = outcome;
    return outcome;
  }

  forgetProblem(): void {
    this.refusal = undefined;
    this.lab.requestUpdate();
  }

  private problemOf(item: Control): string | undefined {
    const { control, message, at } = this.refusal ?? {};
    return control === item && at === this.now ? message : undefined;
  }

  input(item: Control) {
    return control(item, valueOf(item, this.now), (value) => void this.set(item, value));
  }

  /** Why a change by one of `controls` was refused, if it was. */
  problem(controls: Control[]) {
    const item = controls.find((item) => this.problemOf(item));
    if (!item) return nothing;
    return html`<p class="hint problem" role="alert">${item.label}. ${this.problemOf(item)}</p>`;
  }

  files(subject = "Experiment"): Downloads {
    const experiment = { ...this.now.experiment, title: this.lab.history.now.title };
    return [subject, [jsonFile("JSON", `${subject.toLowerCase()}.json`, experiment)]];
  }

  get isUnfolded(): boolean {
    return this.lab.history.flag("more") && this.lab.offers("settings");
  }

  moreButton() {
    if (!this.lab.offers("settings")) return nothing;
    const toggle = () => this.lab.history.look({ more: !this.isUnfolded || undefined });
    return html`<button class="link" aria-expanded=${this.isUnfolded} @click=${toggle}>
      More settings
    </button>`;
  }

  /** The folded-away controls, by heading. */
  morePanel(groups: Record<string, Control[]>) {
    if (!this.isUnfolded) return nothing;
    const field = (item: Control) =>
      (item.when?.(this.now) ?? true)
        ? labelled(item, this.input(item), this.problemOf(item))
        : nothing;
    const group = ([name, controls]: [string, Control[]]) =>
      html`<div>
        <h3>${name}</h3>
        ${controls.map(field)}
      </div>`;
    return html`<section class="settings" aria-label="More settings">
      ${Object.entries(groups).map(group)}
    </section>`;
  }
}

export const sampleName = ({ task }: Experiment) => (task.kind === "images" ? "image" : "board");
