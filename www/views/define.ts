/** Like Lit's `customElement`, but harmless when the script is loaded twice. */
export function define(name: string) {
  return (element: CustomElementConstructor): void => {
    if (!customElements.get(name)) customElements.define(name, element);
  };
}

/** Tells the element's owner of something. The event stays inside the lab. */
export function emit(element: Element, type: string, detail?: unknown): void {
  element.dispatchEvent(new CustomEvent(type, { detail }));
}
