// How a sandbox's tags, readout and arrival times look.
import type { Colour, Sandbox } from "../../runtime/core-types";
import type { Cell, Picture } from "../../views/picture";
import type { Token } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import type { Shown } from "../common/player";
import { pixelAt, shapeOf, symbolAt } from "../common/rows";
import { COLOURS, seedPixels } from "./editing";

/** Each tag's seeds have a shape, as far as shapes go, as well as its colour. */
export const LOOKS: Record<Colour, Omit<Token, "pixel">> = {
  blue: { tone: "path", shape: "disc" },
  amber: { tone: "stray", shape: "house" },
  green: { tone: "prey", shape: "disc" },
  magenta: { tone: "predator", shape: "diamond" },
};

const ON: Cell = { tone: "on" };

const inputColour = ({ rows }: Sandbox, pixel: number) =>
  COLOURS.find((colour) => colour[0] === symbolAt(rows, pixel));

function picture(sandbox: Sandbox, over: (pixel: number) => Cell | undefined): Picture {
  const { rows, tags, links } = sandbox;
  return {
    ...shapeOf(rows),
    cell: (pixel) => over(pixel) ?? (symbolAt(rows, pixel) === "." ? undefined : ON),
    tokens: tags.flatMap((tag) =>
      seedPixels(sandbox, tag).map((pixel) => ({ pixel, ...LOOKS[tag.colour] })),
    ),
    links: links.map(([from, to]) => [pixelAt(rows, from), pixelAt(rows, to)]),
  };
}

function heldAt({ board, overview, frame }: Shown<"tags">, pixel: number): Colour[] {
  const holds = (_: unknown, tag: number) =>
    (overview.arrivals[tag]?.[pixel] ?? Infinity) <= frame.step;
  return board.tags.filter(holds).map(({ colour }) => colour);
}

export function tagsPicture(shown: Shown<"tags">): Picture {
  return picture(shown.board, (pixel) => {
    const [tone, ...others] = heldAt(shown, pixel).map((colour) => LOOKS[colour].tone);
    // Paler on an off pixel, so that the input still shows under a tag that goes anywhere.
    return (
      tone && { tone, others, strength: symbolAt(shown.board.rows, pixel) === "." ? 0.25 : 0.7 }
    );
  });
}

export function readoutPicture({ board, frame }: Shown<"tags">): Picture {
  return picture(board, (pixel) => {
    const tag = board.tags[(frame.lit[pixel] ?? 0) - 1];
    const tone: Tone = tag && board.readout === "first" ? LOOKS[tag.colour].tone : "ink";
    return tag && { tone, strength: tone === "ink" ? 0.85 : tag === board.tags[0] ? 0.3 : 0.7 };
  });
}

/** The first and last step at which a tag arrives anywhere. */
export function arrivalSpan(
  { overview }: Shown<"tags">,
  tag: number,
): [number, number] | undefined {
  const times = overview.arrivals[tag]?.filter((time) => time !== null) ?? [];
  if (times.length === 0) return undefined;
  return [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
}

/** The strength of the last arrival. The first has 1. */
export const PALEST = 0.15;

export function arrivalsPicture(shown: Shown<"tags">, tag: number): Picture {
  const [first, last] = arrivalSpan(shown, tag) ?? [0, 0];
  const { tone } = LOOKS[shown.board.tags[tag]?.colour ?? "blue"];
  return picture(shown.board, (pixel) => {
    const time = shown.overview.arrivals[tag]?.[pixel] ?? undefined;
    if (time === undefined) return undefined;
    return { tone, strength: 1 - ((1 - PALEST) * (time - first)) / Math.max(1, last - first) };
  });
}

export function describePixel(shown: Shown<"tags">, pixel: number): string {
  const input =
    inputColour(shown.board, pixel) ?? (symbolAt(shown.board.rows, pixel) === "." ? "off" : "on");
  const held = heldAt(shown, pixel).join(" and ") || "no";
  return `${input}, with ${held} tags, ${shown.frame.lit[pixel] ? "lit" : "dark"}`;
}

/** The question's own answers assume that its board makes sense, so what is missing is said first. */
export function answerText(shown: Shown<"tags">): string | undefined {
  const { board, frame, overview } = shown;
  const idle = board.tags.find(
    (tag, index) => tag.seeds !== "border" && !arrivalSpan(shown, index),
  );
  if (idle) return `The ${idle.colour} tag has no seed that it can enter.`;
  if (board.rows.every((row) => /^\.+$/.test(row))) return "The board is empty: draw on it.";
  const lit = frame.lit.filter(Boolean).length;
  const times = new Set(overview.arrivals[0]?.filter((_, pixel) => frame.lit[pixel]));
  if (board.rule === "retrace" && board.question && times.size < lit)
    return "Several ways are equally short, and all are lit.";
  return board.question?.[lit ? "some" : "none"];
}
