// The site's one `<wire-lab>`. Its work is kept in the URL, and its runs in the browser's storage.
import type { Source } from "../element/source";
import type { WireLab } from "../element/wire-lab";
import { asError } from "../runtime/messages";
import { scrolledTo } from "../views/seen";
import { EMBED_ROUTE, hashOf, readAddress } from "./address";
import { Autosave } from "./autosave";
import { notePlace, places } from "./places";

/** Safari refuses more than 100 changes of the URL in 30 seconds. */
const SYNC_MS = 400;

const NO_STORAGE = "Storage is full or blocked, so a reload will lose trained weights.";

type HistoryChange = "replaceState" | "pushState";

/** What the site keeps in `history.state`. */
interface Entry {
  autosave?: string;
}

/** One piece of work, in one entry of the history. */
interface Piece {
  /** The lab's own element, which is made anew for each. Absent if it could not start. */
  lab?: Element;
  autosave: Autosave;
  /** Its address. While the browser's is another, that is not written. */
  hash: string;
  /** As last seen. The address stays short until it first changes. */
  state?: string;
}

export class Workbench {
  // The class is `wirelab.js`'s, and importing it would bundle it twice.
  readonly element = new (customElements.get("wire-lab") as typeof WireLab)();
  /** Something that the reader should be told. */
  notice?: string;
  private piece?: Piece;
  private timer?: number;
  private navigations = 0;
  private opening?: Promise<void>;

  /** `onChange` is called when the lab, the address or the notice changes. */
  constructor(private readonly onChange: () => void) {
    Object.assign(this.element, { [scrolledTo]: true });
    this.element.beforeReplacing = () => this.sync(true);
    this.element.addEventListener("wirelab-update", () => {
      if (this.piece?.state === undefined) void this.sync();
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        void this.sync();
      }, SYNC_MS);
    });
  }

  /** Until the lab has work of its own, that of the address. */
  get state(): string | undefined {
    return this.piece?.state ?? readAddress().query.get("state") ?? undefined;
  }

  async currentState(): Promise<string | undefined> {
    return (await this.element.link()) ?? this.state;
  }

  /** Saves the work as it is now, and drops any opening. Gives a check that no later call has come. */
  async leave(): Promise<() => boolean> {
    const navigation = ++this.navigations;
    this.element.dropOpening();
    await this.sync(true);
    return () => navigation === this.navigations;
  }

  /** Shows the address's `state`, or else `plain`. If that fails, the work that is shown stays. */
  open(plain: Source): Promise<void> {
    return (this.opening = this.openAddress(plain));
  }

  private async openAddress(plain: Source): Promise<void> {
    const [{ hash }, state] = [location, readAddress().query.get("state")];
    const own = (history.state as Entry | null)?.autosave;
    const isLast = await this.leave();
    // A click changes the address a moment before `hashchange` tells of it.
    const isLatest = () => isLast() && location.hash === hash;
    const { element, piece } = this;
    const left = Object.values(places).find((place) => place.state === state)?.autosave;
    if (!isLatest()) return;
    // Between a lab's page and the Embed page, the work stays as it is, and goes on training.
    const isShown = piece?.state === state && (own ?? left) === piece.autosave.key;
    if (isShown && element.isConnected) {
      this.setAddress(piece, hash);
      return;
    }

    let autosave = new Autosave(own);
    const checkpoints = state ? await autosave.load(own ?? left) : [];
    const source = state === null ? plain : { state: state || "." };
    let notice: string | undefined;
    try {
      if (!isLatest()) return;
      await element.open({ ...source, checkpoints }).catch(async (thrown: unknown) => {
        if (checkpoints.length === 0) throw thrown;
        await element.open(source);
        notice = `The trained weights did not come back: ${asError(thrown).message}`;
        autosave = new Autosave();
      });
    } catch (thrown) {
      const { name, message } = asError(thrown);
      const reason = message.replace(/^state: (is|has|holds)/, "it $1").replace(/\.?$/, ".");
      if (piece?.lab && element.isConnected) {
        this.notice = `That link was not opened: ${reason} Your work is as you left it.`;
        this.setAddress(piece, piece.hash);
        return;
      }
      const isAtFault = state !== null && name === "InvalidInput";
      if (isAtFault) notice = `This link was not opened: ${reason}`;
      await element.load(isAtFault ? plain : source);
    }
    if (!isLatest()) return;
    this.notice = notice ?? (this.notice === NO_STORAGE ? NO_STORAGE : undefined);
    this.setAddress({ lab: element.lab?.element, autosave, hash }, hash);
  }

  /** Goes to another route with the same work, and any run that is under way. */
  async carryTo(route: string, how: HistoryChange = "pushState"): Promise<void> {
    const { navigations } = this;
    await this.opening;
    const state = await this.currentState();
    if (navigations !== this.navigations) return;
    if (this.piece) this.setAddress(this.piece, hashOf(route, state), how);
  }

  private async sync(leaving = false): Promise<void> {
    const { element, piece: before } = this;
    const { lab } = element;
    const state = await element.link();
    if (!before || before !== this.piece || !lab || lab !== element.lab) return;
    if (!state || !element.isConnected) return;
    const route = before.hash.startsWith(`#/${EMBED_ROUTE}`) ? EMBED_ROUTE : lab.name;
    const [hash, isHere] = [hashOf(route, state), location.hash === before.hash];
    let piece = before;
    if (lab.element !== before.lab) {
      if (!isHere) return;
      // A file has brought other work, so Back leads to the old.
      piece = { lab: lab.element, autosave: new Autosave(), hash };
      this.setAddress(piece, hash, before.lab ? "pushState" : "replaceState");
    }

    const runs = lab.element.keptRuns();
    const unchanged = state === (piece.state ?? state) && runs.length === 0;
    piece.state = state;
    if (!unchanged || piece.hash.includes("?")) {
      notePlace(lab.name, { state, autosave: piece.autosave.key });
      if (!isHere) piece.hash = hash;
      else if (hash !== piece.hash) this.setAddress(piece, hash);
    }
    if (route === EMBED_ROUTE && isHere) this.onChange();
    await piece.autosave.save(runs, leaving).catch(() => {
      this.notice = NO_STORAGE;
      this.onChange();
    });
  }

  private setAddress(piece: Piece, hash: string, how: HistoryChange = "replaceState"): void {
    this.piece = Object.assign(piece, { hash });
    const entry: Entry = { autosave: piece.autosave.key };
    history[how](entry, "", hash || location.pathname + location.search);
    this.onChange();
  }
}
