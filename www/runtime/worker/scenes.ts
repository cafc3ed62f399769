// Holds each panel's network and board, so that scrubbing sends only a step.
import { transfer } from "comlink";
import type { TagReading, Unit } from "../core-types";
import type { Board, Network, SceneFrame } from "../messages";

/** A long seek comes back this often with what it has, so that newer requests get in. */
const SEEK_MS = 25;

const entries = new Map<number, { network: Network; scene?: wasm_bindgen.Scene }>();

function sceneOf(id: number): wasm_bindgen.Scene {
  const scene = entries.get(id)?.scene;
  if (!scene) throw new Error("This panel has no board.");
  return scene;
}

/** `network` can be left out if only the board has changed. */
export function openScene(id: number, board: Board, network?: Network): TagReading | null {
  network ??= entries.get(id)?.network;
  if (!network) throw new Error("This panel has no network.");
  closeScene(id);
  // The network is kept even if it refuses this board, ready for the next.
  entries.set(id, { network });
  const scene = new wasm_bindgen.Scene(
    network.experiment,
    network.weights,
    board.side,
    board.cells,
  );
  entries.set(id, { network, scene });
  return scene.reading() as TagReading | null;
}

/** Without a step, the last. */
export function frame(id: number, step?: number): SceneFrame {
  const frame = sceneOf(id).frame(step, SEEK_MS) as SceneFrame;
  return transfer(frame, [frame.values.buffer, frame.errors.buffer]);
}

export function unit(id: number, pixel: number): Unit {
  return sceneOf(id).unit(pixel) as Unit;
}

export function closeScene(id: number): void {
  entries.get(id)?.scene?.free();
  entries.delete(id);
}
