// The small networks that the labs open with. `./build.sh results` records each from its preset.
import { maze } from "../../../results/shipped.json";
import { loadAsset } from "../../assets/load";
import type { Experiment } from "../../runtime/core-types";
import { plural } from "../../views/format";
import { networkFiles } from "../../work/downloads";
import { recordedRun } from "./run-chart";
import type { StandIn } from "./stand-in";

declare module "../../assets/registry" {
  interface Assets {
    shipped: Record<string, typeof maze>;
  }
}

/** Their weights are shared by all pixels and steps, so they fit any board and any depth. */
const keyOf = (task: string, net: object) => task + JSON.stringify({ ...net, depth: 0 });

function read({ task, net, samples, charted, curve, baselines, weights }: typeof maze) {
  const point = ([samples = 0, ...values]: number[]) => ({
    samples,
    metrics: Object.fromEntries(charted.map((name, at) => [name, values[at] ?? 0])),
  });
  const floats = new Float32Array(Uint32Array.from(weights).buffer);
  return [
    keyOf(task, net),
    { samples, baselines, curve: curve.map(point), weights: floats },
  ] as const;
}

/** The first picture has room for only its own. */
const shipped = new Map([read(maze)]);

/** If that fails, a lab shows an untrained network, and says so. */
export async function loadShipped(): Promise<void> {
  const records = await loadAsset("shipped").catch(() => ({}));
  for (const [key, record] of Object.values<typeof maze>(records).map(read))
    if (!shipped.has(key)) shipped.set(key, record);
}

/** The shipped network for this task, if it has this wiring. */
export function shippedFor(experiment: Experiment): StandIn | undefined {
  const { task, net, train } = experiment;
  const record = shipped.get(keyOf(task.kind, net));
  if (!record) return undefined;
  const network = { experiment, weights: record.weights };
  const asTrained = { ...experiment, train: { ...train, samples: record.samples } };
  const taught =
    net.rule && train.target === "stepwise"
      ? " It was taught each step of a hand-derived rule, which is more than final answers."
      : "";
  return {
    name: "Recorded",
    status: `A recorded network is at work, trained on ${plural(record.samples, net.rule ? "small board" : "board")}. Train makes your own, from random weights.${taught}`,
    caption: [`A recorded run of ${task.kind}, with the settings that its lab opens with.`],
    network,
    run: { ...recordedRun(asTrained, record.curve), baselines: record.baselines },
    files: [["Recorded network", networkFiles(task.kind, network)]],
  };
}
