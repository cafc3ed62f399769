// Undo and redo, by button and by keyboard.
import { html } from "lit/html.js";
import type { History } from "./history";

export function undoButtons(history?: History) {
  // A button that was truly disabled would drop the keyboard's focus at the last step.
  const button = (way: "undo" | "redo", name: string, keys: string) =>
    html`<button
      class="link"
      title=${keys}
      aria-disabled=${!history?.can(way)}
      @click=${() => history?.go(way)}
    >
      ${name}
    </button>`;
  return [button("undo", "Undo", "Ctrl+Z"), button("redo", "Redo", "Ctrl+Shift+Z")];
}

export function undoByKey(event: KeyboardEvent, history?: History): void {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const [target] = event.composedPath() as Partial<Element>[];
  // Text that is being typed has the browser's own undo.
  if ((key !== "z" && key !== "y") || target?.matches?.("textarea, input[type=text]")) return;
  event.preventDefault();
  event.stopPropagation();
  history?.go(key === "y" || event.shiftKey ? "redo" : "undo");
}
