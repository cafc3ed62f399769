// The reader's place on the page. The page is made anew on each visit, so the browser cannot keep it.
import type { ReactiveController, ReactiveControllerHost } from "lit";
import { readAddress } from "../site/address";

/** Safari refuses more than 100 changes of the history in 30 seconds. */
const SAVE_MS = 400;

interface Saved {
  only?: string;
  open?: string[];
  top?: number;
}

/** It is kept in the history's entry, so Back returns to it and a fresh visit starts afresh. */
export class Place implements ReactiveController {
  /** Shows only the claims with this verdict. */
  only?: string;
  /** The names of the folds that are open. */
  open: string[];
  /** Where to scroll to, once the page has its full height. */
  private awaited?: number;
  private timer?: number;
  private connection?: AbortController;
  private readonly route = readAddress().route;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly isWhole: () => boolean,
  ) {
    host.addController(this);
    const saved = (history.state as { results?: Saved } | null)?.results;
    [this.only, this.open, this.awaited] = [saved?.only, saved?.open ?? [], saved?.top];
  }

  toggle(verdict: string): void {
    this.only = this.only === verdict ? undefined : verdict;
    this.awaited = undefined;
    this.save();
    this.host.requestUpdate();
  }

  setOpen(name: string, isOpen: boolean): void {
    this.open = [...this.open.filter((other) => other !== name), ...(isOpen ? [name] : [])];
    this.save();
    this.host.requestUpdate();
  }

  hostConnected(): void {
    const { signal } = (this.connection = new AbortController());
    const soon = () => (this.timer ??= setTimeout(this.save, SAVE_MS));
    addEventListener("scroll", soon, { signal });
    // A click may leave the page before the timer has fired.
    addEventListener("click", this.save, { signal, capture: true });
  }

  hostDisconnected(): void {
    this.connection?.abort();
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  hostUpdated(): void {
    if (this.awaited === undefined || !this.isWhole()) return;
    // By the next frame, the elements inside have been drawn too.
    requestAnimationFrame(() => {
      if (this.awaited !== undefined && this.isHere) scrollTo({ top: this.awaited });
      this.awaited = undefined;
    });
  }

  /** The page stays on screen for a moment after the address has moved on. */
  private get isHere(): boolean {
    return readAddress().route === this.route;
  }

  private readonly save = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.isHere) return;
    const results: Saved = { only: this.only, open: this.open, top: this.awaited ?? scrollY };
    try {
      history.replaceState({ results }, "");
    } catch {
      // Back then leads to an earlier place.
    }
  };
}
