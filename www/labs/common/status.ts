// The bar and the sentences under a Train button.
import { html } from "lit";
import type { RunResult, StudyResult } from "../../runtime/core-types";
import { linkedMark } from "../../work/packing";
import type { PanelLab } from "./panel-lab";

interface Status {
  state?: string;
  share: number;
  /** Whether it changes too often to be read aloud. */
  isBusy: boolean;
  text: unknown;
  fault?: string;
  notes: (string | false | undefined)[];
}

export function statusView({ button }: PanelLab, status: Status) {
  const { state = "empty", share, isBusy, fault, notes } = status;
  const text = button?.isSaving ? "Saving…" : status.text;
  return html`<div class="status" data-state=${state}>
    <progress aria-label="Training" value=${share}></progress>
    <p class="hint" role="status" aria-live=${isBusy ? "off" : "polite"}>
      ${text} <span class="problem">${fault}</span>
      ${notes.filter(Boolean).map((note) => html`<b>${note}</b> `)}
    </p>
  </div>`;
}

/** Whether a repeat has the weights that a link told of. */
export function linkVerdict(
  lab: PanelLab,
  result: RunResult | StudyResult | undefined,
  theirs: string,
) {
  const mark = linkedMark(lab.history.now);
  if (!mark || !result) return undefined;
  if (result.weights_sha256.startsWith(mark)) return `The same weights as ${theirs}.`;
  const reason =
    result.experiment.engine === "simd" ? "another version made it" : "only SIMD is exact";
  return `The weights differ from ${theirs}: ${reason}.`;
}
