// Which lab shows which work.
import type { LabKind } from "../runtime/core-types";
import { bytes } from "../views/format";
import { readCheckpoint } from "../work/opening";
import type { State } from "../work/state";
import { unpacked } from "../work/unpacking";
import type { Work } from "../work/work";
import type { PanelLab } from "./common/panel-lab";
import { boardSide } from "./common/settings";
import type { LabFor } from "./compare/network-dialog";
import * as connectedness from "./connectedness/lab";
import * as learn from "./learn/lab";
import { later } from "./load-later";
import * as prey from "./prey/lab";
import * as tags from "./tags/lab";

export type LabName = LabKind | "tags";

/** Work that the core has checked, ready to be shown. */
export interface Lab {
  name: LabName;
  /** Why merely drawing it is heavy, if it is. */
  whyHeavy?: string;
  /** It does nothing until it is put in a page. */
  element: PanelLab;
}

/** Above every preset, and all that the main controls reach. */
const LIGHT_BYTES = 256 << 20;
const LIGHT_PIXEL_STEPS = 1e7;

export const labOf = ({ settings }: State): LabName => settings?.lab ?? "tags";

export async function prepareLab(state: State, work: Work): Promise<Lab> {
  const name = labOf(state);
  const lab =
    name === "shann" || name === "compare" || name === "wiring"
      ? (await later())[name]
      : { learn, connectedness, prey, tags }[name];
  const element = await lab.open(state, work, labFor);
  return { name, element, whyHeavy: whyHeavy(element.history.now) };
}

const labFor: LabFor = async (work, data, checkpoint) => {
  const saved = checkpoint ? [await readCheckpoint(checkpoint)] : [];
  return (await prepareLab({ ...(await unpacked(work, saved)), data }, work)).element;
};

function whyHeavy({ settings, hand, boards, runs }: State) {
  if (!settings) return undefined;
  const experiments = [settings, hand, ...runs].flatMap((network) => network?.experiment ?? []);
  const pixels = Math.max(
    boards.main?.rows.join("").length ?? 0,
    ...experiments.map((it) => boardSide(it) ** 2),
  );
  const steps = Math.max(...experiments.map(({ net }) => net.depth));
  if (settings.memory > LIGHT_BYTES) return `needs up to ${bytes(settings.memory)} of memory`;
  if (pixels * steps > LIGHT_PIXEL_STEPS) return "takes very many steps on a large board";
  return undefined;
}
