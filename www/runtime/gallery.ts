// The trained networks that ship with wirelab. Each loads on first use.
import entries from "../../results/gallery.json";
import { takeEntry } from "../assets/load";
import type { NetKind } from "./core-types";
import { analyst } from "./pool";

export interface GalleryEntry {
  /** `KIND-DEPTH`, and perhaps an ending. */
  name: string;
  kind: NetKind;
  depth: number;
  /** Its trial's. */
  key: string;
  side: number;
  samples: number;
  metric: string;
  /** On its test set. */
  value: number;
}

export const GALLERY = entries.map((entry): GalleryEntry => {
  const [kind, depth] = entry.name.split(/-(\d+)/);
  return { ...entry, kind: kind as NetKind, depth: Number(depth) };
});

export const galleryAsset = ({ name }: GalleryEntry) => `gallery-${name}` as const;

const loaded = new Map<GalleryEntry, Promise<Blob>>();

/** After a failure, the next call tries again. */
export function galleryCheckpoint(entry: GalleryEntry): Promise<Blob> {
  const load = async () => {
    const { asset } = await takeEntry(galleryAsset(entry));
    return analyst().call((api) => api.inflate([asset]));
  };
  const loading = loaded.get(entry) ?? load();
  loaded.set(entry, loading);
  loading.catch(() => loaded.delete(entry));
  return loading;
}

/** With the curve of its training. */
export async function galleryNetwork(entry: GalleryEntry) {
  const checkpoint = await galleryCheckpoint(entry);
  return analyst().call((api) => api.readNetwork(checkpoint));
}
