// Holds each panel's network and board, so that scrubbing sends only a step.
import { transfer } from "comlink";
import type { Unit } from "../core-types";
import type { Network, Scenes } from "../messages";
import { free } from "./bytes";

/** A long seek comes back this often with what it has, so that newer requests get in. */
const SEEK_MS = 25;

interface Scene {
  overview(): unknown;
  frame(step: number | undefined, milliseconds: number): unknown;
  unit?(pixel: number): unknown;
  free(): void;
}

const entries = new Map<number, { network?: Network; scene?: Scene }>();

function sceneOf(id: number): Scene {
  const scene = entries.get(id)?.scene;
  if (!scene) throw new Error("This panel has no board.");
  return scene;
}

function makeScene(kind: keyof Scenes, board: unknown, network?: Network): Scene {
  const { experiment, weights, classifier } = network ?? {};
  if (kind === "images") {
    const { images, silence } = board as Scenes["images"]["board"];
    return {
      overview: (): unknown =>
        wasm_bindgen.reconstruct(experiment, weights, classifier, images, silence),
      frame: () => ({ step: 0, last_step: 0 }),
      free: () => undefined,
    };
  }
  if (kind === "tags") return new wasm_bindgen.SandboxScene(board);
  const {
    ActivityScene: activity,
    ChaseScene: prey,
    EdgeScene: edge,
    RuleScene: rule,
  } = wasm_bindgen;
  return new { activity, prey, edge, rule }[kind](experiment, weights, board);
}

/** Gives the scene's overview. `network` can be left out if only the board has changed. */
export function openScene(
  id: number,
  kind: keyof Scenes,
  board: unknown,
  network?: Network,
): unknown {
  const earlier = entries.get(id)?.network;
  if (network && earlier?.weights) free(earlier.weights);
  network ??= earlier;
  closeScene(id);
  // The network is kept even if it refuses this board, ready for the next.
  entries.set(id, { network });
  const scene = makeScene(kind, board, network);
  entries.set(id, { network, scene });
  return scene.overview();
}

/** Without a step, the one at which the scene rests. */
export function frame(id: number, step?: number): unknown {
  const frame = sceneOf(id).frame(step, SEEK_MS) as object;
  const arrays = Object.values(frame).filter((value) => ArrayBuffer.isView(value));
  return transfer(
    frame,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

export function unit(id: number, pixel: number): Unit | undefined {
  return sceneOf(id).unit?.(pixel) as Unit | undefined;
}

export function closeScene(id: number): void {
  entries.get(id)?.scene?.free();
  entries.delete(id);
}
