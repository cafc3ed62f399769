// What `node.ts` uses. All of Node's types would also change those of the page's timers.
declare module "node:os" {
  export function availableParallelism(): number;
  export function totalmem(): number;
}

declare module "node:worker_threads" {
  export class Worker {
    constructor(source: string, options: { eval: true; execArgv: string[] });
    on(type: string, listener: EventListenerOrEventListenerObject): void;
    off(type: string, listener: EventListenerOrEventListenerObject): void;
    postMessage(message: unknown): void;
    ref(): void;
    unref(): void;
    terminate(): Promise<number>;
  }
}
