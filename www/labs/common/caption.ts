// What an exported chart says of the runs behind it, so that it can be read alone.
import { NETWORKS } from "../../runtime/core-facts";
import type { Experiment } from "../../runtime/core-types";
import { count, short } from "../../views/format";
import { dataOf } from "../../work/state";

export function sharingName({ net }: Experiment) {
  if (!NETWORKS[net.kind].masked) return undefined;
  return net.shared ? "shared" : "per pixel";
}

export function trainingText(experiment: Experiment): string {
  const { samples, optimiser, rate, muon_rate, batch, grow } = experiment.train;
  const [sharing, { pretrain }] = [sharingName(experiment), experiment.net];
  const parts = [
    sharing && `weights ${sharing}`,
    `${short(samples)} samples in batches of ${count(batch)}`,
    pretrain && `after ${short(pretrain.samples)} of pretraining`,
    optimiser === "muon" ? `Muon at ${muon_rate}` : `Adam at ${rate}`,
    grow && `trained at ${grow.from} to ${grow.to} steps`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** For the curves of one run. */
export function runCaption(experiment: Experiment): string[] {
  const { net, seed, eval: heldOut } = experiment;
  // A data set may have fewer to hold out than were asked for.
  const { name } = dataOf(experiment) ?? {};
  const set = name
    ? `the validation set of ${name}`
    : `${count(heldOut.validation)} validation boards`;
  return [
    `Network: ${net.kind}, depth ${net.depth}, seed ${seed}; ${trainingText(experiment)}.`,
    `Measured on ${set}. Faded lines are other runs.`,
  ];
}
