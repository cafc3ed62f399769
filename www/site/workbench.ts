// The site's one `<wire-lab>`. Its work is kept in the address, and in the browser's storage.
import type { Source } from "../element/source";
import type { WireLab } from "../element/wire-lab";
import type { Lab } from "../labs";
import { asError } from "../runtime/messages";
import { scrolledTo } from "../views/seen";
import { toLink } from "../work/link";
import { EMBED_ROUTE, hashOf, readAddress } from "./address";
import { Keeper } from "./keeper";
import { keepPlaces, lastPlace, notePlace, places } from "./places";
import { autosavedCheckpoints, findPart, storedWorks } from "./storage";

/** Safari refuses more than 100 changes of the URL in 30 seconds. */
const ADDRESS_MS = 400;

const NO_STORAGE =
  "Storage is full or blocked, so a reload will lose any large network. Export your work, or make room in My work.";

type HistoryChange = "replaceState" | "pushState";

/** One piece of work, in one entry of the browser's history. */
interface Piece {
  /** The lab's own element, which is made anew for each. Absent if it could not start. */
  lab?: Lab["element"];
  keeper: Keeper;
  /** Its address. While the browser's is another, that is not written. */
  hash: string;
  /** As last written, and what it was written from. The address stays short until the work changes. */
  state?: string;
  marks?: unknown[];
}

export class Workbench {
  // The class is `wirelab.js`'s, and importing it would bundle it twice.
  readonly element = new (customElements.get("wire-lab") as typeof WireLab)();
  /** Something that the reader should be told. */
  notice?: string;
  /** The address of work that a fresh start has just taken the place of. */
  replacedHash?: string;
  private piece?: Piece;
  private timer?: number;
  private addressedAt = -Infinity;
  private navigations = 0;
  /** The address that the page was reloaded at, if it was. */
  private readonly reloadHash = isReload() ? location.hash : undefined;
  opening?: Promise<void>;
  private syncing = Promise.resolve();
  private storing = Promise.resolve();
  private isSyncDue = false;
  private isStoringDue = false;

  /** `onChange` is called when the lab, its work, the address or the notice changes. */
  constructor(private readonly onChange: () => void) {
    Object.assign(this.element, { [scrolledTo]: true });
    this.element.beforeReplacing = () => this.save();
    this.element.addEventListener("wirelab-update", () => void this.sync());
    addEventListener("pagehide", () => {
      const [{ piece }, { lab, isConnected }] = [this, this.element];
      // A second reload can come before the first has opened anything.
      if (!piece && lastPlace && this.reloadHash === location.hash) lastPlace.isLast = true;
      keepPlaces();
      if (!piece?.state || !lab || !this.isInAddress(piece)) return;
      const latest = this.isWritten(piece) ? undefined : this.element.workForUnload;
      notePlace(lab.name, {
        state: piece.state,
        latest,
        isLast: isConnected && location.hash === piece.hash,
      });
    });
  }

  /** Until the lab has work of its own, that of the address. */
  get state(): string | undefined {
    return this.piece?.state ?? readAddress().query.get("state") ?? undefined;
  }

  async currentState(): Promise<string | undefined> {
    return (await this.element.link()) ?? this.state;
  }

  /** Pauses and saves the work, and drops any opening. Gives a check that no later call has come. */
  async leave(pauses = true): Promise<() => boolean> {
    const navigation = ++this.navigations;
    this.element.dropOpening();
    const { button, hasUpdated } = this.element.lab?.element ?? {};
    if (pauses && hasUpdated) await button?.setPaused(true);
    await this.save();
    return () => navigation === this.navigations;
  }

  /** Shows the address's `state`, or else `plain`. If that fails, the work that is shown stays. */
  open(plain: Source): Promise<void> {
    return (this.opening = this.openAddress(plain));
  }

  private async openAddress(plain: Source): Promise<void> {
    const [{ hash }, { element }] = [location, this];
    const reloaded = this.reloadedPlace();
    const state = reloaded?.latest
      ? await toLink(reloaded.latest)
      : (reloaded?.state ?? readAddress().query.get("state"));
    // Between a lab's page and another that shows the same work, the lab stays as it is.
    const isShown =
      !!this.piece?.lab &&
      state !== null &&
      [this.piece.state, stateIn(this.piece.hash)].includes(state);
    const isLast = await this.leave(!isShown);
    // A click changes the address a moment before `hashchange` tells of it.
    const isLatest = () => isLast() && location.hash === hash;
    const { piece } = this;
    if (!isLatest()) return;
    if (isShown && piece) {
      this.setAddress(piece, hash);
      return;
    }

    const place = Object.values(places).find((place) => place.state === state);
    const checkpoints = await autosavedCheckpoints(
      (history.state as typeof place)?.autosave ?? place?.autosave,
    );
    const stored = state
      ? (await storedWorks().catch(() => [])).find(
          (work) => work.state === (reloaded?.state ?? state),
        )
      : undefined;
    const source = state === null ? plain : { state: state || ".", find: findPart };
    let notice: string | undefined;
    try {
      if (!isLatest()) return;
      const withCheckpoints = state === null ? source : { ...source, checkpoints };
      await element.open(withCheckpoints).catch(async (thrown: unknown) => {
        if (state === null) throw thrown;
        await element.open({ state: state || "." });
        notice = `The trained weights did not come back: ${asError(thrown).message}`;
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
    const isFresh = state === null && (!!readAddress().setup || !readAddress().route);
    this.replacedHash = isFresh && piece?.keeper.isStored ? piece.hash : undefined;
    const lab = element.lab?.element;
    if (lab && (checkpoints.length > 0 || reloaded?.latest)) lab.history.isEdited = true;
    this.setAddress({ lab, keeper: new Keeper(notice ? undefined : stored), hash }, hash);
    void this.sync();
  }

  /** A reload can come before the address has caught up with the work. */
  private reloadedPlace() {
    return this.navigations === 0 && this.reloadHash !== undefined ? lastPlace : undefined;
  }

  /** Goes to another route with the same work, and any run that is under way. */
  async carryTo(route: string, how: HistoryChange = "pushState"): Promise<void> {
    const { navigations } = this;
    await this.opening;
    await this.sync();
    if (navigations !== this.navigations) return;
    if (this.piece) this.setAddress(this.piece, hashOf(route, this.piece.state), how);
  }

  /** Settles once the address and the storage both have the work as it is now. */
  private async save(): Promise<void> {
    await this.sync();
    this.writeAddress();
    await this.storing;
  }

  /** One at a time, and each for the newest work, so that fast drawing never builds a queue. */
  private sync(): Promise<void> {
    if (this.isSyncDue) return this.syncing;
    this.isSyncDue = true;
    return (this.syncing = this.syncing.then(() => {
      this.isSyncDue = false;
      // A run that fails while it is written says so itself.
      return this.takeIn().catch(() => undefined);
    }));
  }

  /** One of these changes whenever the work does. */
  private get marks(): unknown[] {
    const { now, isEdited } = this.element.lab?.element.history ?? {};
    return [now, isEdited, this.element.parts.map(({ version }) => version).join()];
  }

  private isWritten({ marks }: Piece): boolean {
    return this.marks.every((mark, index) => mark === marks?.[index]);
  }

  private async takeIn(): Promise<void> {
    const { element, piece: before } = this;
    const [{ lab }, marks] = [element, this.marks];
    if (!before || !lab || this.isWritten(before)) return;
    const state = await element.link();
    if (!state || before !== this.piece || lab.element !== element.lab?.element) return;
    let piece = before;
    if (lab.element !== before.lab) {
      if (location.hash !== before.hash) return;
      // A file has brought other work, so Back leads to the old.
      piece = { lab: lab.element, keeper: new Keeper(), hash: "" };
      this.replacedHash = before.keeper.isStored ? before.hash : undefined;
      this.setAddress(
        piece,
        hashOf(this.routeOf(before, lab), state),
        before.lab ? "pushState" : "replaceState",
      );
    }
    Object.assign(piece, { state, marks });
    lab.element.history.save = () => this.save();
    if (this.isInAddress(piece)) {
      this.notePlace(piece);
      const wait = this.addressedAt + ADDRESS_MS - performance.now();
      if (wait <= 0) this.writeAddress();
      else this.timer ??= setTimeout(() => this.writeAddress(), wait);
    }
    if (lab.element.history.isEdited || piece.keeper.isStored) this.store(piece, lab);
    this.onChange();
  }

  private store(piece: Piece, lab: Lab): void {
    if (this.isStoringDue) return;
    this.isStoringDue = true;
    this.storing = this.storing.then(async () => {
      this.isStoringDue = false;
      if (!piece.state || lab.element !== this.element.lab?.element) return;
      await piece.keeper.keep(lab, piece.state, this.element.parts).catch(() => {
        this.notice = NO_STORAGE;
        this.onChange();
      });
    });
  }

  private isInAddress({ lab, hash }: Piece): boolean {
    return !!lab && (lab.history.isEdited || lab.history.can("undo") || hash.includes("?"));
  }

  private routeOf({ hash }: Piece, { name }: Lab): string {
    return hash.startsWith(`#/${EMBED_ROUTE}`) ? EMBED_ROUTE : name;
  }

  private notePlace({ state }: Piece): void {
    if (state && this.element.lab) notePlace(this.element.lab.name, { state });
  }

  private writeAddress(): void {
    const [{ piece }, { lab }] = [this, this.element];
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!piece?.state || !lab || lab.element !== piece.lab || !this.isInAddress(piece)) return;
    const hash = hashOf(this.routeOf(piece, lab), piece.state);
    this.addressedAt = performance.now();
    if (location.hash !== piece.hash) piece.hash = hash;
    else if (hash !== piece.hash) this.setAddress(piece, hash);
    this.notePlace(piece);
  }

  private setAddress(piece: Piece, hash: string, how: HistoryChange = "replaceState"): void {
    // Checkpoints of version 0.1 stay with their address until that names their runs.
    const entry: unknown = how === "replaceState" && hash === location.hash ? history.state : null;
    this.piece = Object.assign(piece, { hash });
    history[how](entry, "", hash || location.pathname + location.search);
    if (this.isInAddress(piece)) this.notePlace(piece);
    this.onChange();
  }
}

const stateIn = (hash: string) => new URLSearchParams(hash.split("?")[1]).get("state");

function isReload(): boolean {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return load?.type === "reload";
}
