// Which lab shows which work.
import { loadEntry } from "../assets/load";
import type { Description, Experiment } from "../runtime/core-types";
import { invalid } from "../runtime/messages";
import { checkNesting } from "../runtime/nesting";
import { describe } from "../runtime/describe";
import { viewer } from "../runtime/pool";
import { readCheckpoint } from "../sharing/opening";
import { type Saved, type Work, untitled } from "../sharing/work";
import { bytes } from "../views/format";
import { isByHand } from "./common/kinds";
import type { PanelLab } from "./common/panel-lab";
import { boardSide } from "./common/settings";
import type { LabFor } from "./compare/lab";
import * as connectedness from "./connectedness/lab";
import * as prey from "./prey/lab";
import * as tags from "./tags/lab";

export type LabName = "connectedness" | "prey" | "tags" | "shann" | "compare";

const later = () => loadEntry("labs").then(() => import("./later"));

/** Work that the core has checked, ready to be shown. */
export interface Lab {
  name: LabName;
  panels: string[];
  /** How many columns each panel takes. */
  columns: Partial<Record<string, number>>;
  controls: string[];
  /** Absent for a sandbox. */
  description?: Description;
  title?: string;
  /** Why merely drawing it is heavy, if it is. */
  weight?: string;
  /** It does nothing until it is put in a page. */
  element: PanelLab;
}

/** Above every preset, and all that the main controls reach. */
const LIGHT_BYTES = 256 << 20;
const LIGHT_PIXEL_STEPS = 1e7;

/** The work's experiment or sandbox can be whole, or changes to a preset. */
export async function prepareLab(work: Work, saved: Saved[] = []): Promise<Lab> {
  checkNesting(work);
  const { preset, rule } = Object(work.experiment) as Record<string, unknown>;
  const isSandbox = typeof preset === "string" ? /^\s*tags\//i.test(preset) : rule !== undefined;
  const described = isSandbox ? undefined : await describe(work.experiment);
  const description = described && untitled(described);
  const name = description ? labOf(description.experiment) : "tags";
  const board = work.board && (await viewer().call((api) => api.checkBoard(work.board)));
  if (name === "prey" && board && !board.rows.join("").includes("."))
    throw invalid("board: has no open pixel for the animals");
  for (const {
    description: { experiment },
    imported,
  } of saved) {
    if (labOf(experiment) !== name) throw invalid("checkpoint: is for another lab");
    if (imported && isByHand(experiment.net.kind)) throw invalid(CHANGED_BY_HAND);
  }
  const element = await (description
    ? MAKERS[labOf(description.experiment)](description, work)
    : sandboxLab(work));
  const title = work.title ?? described?.experiment.title;
  Object.assign(element, { given: { ...work, board }, saved, workTitle: title });
  const { PANELS, CONTROLS } =
    name === "shann" || name === "compare"
      ? (await later())[name]
      : { connectedness, prey, tags }[name];
  const weight =
    description && weightOf(description, board?.rows.join("").length, work.hand?.depth);
  return {
    name,
    panels: Object.keys(PANELS),
    columns: PANELS,
    controls: CONTROLS,
    description,
    title,
    weight,
    element,
  };
}

const CHANGED_BY_HAND =
  "checkpoint: is a hand-derived network with other weights, which only the command line runs";

function labOf({ study, task }: Experiment): Exclude<LabName, "tags"> {
  if (study) return "compare";
  return task.kind === "images" ? "shann" : task.kind === "prey" ? "prey" : "connectedness";
}

function weightOf({ experiment, memory }: Description, drawn = 0, handSteps = 0) {
  const pixels = Math.max(drawn, boardSide(experiment) ** 2);
  const steps = Math.max(experiment.net.depth, handSteps);
  if (memory > LIGHT_BYTES) return `needs up to ${bytes(memory)} of memory`;
  if (pixels * steps > LIGHT_PIXEL_STEPS) return "takes very many steps on a large board";
  return undefined;
}

/** `given`, if it fits the part; else the preset on the same task, with the work's `net`. */
async function givenOr(preset: string, given: Description, fits: boolean, net?: Experiment["net"]) {
  if (fits) return given;
  const other = await describe(preset, { task: given.experiment.task, ...(net && { net }) });
  if (net && !isByHand(other.experiment.net.kind))
    throw invalid("hand: is not a hand-derived network");
  return other;
}

type Maker = (given: Description, work: Work) => Promise<PanelLab>;

const MAKERS: Record<Exclude<LabName, "tags">, Maker> = {
  async connectedness(given, { hand }) {
    const byHand = isByHand(given.experiment.net.kind);
    return Object.assign(new connectedness.ConnectednessLab(), {
      initial: await givenOr("edge/discover", given, !byHand),
      initialTags: await givenOr("edge/tags", given, byHand, hand),
    });
  },

  async prey(given, { hand }) {
    const { kind } = given.experiment.net;
    const range = await givenOr("prey/range", given, kind === "range");
    return Object.assign(new prey.PreyLab(), {
      initial: kind === "decision" ? given : range,
      initialRange: range,
      circuit: await givenOr("prey/tags", given, kind === "circuit", hand),
    });
  },

  // The lab shows all three networks, so a one-layer experiment stands for its four-layer family.
  async shann(given) {
    const { net } = given.experiment;
    const family = { "net.depth": 4, "net.shann.d_in": Math.floor((net.shann?.width ?? 0) / 2) };
    const initial = net.depth > 1 ? given : await describe(given.experiment, family);
    return Object.assign(new (await later()).shann.ShannLab(), { initial });
  },

  async compare(initial) {
    const labFor: LabFor = async (experiment, checkpoint) => {
      const saved = checkpoint ? [await readCheckpoint(checkpoint)] : [];
      return (await prepareLab({ experiment }, saved)).element;
    };
    return Object.assign(new (await later()).compare.CompareLab(), { initial, labFor });
  },
};

async function sandboxLab({ experiment }: Work): Promise<PanelLab> {
  return Object.assign(new tags.TagsLab(), {
    sandbox: await viewer().call((api) => api.resolveSandbox(experiment)),
    presets: await viewer().call((api) => api.sandboxPresets()),
  });
}
