// Files, to and from the reader's disk.
import type { Experiment } from "../../runtime/core-types";
import type { LabRun } from "../../runtime/lab-run";

/** The browser's memory limit holds no larger checkpoint or result. */
export function checkSize({ size }: Blob): void {
  if (size > 512 << 20) throw new Error("it is larger than the limit of 512 MiB");
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function saveCheckpoint(run: LabRun<{ experiment: Experiment }>, name: string) {
  const { net, seed } = run.description.experiment;
  download(`${name}-${net.depth}-seed-${seed}.safetensors`, await run.checkpoint());
}

export function pickFiles(use: (files: File[]) => void): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => use([...(picker.files ?? [])]);
  picker.click();
}
