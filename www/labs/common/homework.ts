import { html, nothing } from "lit";
import { asError } from "../../runtime/messages";
import { emit } from "../../views/define";
import type { History } from "../../work/history";
import { later } from "../load-later";

/** A lab's homework, if it has any. No first picture needs the panel, so it loads now. */
export function homeworkOf(lab: Element & { history: History }) {
  if (!lab.history.now.homework) return nothing;
  if (!customElements.get("wirelab-homework"))
    later().catch((cause: unknown) => emit(lab, "told", asError(cause).message));
  return html`<wirelab-homework .lab=${lab}></wirelab-homework>`;
}
