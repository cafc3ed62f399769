import type { CSSResult, LitElement } from "lit";
import { adopt } from "./window";

type ViewClass = CustomElementConstructor &
  Pick<typeof LitElement, "addInitializer" | "elementStyles">;

/**
 * Like Lit's `customElement`, but harmless when the script is loaded twice. Lit's style sheets
 * serve only the first document, so the element takes its own whenever it enters one.
 */
export function define(name: string) {
  return (element: ViewClass): void => {
    if (customElements.get(name)) return;
    element.addInitializer((host) => {
      Object.assign(host, { renderRoot: host.attachShadow({ mode: "open" }) });
      host.addController({
        hostConnected: () => adopt(host, element.elementStyles as CSSResult[]),
      });
    });
    customElements.define(name, element);
  };
}

/** Tells the element's owner of something. The event stays inside the lab. */
export function emit(element: Element, type: string, detail?: unknown): void {
  element.dispatchEvent(new CustomEvent(type, { detail }));
}
