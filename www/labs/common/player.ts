import { transfer } from "comlink";
import type { ReactiveControllerHost } from "lit";
import type { Unit } from "../../runtime/core-types";
import { type CoreWorker, WorkerCrash } from "../../runtime/core-worker";
import { type Network, type Scenes, asError } from "../../runtime/messages";
import { fastViewer, newId, viewer } from "../../runtime/pool";
import { count } from "../../views/format";
import { scrubber } from "../../views/scrubber";
import { isByHand, isMasked } from "./kinds";
import { Playback, prefersStillness } from "./playback";

const STEPS_A_SECOND = 10;
const LONGEST_PLAY_SECONDS = 8;

/** The viewer, whose module is built small, draws boards up to this, and no dense network. */
const LIGHT_PIXELS = 48 * 48;

/** A frame with all that it was computed from, so that a panel never mixes two. */
export interface Shown<Kind extends keyof Scenes> {
  board: Scenes[Kind]["board"];
  network?: Network;
  overview: Scenes[Kind]["overview"];
  frame: Scenes[Kind]["frame"];
  /** The step shown unless another is asked for. Unknown until a seek has reached it. */
  rest?: number;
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
  private wanted?: { board: Scenes[Kind]["board"]; network?: Network; pixel?: number };
  /** `undefined` follows the resting step. */
  private step?: number;
  private opened?: Omit<Shown<Kind>, "frame">;
  private worker?: { core: CoreWorker; release: () => void };
  private stale = false;
  private busy = false;
  /** While the answer is hidden, a board stays at its first step. */
  private isHidden = false;

  constructor(
    private readonly host: ReactiveControllerHost & Element & { isHidden?: boolean },
    private readonly kind: Kind,
  ) {
    this.playback = new Playback(host, (seconds) => this.advance(seconds));
    host.addController(this);
  }

  hostConnected(): void {
    this.refresh();
  }

  hostUpdate(): void {
    if (this.isHidden === !!this.host.isHidden) return;
    this.isHidden = !this.isHidden;
    this.refresh();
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
      wanted?.network?.experiment === network?.experiment &&
      wanted?.network?.weights === network?.weights;
    if (sameNetwork && wanted?.board === board && wanted.pixel === pixel) return;
    this.wanted = { network: sameNetwork ? wanted?.network : network, board, pixel };
    this.refresh();
  }

  /** Where the scrubber is. The frame may be a moment behind. */
  get position(): number {
    return Math.min(Math.floor(this.step ?? this.shown?.rest ?? Infinity), this.lastStep);
  }

  get lastStep(): number {
    return this.shown?.frame.last_step ?? this.shown?.frame.step ?? 0;
  }

  /** Without a step, to rest. */
  seek(step?: number): void {
    this.playback.setPlaying(false);
    this.step = step === this.shown?.rest ? undefined : step;
    this.refresh();
  }

  /** Plays from the start, unless the reader prefers stillness. Off screen it rests, ready to print. */
  present(): void {
    if (this.playback.visible && !this.isHidden && !prefersStillness()) {
      this.play(0);
      return;
    }
    this.seek();
    if (!this.playback.visible) this.playback.onSight = () => this.present();
  }

  /** From where it is, or if that is the end from the start. */
  resume(): void {
    if (!this.playback.playing) this.play(this.position < this.lastStep ? (this.step ?? 0) : 0);
  }

  stop(): void {
    this.playback.setPlaying(false);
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
    this.step = from;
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
    this.step = (this.step ?? 0) + rate * seconds;
    if (this.step >= goal) this.seek(goal);
    else if (this.position !== before) this.refresh();
  }

  private refresh(): void {
    this.stale = true;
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

  private async fetch({
    network,
    board,
    pixel,
  }: NonNullable<Player<Kind>["wanted"]>): Promise<void> {
    const core = this.connect(isLight(board, network) ? viewer() : fastViewer());
    let { opened } = this;
    if (opened?.board !== board || opened.network !== network) {
      const changed = opened?.network === network ? undefined : network && movableCopy(network);
      const overview = await core.call((api) => api.openScene(this.id, this.kind, board, changed));
      opened = { network, board, overview: overview as Scenes[Kind]["overview"] };
      if (this.worker?.core === core) this.opened = opened;
    }
    const frameAt = (step?: number) =>
      core.call((api) => api.frame(this.id, step)) as Promise<Scenes[Kind]["frame"]>;
    // The scrubber needs the resting step, which only a seek to it can tell.
    let frame = opened.rest === undefined ? await frameAt() : undefined;
    if (frame && arrived(frame)) opened.rest = frame.step;
    const step = this.isHidden ? 0 : this.step;
    if (!frame || (arrived(frame) && step !== undefined)) {
      frame = await frameAt(step && Math.floor(step));
    }
    const inspects = arrived(frame) && pixel !== undefined;
    this.unit = inspects ? await core.call((api) => api.unit(this.id, pixel)) : undefined;
    this.shown = { ...opened, frame };
    this.stale ||= !arrived(frame);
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
  const kind = network?.experiment.net.kind;
  if (kind && !isMasked(kind) && !isByHand(kind)) return false;
  const pixels = "cells" in board ? board.cells : "rows" in board ? board.rows.join("") : "";
  return pixels.length <= LIGHT_PIXELS;
}

/** The worker can free weights that were moved to it, but not the message that held a clone. */
function movableCopy(network: Network): Network {
  const weights = network.weights?.slice();
  return transfer({ ...network, weights }, weights ? [weights.buffer] : []);
}

/** Only a connectedness network can take too long to reach a step in one request. */
function arrived(frame: Scenes[keyof Scenes]["frame"]): boolean {
  return !("arrived" in frame) || frame.arrived;
}
