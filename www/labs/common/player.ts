import type { ReactiveControllerHost } from "lit";
import type { TagReading, Unit } from "../../runtime/core-types";
import type { CoreWorker } from "../../runtime/core-worker";
import { type Board, type Network, type SceneFrame, asError } from "../../runtime/messages";
import { newId, viewer } from "../../runtime/pool";
import { Playback } from "./playback";

const STEPS_A_SECOND = 10;
const LONGEST_PLAY_SECONDS = 8;

/** A frame with all that it was computed from, so that a panel never mixes two. */
export interface Shown {
  board: Board;
  network: Network;
  frame: SceneFrame;
  reading: TagReading | null;
}

/**
 * Keeps one panel's picture in step with its network, board and time. One request is out at a
 * time, and the next asks for the newest state, so fast input never builds a queue.
 */
export class Player {
  shown?: Shown;
  unit?: Unit;
  error?: Error;
  readonly playback: Playback;

  private readonly id = newId();
  private wanted?: { network: Network; board: Board; pixel?: number };
  /** `undefined` follows the last step. */
  private step?: number;
  private opened?: Omit<Shown, "frame">;
  private worker?: { core: CoreWorker; release: () => void };
  private stale = false;
  private busy = false;

  constructor(private readonly host: ReactiveControllerHost & Element) {
    this.playback = new Playback(host, (seconds) => this.advance(seconds));
    host.addController(this);
  }

  hostConnected(): void {
    this.refresh();
  }

  hostDisconnected(): void {
    const { worker } = this;
    this.worker = this.opened = undefined;
    // A dead worker has no scene left to close.
    worker?.core.call((api) => api.closeScene(this.id)).catch(() => undefined);
    worker?.release();
  }

  /** `pixel` is the unit to inspect, if any. */
  show(network: Network, board: Board, pixel?: number): void {
    const { wanted } = this;
    const sameNetwork =
      wanted?.network.experiment === network.experiment &&
      wanted.network.weights === network.weights;
    if (sameNetwork && wanted.board === board && wanted.pixel === pixel) return;
    this.wanted = { network: sameNetwork ? wanted.network : network, board, pixel };
    this.refresh();
  }

  /** Where the scrubber is. The frame may be a moment behind. */
  get position(): number {
    return Math.min(Math.floor(this.step ?? Infinity), this.lastStep);
  }

  get lastStep(): number {
    return this.shown?.frame.last_step ?? this.shown?.frame.step ?? 0;
  }

  /** Without a step, to the end. */
  seek(step?: number): void {
    this.playback.setPlaying(false);
    this.step = step !== undefined && step < this.lastStep ? step : undefined;
    this.refresh();
  }

  play(from = this.step ?? 0): void {
    this.step = from;
    this.playback.setPlaying(true);
    this.refresh();
  }

  toggle(): void {
    if (this.playback.playing) this.playback.setPlaying(false);
    else this.play();
  }

  private advance(seconds: number): void {
    if (this.error) this.playback.setPlaying(false);
    if (this.shown?.frame.last_step == null || this.shown.board !== this.wanted?.board) return;
    const before = this.position;
    const rate = Math.max(
      Math.min(STEPS_A_SECOND, this.lastStep),
      this.lastStep / LONGEST_PLAY_SECONDS,
    );
    this.step = (this.step ?? 0) + rate * seconds;
    if (this.step >= this.lastStep) this.seek();
    else if (this.position !== before) this.refresh();
  }

  private refresh(): void {
    this.stale = true;
    if (!this.busy) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    this.busy = true;
    while (this.stale && this.wanted && this.host.isConnected) {
      this.stale = false;
      try {
        await this.fetch(this.wanted);
        this.error = undefined;
      } catch (thrown) {
        this.shown = this.unit = this.opened = undefined;
        this.error = asError(thrown);
      }
      this.host.requestUpdate();
    }
    this.busy = false;
  }

  private async fetch({ network, board, pixel }: NonNullable<Player["wanted"]>): Promise<void> {
    const core = this.connect();
    let { opened } = this;
    if (opened?.network !== network || opened.board !== board) {
      const changed = opened?.network === network ? undefined : network;
      const reading = await core.call((api) => api.openScene(this.id, board, changed));
      opened = { network, board, reading };
      if (this.worker?.core === core) this.opened = opened;
    }
    // The scrubber needs the last step, which only a seek to the end can tell.
    const knowsEnd =
      this.shown?.board === board &&
      this.shown.network === network &&
      this.shown.frame.last_step !== null;
    let frame = knowsEnd ? undefined : await core.call((api) => api.frame(this.id));
    if (!frame || (frame.arrived && this.step !== undefined)) {
      frame = await core.call((api) => api.frame(this.id, this.step && Math.floor(this.step)));
    }
    const inspects = frame.arrived && pixel !== undefined;
    this.unit = inspects ? await core.call((api) => api.unit(this.id, pixel)) : undefined;
    this.shown = { ...opened, frame };
    this.stale ||= !frame.arrived;
  }

  private connect(): CoreWorker {
    if (!this.worker) {
      const core = viewer();
      this.worker = { core, release: core.hold(() => (this.worker = this.opened = undefined)) };
    }
    return this.worker.core;
  }
}
