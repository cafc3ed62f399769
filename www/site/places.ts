// Where each lab was left in this tab, so that the top bar leads back to it.
import type { LabName } from "../labs";

interface Place {
  state: string;
  /** Whether it was on screen when the page closed. */
  isLast?: boolean;
  /** The work as JSON, if the page closed before `state` had caught up with it. */
  latest?: string;
  /** Where version 0.1 kept its checkpoints. */
  autosave?: string;
}

const KEY = "wirelab-places";

function recalled(): Partial<Record<LabName, Place>> {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as object;
  } catch {
    return {};
  }
}

export const places = recalled();

/** The work that was on screen when this tab's last page closed. */
export const lastPlace = Object.values(places).find(({ isLast }) => isLast);
for (const place of Object.values(places)) delete place.isLast;

export function notePlace(lab: LabName, place: Place): void {
  places[lab] = place;
  keepPlaces();
}

export function keepPlaces(): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(places));
  } catch {
    // They then last only until a reload.
  }
}
