// Checking what was handed in.
import type { CheckRow, DataInfo } from "../core-types";
import type { PackedImages } from "../messages";
import { dataset } from "./images";

const checks = new Map<number, wasm_bindgen.Check>();

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

/** Gives what describes MNIST, if it needs that. */
export async function openCheck(
  id: number,
  name: string,
  file: Blob,
  seconds: number,
  assignment?: Blob,
) {
  const [bytes, set] = [await bytesOf(file), assignment && (await bytesOf(assignment))];
  const check = new wasm_bindgen.Check(name, bytes, set, seconds);
  checks.set(id, check);
  return check.lacksMnist() as DataInfo | null;
}

export async function advanceCheck(id: number, data?: PackedImages) {
  if (data) checks.get(id)?.give(await dataset(data));
  return checks.get(id)?.advance(50) as CheckRow | null;
}

export function closeCheck(id: number): void {
  checks.get(id)?.free();
  checks.delete(id);
}

export const checkedTable = (rows: CheckRow[]) =>
  wasm_bindgen.checkedTable(rows) as [CheckRow[], csv: string];
