// Edits to a wiring's document, as docs/wirings.md describes it. The core checks each outcome.
import type { Activation, BlockKind, RuleShape } from "../../runtime/core-types";

export interface Path {
  from?: string;
  link?: "dense" | "identity" | "local";
  offsets?: RuleShape["offsets"];
  bias?: unknown;
}

export interface Part {
  units?: number;
  channels?: number;
  activation?: Activation;
  paths: Path[];
}

export interface Block {
  kind?: BlockKind;
  parts: Part[];
}

export interface Wiring {
  start?: number | string;
  blocks?: Block[];
  rule?: RuleShape;
  activation?: Activation;
}

export type Reads = "below" | "input" | "both" | "split";

const FOUR_WAY: RuleShape["offsets"] = [
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, 0],
];

const isFromBelow = ({ from = "previous" }: Path) => from === "previous";
export const isLocal = ({ link, offsets }: Path) => link === "local" || !!offsets;
const sizeField = ({ parts }: Block) => (parts[0]?.units ? "units" : "channels");

/** Units, or for a layer of pixels channels. Undefined if it leaves that to the answer. */
export function sizeOf(block: Block): [field: "units" | "channels", size: number] {
  const field = sizeField(block);
  return [field, block.parts.reduce((sum, part) => sum + (part[field] ?? 1), 0)];
}

/** Undefined for a layer that is wired in some other way. */
export function readsOf({ parts }: Block): Reads | undefined {
  const sources = parts.map(({ paths }) =>
    paths
      .map((path) => (isFromBelow(path) ? "b" : "i"))
      .sort()
      .join(""),
  );
  return ({ b: "below", i: "input", bi: "both", "i b": "split" } as Record<string, Reads>)[
    sources.join(" ")
  ];
}

/** A part's share of the layer stays as it was, as nearly as it can. */
export function resized(block: Block, size: number): Block {
  const [field, before] = sizeOf(block);
  let [given, counted] = [0, 0];
  const parts = block.parts.map((part) => {
    const own = Math.floor((size * (counted += part[field] ?? 1)) / before) - given;
    given += own;
    return { ...part, [field]: own };
  });
  // The core says what is wrong with a size that is no whole number.
  return Number.isInteger(size) ? { ...block, parts } : withParts(block, () => ({ [field]: size }));
}

/** In a split layer, half of the units read the input and the rest the layer below, as in SHANN. */
export function reading(block: Block, reads: Reads, input: string): Block {
  const [[field, size], paths] = [sizeOf(block), block.parts.flatMap((part) => part.paths)];
  const own = { link: paths.some(isLocal) ? ("local" as const) : ("dense" as const) };
  const below: Path = paths.find(isFromBelow) ?? { ...own, from: "previous" };
  const direct: Path = paths.find((path) => !isFromBelow(path)) ?? { ...own, from: input };
  const biased = (path: Path) => ({ ...path, bias: path.bias || true });
  const part = (size: number, ...paths: Path[]) => ({ ...block.parts[0], [field]: size, paths });
  const parts = {
    below: [part(size, biased(below))],
    input: [part(size, biased(direct))],
    both: [part(size, biased(below), { ...direct, bias: undefined })],
    split: [part(size >> 1, biased(direct)), part(size - (size >> 1), biased(below))],
  }[reads];
  return { ...block, parts };
}

export const withParts = (block: Block, change: (part: Part) => Partial<Part>): Block => ({
  ...block,
  parts: block.parts.map((part) => ({ ...part, ...change(part) })),
});

/** Every path dense, or every path local with weights that all pixels share. */
export function linked(block: Block, link: "dense" | "local"): Block {
  const relinked = (path: Path): Path => {
    const offsets: Path["offsets"] = isFromBelow(path) ? [[0, 0], ...FOUR_WAY] : [[0, 0]];
    return {
      from: path.from,
      bias: path.bias ? true : undefined,
      link,
      ...(link === "local" && { offsets }),
    };
  };
  return withParts(block, ({ paths }) => ({ paths: paths.map(relinked) }));
}

/** The local path whose taps the editor shows. */
export function tappedPath({ parts }: Block): Path | undefined {
  const local = parts.flatMap(({ paths }) => paths).filter(isLocal);
  return local.find(isFromBelow) ?? local[0];
}

export const withTaps = (block: Block, offsets: Path["offsets"]): Block =>
  withParts(block, ({ paths }) => ({
    paths: paths.map((path) => (path === tappedPath(block) ? { ...path, offsets } : path)),
  }));

/** A layer like the last hidden one, after it. */
export function withLayer(blocks: Block[], input: string): Block[] {
  const end = blocks.length - Number(blocks.at(-1)?.kind === "readout");
  const model = blocks[Math.max(0, end - 1)];
  if (!model) return blocks;
  return blocks.toSpliced(end, 0, {
    ...(end > 1 && readsOf(model) ? model : reading(model, "below", input)),
    kind: "layer",
  });
}
