// Which lab shows which document.
import { html } from "lit";
import type { Description } from "../runtime/core-types";
import { viewer } from "../runtime/pool";
import { PANELS as COMPARE, type LabFor } from "./compare/lab";
import { PANELS as CONNECTEDNESS } from "./connectedness/lab";
import { PANELS as PREY } from "./prey/lab";
import { PANELS as SHANN } from "./shann/lab";
import { PANELS as TAGS } from "./tags/lab";

export interface LabOptions {
  show?: string[];
  autoplay: boolean;
  checkpoint?: Uint8Array;
}

export interface Lab {
  panels: string[];
  render(options: LabOptions): unknown;
}

/** `source` is an experiment or a sandbox, whole or as changes to a preset. */
export async function prepareLab(source: unknown): Promise<Lab> {
  const { preset, rule } = Object(source) as Record<string, unknown>;
  const isSandbox = typeof preset === "string" ? /^\s*tags\//i.test(preset) : rule !== undefined;
  if (isSandbox) return tags(source);
  const given = await viewer().call((api) => api.describe(source));
  if (given.experiment.study) return compare(given);
  return { edge: connectedness, prey, images: shann }[given.experiment.task.kind](given);
}

/** `given`, if it fits the part; else the preset, on the same task. */
async function givenOr(preset: string, given: Description, fits: boolean): Promise<Description> {
  return fits
    ? given
    : viewer().call((api) => api.describe(preset, { task: given.experiment.task }));
}

async function connectedness(given: Description): Promise<Lab> {
  const byHand = given.experiment.net.kind === "tags";
  const trained = await givenOr("edge/discover", given, !byHand);
  const hand = await givenOr("edge/tags", given, byHand);
  return {
    panels: Object.keys(CONNECTEDNESS),
    render: ({ show, autoplay, checkpoint }) =>
      html`<wirelab-connectedness
        .checkpoint=${byHand ? undefined : checkpoint}
        .initial=${trained}
        .initialTags=${hand}
        .show=${show}
        ?autoplay=${autoplay}
      ></wirelab-connectedness>`,
  };
}

async function prey(given: Description): Promise<Lab> {
  const { kind } = given.experiment.net;
  const range = await givenOr("prey/range", given, kind === "range");
  const circuit = await givenOr("prey/tags", given, kind === "circuit");
  return {
    panels: Object.keys(PREY),
    render: ({ show, autoplay, checkpoint }) =>
      html`<wirelab-prey
        .checkpoint=${kind === "circuit" ? undefined : checkpoint}
        .initial=${kind === "decision" ? given : range}
        .initialRange=${range}
        .circuit=${circuit}
        .show=${show}
        ?autoplay=${autoplay}
      ></wirelab-prey>`,
  };
}

/** The lab shows all three networks, so a one-layer experiment stands for its four-layer family. */
async function shann(given: Description): Promise<Lab> {
  const { depth, shann } = given.experiment.net;
  const family = { "net.depth": 4, "net.shann.d_in": Math.floor((shann?.width ?? 0) / 2) };
  const initial =
    depth > 1 ? given : await viewer().call((api) => api.describe(given.experiment, family));
  return {
    panels: Object.keys(SHANN),
    render: ({ show, checkpoint }) =>
      html`<wirelab-shann
        .checkpoint=${checkpoint}
        .initial=${initial}
        .show=${show}
      ></wirelab-shann>`,
  };
}

function compare(given: Description): Lab {
  const labFor: LabFor = async (experiment, checkpoint) =>
    (await prepareLab(experiment)).render({ autoplay: false, checkpoint });
  return {
    panels: Object.keys(COMPARE),
    render: ({ show }) =>
      html`<wirelab-compare .initial=${given} .labFor=${labFor} .show=${show}></wirelab-compare>`,
  };
}

async function tags(source: unknown): Promise<Lab> {
  const sandbox = await viewer().call((api) => api.resolveSandbox(source));
  const presets = await viewer().call((api) => api.sandboxPresets());
  return {
    panels: Object.keys(TAGS),
    render: ({ show, autoplay }) =>
      html`<wirelab-tags
        .sandbox=${sandbox}
        .presets=${presets}
        .show=${show}
        ?autoplay=${autoplay}
      ></wirelab-tags>`,
  };
}
