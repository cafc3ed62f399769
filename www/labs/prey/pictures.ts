// How a chase, its ranges and its territory look, and what they say to a screen reader.
import type { ChaseText, Decision, Race } from "../../runtime/core-types";
import { plural } from "../../views/format";
import type { Cell, Picture } from "../../views/picture";
import type { Token } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import type { Shown } from "../common/player";
import { type Position, pixelAt, shapeOf, symbolAt } from "../common/rows";

export const PIECES = {
  shelter: { shape: "house", tone: "ink" },
  predator: { shape: "diamond", tone: "predator" },
  prey: { shape: "disc", tone: "prey" },
} satisfies Record<string, Omit<Token, "pixel">>;

const DECISION_TONES: Record<Decision, Tone> = { run: "prey", hide: "predator" };

export const WRONG: Cell = { tone: "distractor", mark: "cross" };
const BARRIER: Cell = { tone: "muted" };
const TINT = 0.33;

function pieces({ rows, prey, predators, shelter }: ChaseText) {
  const piece = (name: keyof typeof PIECES) => (position: Position) => ({
    name,
    pixel: pixelAt(rows, position),
    ...PIECES[name],
  });
  return [piece("shelter")(shelter), ...predators.map(piece("predator")), piece("prey")(prey)];
}

function picture(chase: ChaseText, over: (pixel: number) => Cell | undefined): Picture {
  const cell = (pixel: number) =>
    over(pixel) ?? (symbolAt(chase.rows, pixel) === "#" ? BARRIER : undefined);
  return { ...shapeOf(chase.rows), cell, tokens: pieces(chase) };
}

/** Errors are marked only once there is training to judge: noise is wrong nearly everywhere. */
export function rangesPicture({ board, frame, network }: Shown<"prey">): Picture {
  const wrong = new Set(network?.weights ? frame.wrong : []);
  return picture(board, (pixel) => {
    if (wrong.has(pixel)) return WRONG;
    const [tone, ...others] = (["prey", "predator"] as const).filter(
      (_, side) => frame.ranges[pixel]?.[side],
    );
    return tone && { tone, others, strength: TINT };
  });
}

export function territoryPicture({ board, overview }: Shown<"prey">): Picture {
  return picture(board, (pixel) => {
    const decision = overview.territory[pixel];
    // The two also differ in lightness, for readers who cannot tell the hues apart.
    return decision
      ? { tone: DECISION_TONES[decision], strength: decision === "run" ? 0.55 : 0.2 }
      : undefined;
  });
}

export function describePixel({ board, frame }: Shown<"prey">, pixel: number): string {
  const [prey, predators] = frame.ranges[pixel] ?? [];
  return [
    ...pieces(board).flatMap((piece) => (piece.pixel === pixel ? piece.name : [])),
    symbolAt(board.rows, pixel) === "#" ? "barrier" : "open",
    ...(prey ? ["in the prey's range"] : []),
    ...(predators ? ["in the predators' range"] : []),
  ].join(", ");
}

export function describeRace({ prey, predators }: Race): string {
  if (prey === null) return "the prey is walled off from the shelter.";
  if (predators === null) return "no predator can reach the shelter.";
  if (prey === predators) return `a tie, at ${plural(prey, "move")} each.`;
  return `the prey needs ${plural(prey, "move")}, a predator ${predators}.`;
}

/** What makes this race a hard one for a network that has got it wrong. */
export function whyHard({ overview: { race }, network }: Shown<"prey">): string {
  const depth = network?.experiment.net.depth ?? 0;
  return Math.min(race.prey ?? Infinity, race.predators ?? Infinity) > depth
    ? `Nobody reaches the shelter within the network's ${plural(depth, "step")}, so it can only guess.`
    : "New picks close races, which it gets wrong more often than its test boards.";
}
