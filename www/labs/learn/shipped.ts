// The networks that the lab opens with. `./build.sh results` records each from its task's preset.
import { maze } from "../../../results/rules.json";
import { loadAsset } from "../../assets/load";
import type { Experiment } from "../../runtime/core-types";

declare module "../../assets/registry" {
  interface Assets {
    rules: Record<string, typeof maze>;
  }
}

/** A rule runs until it settles, so its depth matters only to training. */
const wiringText = (net: object) => JSON.stringify({ ...net, depth: 0 });

function read({ net, weights, ...scores }: typeof maze) {
  return {
    ...scores,
    wiring: wiringText(net),
    weights: new Float32Array(Uint32Array.from(weights).buffer),
  };
}

/** The first picture has room for only its own. */
const shipped = new Map([["maze", read(maze)]]);

/** If that fails, the lab opens with an untrained network, and says so. */
export async function loadShipped({ task: { kind } }: Experiment): Promise<void> {
  if (shipped.has(kind) || kind === "own") return;
  const record = (await loadAsset("rules").catch(() => undefined))?.[kind];
  if (record) shipped.set(kind, read(record));
}

/** The shipped network for this task, if it has this wiring. */
export function shippedFor({ task, net }: Experiment) {
  const own = shipped.get(task.kind);
  return own?.wiring === wiringText(net) ? own : undefined;
}
