// The wirings that the lab offers to start from.
import type { Experiment } from "../../runtime/core-types";
import { GALLERY, type GalleryEntry } from "../../runtime/gallery";
import { analyst } from "../../runtime/pool";

export const STARTS: [preset: string, name: string, pretrained?: string][] = [
  ["edge/deep", "Deep, on connectedness", "deep-2"],
  ["edge/discover", "Neighbours, on connectedness"],
  ["shann/dnn", "A DNN, on digits", "shann-4-dnn"],
  ["shann/shann", "SHANN, on digits", "shann-4"],
];

const wiringText = ({ task, net }: Experiment) => JSON.stringify([task, net]);

/** Each start's wiring, once the core has spelled it out. */
const spelled = new Map<string, string>();

/** The gallery's network, if this wiring is one of the starts and has not been changed. */
export async function pretrainedStart(experiment: Experiment): Promise<GalleryEntry | undefined> {
  for (const [preset, , pretrained] of STARTS) {
    if (!pretrained) continue;
    if (!spelled.has(preset))
      spelled.set(preset, wiringText(await analyst().call((api) => api.spelledOut(preset))));
    if (spelled.get(preset) === wiringText(experiment))
      return GALLERY.find(({ name }) => name === pretrained);
  }
  return undefined;
}
