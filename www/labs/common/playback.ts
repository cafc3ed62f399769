import { type View, whileConnected, windowOf } from "../../views/window";

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Calls `tick` with the seconds since the last frame, while it is playing and on screen. */
export class Playback {
  playing = false;
  visible = false;
  /** Called when it next comes on screen. */
  onSight?: () => void;
  private frame?: number;

  constructor(
    private readonly host: View,
    private readonly tick: (seconds: number) => void,
  ) {
    whileConnected(host, (view, signal) => {
      const observer = new view.IntersectionObserver((entries) => {
        this.visible = entries.at(-1)?.isIntersecting ?? false;
        if (this.visible) this.onSight?.();
        this.schedule();
      });
      observer.observe(host);
      signal.onabort = () => {
        observer.disconnect();
        if (this.frame !== undefined) view.cancelAnimationFrame(this.frame);
        [this.visible, this.frame] = [false, undefined];
      };
    });
  }

  setPlaying(playing: boolean): void {
    this.playing = playing;
    this.onSight = undefined;
    this.schedule();
    this.host.requestUpdate();
  }

  private schedule(before?: number): void {
    if (this.frame !== undefined || !this.playing || !this.visible) return;
    this.frame = windowOf(this.host).requestAnimationFrame((now) => {
      this.frame = undefined;
      // After a hidden spell it goes on from where it was.
      if (this.playing) this.tick(Math.min(0.1, (now - (before ?? now)) / 1000));
      this.schedule(now);
    });
  }
}
