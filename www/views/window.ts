// A host may move a figure to another window, such as a projector's. Styles, observers and
// animation frames each belong to one window, so a view takes them from the one that it is in.
import type { CSSResult, ReactiveControllerHost } from "lit";

export type View = ReactiveControllerHost & Element;

export const windowOf = ({ ownerDocument }: Element) => ownerDocument.defaultView ?? window;

/** Calls `watch` whenever the view enters a page. The signal aborts when it leaves. */
export function whileConnected(
  host: View,
  watch: (view: ReturnType<typeof windowOf>, signal: AbortSignal) => void,
): void {
  let connection: AbortController | undefined;
  host.addController({
    hostConnected: () => watch(windowOf(host), (connection = new AbortController()).signal),
    hostDisconnected: () => connection?.abort(),
  });
}

export function disconnectOn(signal: AbortSignal, observer: { disconnect(): void }): void {
  signal.addEventListener("abort", () => observer.disconnect());
}

const sheets = new WeakMap<Document, Map<CSSResult, CSSStyleSheet>>();

/** Gives an element's shadow root these styles, as sheets of the document that it is in. */
export function adopt(host: Element, styles: CSSResult[]): void {
  const view = windowOf(host);
  if (!host.shadowRoot || view.document !== host.ownerDocument) return;
  const made = sheets.get(view.document) ?? new Map<CSSResult, CSSStyleSheet>();
  sheets.set(view.document, made);
  const wanted = styles.map((style) => {
    let sheet = made.get(style);
    if (!sheet) {
      made.set(style, (sheet = new view.CSSStyleSheet()));
      sheet.replaceSync(style.cssText);
    }
    return sheet;
  });
  const worn = host.shadowRoot.adoptedStyleSheets;
  if (worn.length !== wanted.length || wanted.some((sheet, index) => sheet !== worn[index]))
    host.shadowRoot.adoptedStyleSheets = wanted;
}
