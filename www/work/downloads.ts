// The files that a lab can save.
import type { Experiment } from "../runtime/core-types";
import type { LabRun, Snapshot } from "../runtime/lab-run";
import type { BoardText, Network } from "../runtime/messages";
import { analyst } from "../runtime/pool";

export interface Download {
  /** The kind of file, as its button says. */
  label: string;
  name: string;
  /** Absent while there is nothing to save. */
  make?: () => Blob | Promise<Blob | undefined>;
}

/** One thing, in each of its forms. */
export type Downloads = [subject: string, forms: Download[]];

export const jsonBlob = (text: string) => new Blob([text, "\n"], { type: "application/json" });

export function jsonFile(label: string, name: string, value?: object): Download {
  return { label, name, make: value && (() => jsonBlob(JSON.stringify(value, null, 2))) };
}

export function boardFiles(board?: BoardText): Downloads {
  const make = board && (() => jsonBlob(JSON.stringify(board)));
  return ["Board", [{ label: "JSON Lines", name: "board.jsonl", make }]];
}

/** `stem` must be a name that Python can import. */
function pytorchFile(experiment: Experiment, stem = "network"): Download {
  const make = async () => {
    const text = await analyst().call((api) => api.pytorch(experiment));
    return new Blob([text], { type: "text/x-python" });
  };
  return { label: "PyTorch", name: `${stem}.py`, make };
}

export const checkpointOf = (network: Network) =>
  analyst().call((api) => api.checkpointOf(network));

interface Naming {
  title?: string;
  /** In place of the network's kind. */
  kind?: string;
  /** Saved in place of the run's last weights. */
  snapshot?: Snapshot;
}

/** `settings` give the network to export as PyTorch if there is no run. */
export function runFiles(
  run: LabRun | undefined,
  settings: Experiment,
  { title, kind, snapshot }: Naming,
): Download[] {
  const experiment = { ...(run?.experiment ?? settings), title };
  const result = run?.result && { ...run.result, experiment: { ...run.result.experiment, title } };
  const { net, seed } = experiment;
  const name = `${kind ?? net.kind}-${net.depth}-seed-${seed}`;
  const curve = run?.curve.length ? run.curve : undefined;
  const { weights } = snapshot ?? run?.snapshots.at(-1) ?? {};
  const checkpoint = async () =>
    (snapshot ? undefined : await run?.checkpoint()) ?? checkpointOf({ experiment, weights });
  return [
    {
      label: "Checkpoint",
      name: `${name}${snapshot ? `-at-${snapshot.samples}` : ""}.safetensors`,
      make: weights && checkpoint,
    },
    pytorchFile(experiment, kind),
    {
      label: "Curves CSV",
      name: `${name}-curves.csv`,
      make: curve && (() => analyst().call((api) => api.curvesCsv(curve, title))),
    },
    jsonFile("Result JSON", `${name}-result.json`, result),
  ];
}

/** For a network that has no run in the lab. */
export function networkFiles(stem: string, network: Network, make = () => checkpointOf(network)) {
  const checkpoint = { label: "Checkpoint", name: `${stem}.safetensors`, make };
  return [checkpoint, pytorchFile(network.experiment, stem.replaceAll("-", "_"))];
}
