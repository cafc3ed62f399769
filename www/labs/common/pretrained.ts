import type { ReactiveControllerHost } from "lit";
import { NETWORKS } from "../../runtime/core-facts";
import type { Experiment } from "../../runtime/core-types";
import {
  GALLERY,
  type GalleryEntry,
  galleryAsset,
  galleryCheckpoint,
  galleryNetwork,
} from "../../runtime/gallery";
import { type Network, asError } from "../../runtime/messages";
import { count, percent } from "../../views/format";
import { whenWanted } from "../../views/seen";
import { type Downloads, networkFiles } from "../../work/downloads";
import { type Traced, recordedRun } from "./run-chart";
import { boardSide } from "./settings";
import type { StandIn } from "./stand-in";

/** The gallery's dense connectedness networks. */
export const DENSE_GALLERY = GALLERY.filter(
  ({ kind }) => NETWORKS[kind].lab === "connectedness" && !NETWORKS[kind].masked,
);

export const pretrainedFor = (kind: string, depth: number, side: number) =>
  GALLERY.findLast((it) => it.kind === kind && it.depth === depth && it.side === side);

/** The gallery's network of the same wiring as these settings, but for its depth. */
export function pretrainedAt(depth: number, experiment: Experiment): GalleryEntry | undefined {
  const { kind, skips, decision } = experiment.net;
  const isUsual = !NETWORKS[kind].masked && !skips && decision?.reads !== "shelter";
  return isUsual ? pretrainedFor(kind, depth, boardSide(experiment)) : undefined;
}

/** The gallery's network that a lab shows in place of one that it has not trained. */
export class Pretrained implements StandIn {
  readonly name = "Pretrained";
  entry?: GalleryEntry;
  network?: Network;
  run?: Traced;
  private problem?: string;

  constructor(private readonly host: ReactiveControllerHost & Element) {}

  want(entry?: GalleryEntry): void {
    if (entry === this.entry) return;
    this.entry = entry;
    this.network = this.run = this.problem = undefined;
    if (entry) void this.load(entry);
  }

  get status(): string {
    const { entry, network, problem } = this;
    if (problem) return `The pretrained network did not load. ${problem}`;
    if (!entry || !network) return "Loading a pretrained network…";
    const score =
      entry.kind === "shann" ? "images" : `boards: test ${entry.metric} ${percent(entry.value)}`;
    return `Pretrained on ${count(entry.samples)} ${score}.`;
  }

  /** The one that is shown, and those of `others` that a change of settings could bring up. */
  assets(others: string[]) {
    return GALLERY.filter((entry) => entry === this.entry || others.includes(entry.kind)).map(
      galleryAsset,
    );
  }

  get files(): Downloads[] {
    const { entry, network } = this;
    if (!entry || !network) return [];
    return [
      ["Pretrained network", networkFiles(entry.name, network, () => galleryCheckpoint(entry))],
    ];
  }

  private async load(entry: GalleryEntry): Promise<void> {
    await whenWanted(this.host);
    if (entry !== this.entry) return;
    const outcome = await galleryNetwork(entry).catch(asError);
    if (entry !== this.entry) return;
    if (outcome instanceof Error) this.problem = outcome.message;
    else {
      const { experiment, weights, curve } = outcome;
      this.network = { experiment, weights };
      this.run = recordedRun(experiment, curve);
    }
    this.host.requestUpdate();
  }
}
