import type { Progress } from "./core-types";

/** Starts the attempt with this index, and gives the way to stop it. `onEnd` may get nothing. */
type Start = (index: number, onEnd: (made?: string) => void) => () => void;

/** Makes a run's later attempts on spare workers. The run comes out the same without them. */
export class AttemptsAhead {
  private readonly underWay = new Map<number, () => void>();
  private readonly ended = new Set<number>();

  constructor(
    private readonly attempts: number,
    private readonly workers: number,
    private readonly start: Start,
    private readonly offer: (made: string) => void,
  ) {}

  /** Call with each report of the run itself. */
  follow({ attempts }: Progress): void {
    for (let index = attempts + 1; index < this.attempts; index++) {
      if (this.underWay.size >= this.workers) return;
      if (this.underWay.has(index) || this.ended.has(index)) continue;
      const onEnd = (made?: string) => {
        this.underWay.get(index)?.();
        this.underWay.delete(index);
        this.ended.add(index);
        if (made) this.offer(made);
      };
      this.underWay.set(index, this.start(index, onEnd));
    }
  }

  stop(): void {
    for (const stop of this.underWay.values()) stop();
    this.underWay.clear();
  }
}
