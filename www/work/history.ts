import type { Change, State, View } from "./state";

/** Changes by one control are one step while they follow each other this closely. */
const GESTURE_MS = 700;

/** A lab's work, and the way back through every step that led to it. */
export class History {
  /** Whether the reader has made anything that is worth keeping. */
  isEdited = false;
  /** Set by whatever keeps the work. It settles once the work is safe from a reload. */
  save?: () => Promise<void>;
  private readonly past: State[] = [];
  private future: State[] = [];
  private gesture?: { control: unknown; at: number };

  constructor(
    public now: State,
    private readonly onChange: () => void,
  ) {}

  /** A step. A slider or a text field names itself as `control`. */
  edit(change: Change, control?: unknown): void {
    const at = performance.now();
    const { gesture, now, future } = this;
    const goesOn =
      control !== undefined && gesture?.control === control && at < gesture.at + GESTURE_MS;
    // What was undone is usually dropped now. A run is too costly for that, so it stays in the past.
    const hasOwnRun = ({ runs }: State) => runs.some((run) => !now.runs.includes(run));
    if (future.some(hasOwnRun)) this.past.push(now, ...future.toReversed());
    if (!goesOn) this.past.push(now);
    [this.future, this.gesture, this.isEdited] = [[], { control, at }, true];
    this.note(change);
  }

  /** Makes a control's value part of the view. A slider's changes are one step. */
  setter(name: string, isSlider = false) {
    return (value: View[string]) =>
      this.edit({ view: { [name]: value } }, isSlider ? name : undefined);
  }

  /** Attachment of the last step, as the rest of a stroke is. */
  amend(change: Change): void {
    if (this.past.length === 0) this.past.push(this.now);
    this.note(change);
  }

  /** Scrubbing and pointing are kept, but are no steps of their own. */
  look(view: View): void {
    if (Object.entries(view).some(([name, value]) => this.now.view[name] !== value))
      this.amend({ view });
  }

  /** A change that the reader did not make. */
  note(change: Change): void {
    const { now } = this;
    const view = change.view ? { ...now.view, ...change.view } : now.view;
    const boards = change.boards ? { ...now.boards, ...change.boards } : now.boards;
    this.become({ ...now, ...change, view, boards });
  }

  can(way: "undo" | "redo"): boolean {
    return (way === "undo" ? this.past : this.future).length > 0;
  }

  go(way: "undo" | "redo"): void {
    const [from, to] = way === "undo" ? [this.past, this.future] : [this.future, this.past];
    const state = from.pop();
    if (!state) return;
    to.push(this.now);
    this.gesture = undefined;
    this.become(state);
  }

  // A link can put anything in the view, so a value of another type counts as missing.

  number(name: string): number | undefined {
    const value = this.now.view[name];
    return typeof value === "number" ? value : undefined;
  }

  text(name: string): string | undefined {
    const value = this.now.view[name];
    return typeof value === "string" ? value : undefined;
  }

  flag(name: string, usual = false): boolean {
    const value = this.now.view[name];
    return typeof value === "boolean" ? value : usual;
  }

  /** For a small document that the view holds as JSON. The core checks it when it is used. */
  object(name: string): object | undefined {
    try {
      return Object(JSON.parse(this.text(name) ?? "")) as object;
    } catch {
      return undefined;
    }
  }

  private become(state: State): void {
    for (const run of this.now.runs) if (!state.runs.includes(run)) void run.stop("paused");
    this.now = state;
    this.onChange();
  }
}
