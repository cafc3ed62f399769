import type { ReactiveControllerHost } from "lit";
import type { Description, Experiment } from "../../runtime/core-types";
import { type Edits, asError } from "../../runtime/messages";
import { describe } from "../../runtime/describe";
import type { Field, FieldValue } from "../../views/fields";

/** A row of a lab's table of controls. */
export interface Control extends Field {
  /** The experiment's dotted field. */
  field: string;
  when?: (now: Description) => boolean;
  /** For a control that is more than its field. */
  read?: (now: Description) => FieldValue;
  write?: (value: FieldValue, now: Description) => Edits;
}

/** The side of an experiment's boards. */
export function boardSide({ task }: Experiment): number {
  return "size" in task ? task.size : (task.data?.columns ?? 0);
}

export function valueOf(control: Control, now: Description): FieldValue {
  const descend = (value: unknown, name: string) => (value as Edits | undefined)?.[name];
  return (
    control.read?.(now) ?? (control.field.split(".").reduce(descend, now.experiment) as FieldValue)
  );
}

/** The label beside a message already names its own field, so only another field is named. */
function inPlainWords(message: string, control?: Control): string {
  const [, field = "", reason = message] = /^([\w.]+): (.*)/.exec(message) ?? [];
  const own = field === control?.field || !field;
  const subject = own ? "" : `${field.replace(/.*\./, "").replaceAll("_", " ")}: `;
  return subject + reason.replace(/^invalid (type|value): .*, expected/, "must be");
}

/** An experiment being edited. The core checks each change, so it is always a valid one. */
export class Settings {
  /** Why the last change was refused, and the control that made it. */
  problem?: { control?: Control; message: string };
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly host: ReactiveControllerHost,
    public now: Description,
  ) {}

  set(control: Control, value: FieldValue): Promise<void> {
    return this.change((now) => control.write?.(value, now) ?? { [control.field]: value }, control);
  }

  /** Changes apply in order, each to the outcome of the one before. */
  change(edits: (now: Description) => Edits, control?: Control): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      try {
        const { now } = this;
        this.now = await describe(now.experiment, edits(now));
        this.problem = undefined;
      } catch (thrown) {
        this.problem = {
          control,
          message: `Not changed: ${inPlainWords(asError(thrown).message, control)}.`,
        };
      }
      this.host.requestUpdate();
    }));
  }

  replace(description: Description): void {
    this.now = description;
    this.problem = undefined;
    this.host.requestUpdate();
  }

  /** The settings once every change made so far has been applied. */
  async settled(): Promise<Description> {
    await this.queue;
    return this.now;
  }
}
