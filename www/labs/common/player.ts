import { transfer } from "comlink";
import { type ReactiveControllerHost, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { NETWORKS } from "../../runtime/core-facts";
import type { Unit } from "../../runtime/core-types";
import { type CoreWorker, WorkerCrash } from "../../runtime/core-worker";
import { type Network, type Scenes, asError } from "../../runtime/messages";
import { fastViewer, newId, viewer } from "../../runtime/pool";
import { type BoardLook, boardView } from "../../views/board";
import { button } from "../../views/fields";
import { count } from "../../views/format";
import type { Picture } from "../../views/picture";
import { scrubber } from "../../views/scrubber";
import type { History } from "../../work/history";
import { Playback, prefersStillness } from "./playback";

const STEPS_A_SECOND = 10;
const LONGEST_PLAY_SECONDS = 8;

/** The viewer, whose module is built small, draws boards up to this, and no dense network. */
const LIGHT_PIXELS = 48 * 48;
/** A rule that does not settle has a budget of hours on a large board. It is shown as it is by then. */
const PATIENCE_MS = 15_000;

/** A frame with all that it was computed from, so that a panel never mixes two. */
export interface Shown<Kind extends keyof Scenes> {
  board: Scenes[Kind]["board"];
  network?: Network;
  overview: Scenes[Kind]["overview"];
  frame: Scenes[Kind]["frame"];
  /** The step shown unless another is asked for. Unknown until a seek has reached it. */
  rest?: number;
  /** When the scene was opened. */
  at: number;
}

type Wanted<Kind extends keyof Scenes> = Pick<Shown<Kind>, "board" | "network"> & {
  pixel?: number;
};

interface Look<Kind extends keyof Scenes> extends BoardLook {
  draw: (shown: Shown<Kind>) => Picture;
  /** What `draw` depends on besides. */
  inputs?: unknown[];
  describe?: (shown: Shown<Kind>, pixel: number) => string;
  /** Covers the board in place of the player's own message, if it has failed. */
  failure?: unknown;
}

/**
 * Keeps one panel's picture in step with its network, board and time. One request is out at a
 * time, and the next asks for the newest state, so fast input never builds a queue.
 */
export class Player<Kind extends keyof Scenes> {
  shown?: Shown<Kind>;
  unit?: Unit;
  error?: Error;
  readonly playback: Playback;

  private readonly id = newId();
  private wanted?: Wanted<Kind>;
  /** Where it is while it plays, or if it has no name. Otherwise the work has its step. */
  private ownStep?: number;
  private fetchedStep?: number;
  private opened?: Omit<Shown<Kind>, "frame">;
  private worker?: { core: CoreWorker; release: () => void };
  private stale = false;
  private busy = false;
  /** While the answer is hidden, a board stays at its first step. */
  private isHidden = false;

  /** With a `name`, its step is part of the host's work. */
  constructor(
    private readonly host: ReactiveControllerHost &
      Element & { isHidden?: boolean; history: History },
    private readonly kind: Kind,
    private readonly name?: string,
  ) {
    this.playback = new Playback(host, (seconds) => this.advance(seconds));
    host.addController(this);
  }

  hostConnected(): void {
    this.refresh();
  }

  hostUpdate(): void {
    if (this.isHidden === !!this.host.isHidden && this.fetchedStep === this.step) return;
    this.isHidden = !!this.host.isHidden;
    this.refresh();
  }

  /** `undefined` follows the resting step. */
  private get step(): number | undefined {
    const step =
      this.ownStep ?? (this.name ? this.host.history.number(`step.${this.name}`) : undefined);
    return step && Math.min(Math.floor(step), 2 ** 31);
  }

  hostDisconnected(): void {
    this.disconnect();
  }

  private disconnect(): void {
    const { worker } = this;
    this.worker = this.opened = undefined;
    // A dead worker has no scene left to close.
    worker?.core.call((api) => api.closeScene(this.id)).catch(() => undefined);
    worker?.release();
  }

  /** `pixel` is the unit to inspect, if any. */
  show(board: Scenes[Kind]["board"], network?: Network, pixel?: number): void {
    const { wanted } = this;
    const sameNetwork =
      wanted?.network?.weights === network?.weights &&
      wanted?.network?.isLight === network?.isLight &&
      JSON.stringify(wanted?.network?.experiment) === JSON.stringify(network?.experiment);
    if (sameNetwork && wanted?.board === board && wanted.pixel === pixel) return;
    this.wanted = { network: sameNetwork ? wanted?.network : network, board, pixel };
    this.refresh();
  }

  /** Where the scrubber is. The frame may be a moment behind. */
  get position(): number {
    return Math.min(this.step ?? this.shown?.rest ?? Infinity, this.lastStep);
  }

  get lastStep(): number {
    return this.shown?.frame.last_step ?? this.shown?.rest ?? this.shown?.frame.step ?? 0;
  }

  /** Without a step, to rest. */
  seek(step?: number): void {
    this.playback.setPlaying(false);
    const kept = step === this.shown?.rest ? undefined : step;
    this.ownStep = this.name ? undefined : kept;
    if (this.name) this.host.history.look({ [`step.${this.name}`]: kept });
    this.refresh();
  }

  /** A work that was left at a step opens there, and does not play. */
  open(plays: boolean): void {
    if (plays && this.step === undefined) this.present();
  }

  /** Plays from the start, unless the reader prefers stillness. Off screen it rests, ready to print. */
  present(): void {
    this.seek();
    if (!this.playback.visible) this.playback.onSight = () => this.present();
    else if (!this.isHidden && !prefersStillness()) this.play(0);
  }

  /** From where it is, or if that is the end from the start. */
  resume(): void {
    if (!this.playback.playing) this.play(this.position < this.lastStep ? (this.step ?? 0) : 0);
  }

  stop(): void {
    this.seek(this.step);
  }

  /** Its board, or over that why there is none. */
  view({ draw, inputs = [], describe, failure, ...look }: Look<Kind>) {
    const { shown, error } = this;
    const problem = html`<p class="hint problem">${error?.message}</p>
      ${button("Try again", () => this.refresh())}`;
    const picture = guard([shown, ...inputs], () => shown && draw(shown));
    const spoken = guard([shown], () => shown && describe?.bind(undefined, shown));
    const at = async (step: number): Promise<Picture> => {
      const frame = this.worker && (await this.frameAt(this.worker.core, step));
      if (!frame || !shown || this.opened?.at !== shown.at)
        throw new Error("the board has changed.");
      // As on screen, a pixel is not called wrong while the network is still at work.
      const unjudged = step < this.lastStep && { errors: new Uint8Array() };
      return arrived(frame) ? draw({ ...shown, frame: { ...frame, ...unjudged } }) : at(step);
    };
    const film = this.lastStep > 1 ? { lastStep: this.lastStep, at } : undefined;
    return html`${boardView({ ...look, picture, film, describe: spoken })}
    ${error ? html`<div class="overlay" role="status">${failure ?? problem}</div>` : nothing}`;
  }

  /** The play button and slider. */
  scrubber(name: string, caption = `step ${count(this.position)}/${count(this.lastStep)}`) {
    return scrubber({
      name,
      caption,
      position: this.position,
      last: this.lastStep,
      playing: this.playback.playing,
      onSeek: (step) => this.seek(step),
      onToggle: () => (this.playback.playing ? this.stop() : this.resume()),
    });
  }

  private play(from: number): void {
    this.ownStep = from;
    this.playback.setPlaying(true);
    this.refresh();
  }

  private advance(seconds: number): void {
    if (this.error || !this.wanted) this.stop();
    const { rest, board } = this.shown ?? {};
    if (rest === undefined || board !== this.wanted?.board) return;
    const before = this.position;
    const goal = before > rest ? this.lastStep : rest;
    const rate = Math.max(Math.min(STEPS_A_SECOND, goal), goal / LONGEST_PLAY_SECONDS);
    this.ownStep = (this.ownStep ?? 0) + rate * seconds;
    if (this.ownStep >= goal) this.seek(goal);
    else if (this.position !== before) this.refresh();
  }

  private refresh(): void {
    [this.stale, this.fetchedStep] = [true, this.step];
    if (!this.busy) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    this.busy = true;
    let crashes = 0;
    while (this.stale && this.wanted && this.host.isConnected) {
      this.stale = false;
      try {
        await this.fetch(this.wanted);
        this.error = undefined;
      } catch (thrown) {
        if (thrown instanceof WorkerCrash && crashes++ === 0) {
          this.stale = true;
          continue;
        }
        this.shown = this.unit = this.opened = undefined;
        this.error = asError(thrown);
      }
      this.host.requestUpdate();
    }
    this.busy = false;
  }

  private async fetch({ network, board, pixel }: Wanted<Kind>): Promise<void> {
    const core = this.connect(isLight(board, network) ? viewer() : fastViewer());
    let { opened } = this;
    if (opened?.board !== board || opened.network !== network) {
      const changed = opened?.network === network ? undefined : network && movableCopy(network);
      const overview = await core.call((api) => api.openScene(this.id, this.kind, board, changed));
      opened = { network, board, overview: overview as Scenes[Kind]["overview"], at: Date.now() };
      if (this.worker?.core === core) this.opened = opened;
    }
    // The scrubber needs the resting step, which only a seek to it can tell.
    let frame = opened.rest === undefined ? await this.frameAt(core) : undefined;
    const givesUp = this.kind === "rule" && Date.now() > opened.at + PATIENCE_MS;
    if (frame && (arrived(frame) || givesUp)) opened.rest = frame.step;
    const step = (this.isHidden ? 0 : this.step) ?? opened.rest;
    if (!frame || (opened.rest !== undefined && (step !== frame.step || givesUp)))
      frame = await this.frameAt(core, step);
    const inspects = arrived(frame) && pixel !== undefined;
    this.unit = inspects ? await core.call((api) => api.unit(this.id, pixel)) : undefined;
    this.shown = { ...opened, frame };
    this.stale ||= !arrived(frame);
  }

  private frameAt(core: CoreWorker, step?: number) {
    return core.call((api) => api.frame(this.id, step)) as Promise<Scenes[Kind]["frame"]>;
  }

  private connect(core: CoreWorker): CoreWorker {
    if (this.worker?.core !== core) {
      this.disconnect();
      this.worker = { core, release: core.hold(() => (this.worker = this.opened = undefined)) };
    }
    return core;
  }
}

function isLight(board: Scenes[keyof Scenes]["board"], network?: Network): boolean {
  const { masked, by_hand } = NETWORKS[network?.experiment.net.kind ?? "tags"];
  const pixels = "rows" in board ? board.rows.join("").length : 0;
  return network?.isLight ?? ((masked || by_hand) && pixels <= LIGHT_PIXELS);
}

/** The worker can free weights that were moved to it, but not the message that held a clone. */
function movableCopy(network: Network): Network {
  const weights = network.weights?.slice();
  return transfer({ ...network, weights }, weights ? [weights.buffer] : []);
}

/** Only a network that settles can take too long to reach a step in one request. */
function arrived(frame: Scenes[keyof Scenes]["frame"]): boolean {
  return !("arrived" in frame) || frame.arrived;
}
