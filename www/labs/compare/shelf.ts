import type { Experiment } from "../../runtime/core-types";
import { GALLERY, galleryCheckpoint } from "../../runtime/gallery";
import type { Network } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { TrialStore, modelKey } from "../../runtime/trial-store";
import type { State } from "../../work/state";

/** A network that the page can name and load. A hand-derived one has no key. */
export interface NamedNetwork {
  name: string;
  experiment: Experiment;
  key?: string;
}

/** Every Compare lab on a page shares it, as do the page's later visits. */
export const store = new TrialStore("wirelab-studies");

export async function loadCheckpoint({ models }: State, key: string): Promise<Blob | undefined> {
  const shipped = GALLERY.find((entry) => entry.key === key);
  const own = await models.find((model) => model.key === key)?.load();
  return own ?? (await store.get<Blob>(modelKey(key))) ?? (shipped && galleryCheckpoint(shipped));
}

export async function loadNetwork(
  state: State,
  { experiment, key }: Omit<NamedNetwork, "name">,
): Promise<Network> {
  if (!key) return { experiment };
  const blob = await loadCheckpoint(state, key);
  if (!blob)
    throw new Error(
      `Its weights are not in this browser. Open models/${key}.safetensors, or run the study here.`,
    );
  return analyst().call((api) => api.readNetwork(blob));
}
