// Changes to a sandbox. Each makes a new one, and keeps it valid.
import type { Colour, Sandbox, Tag } from "../../runtime/core-types";
import { type Position, painted, pixelAt, positionOf, symbolAt } from "../common/rows";

export const COLOURS: Colour[] = ["blue", "amber", "green", "magenta"];

/** What a stroke paints: on and off pixels, links, or the seeds of the tag with this colour. */
export type Tool = "pixels" | "links" | Colour;

/** Turns presses and drags into changes, remembering what the stroke began as. */
export class Brush {
  /** The first end of a link that is being made. */
  linkFrom?: number;
  private adds = true;
  /** Where the seed that a stroke carries is now. */
  private carried?: number;

  press(sandbox: Sandbox, tool: Tool, pixel: number): Sandbox {
    if (tool === "links") return this.link(sandbox, pixel);
    const tag = sandbox.tags.find(({ colour }) => colour === tool);
    const symbol = symbolAt(sandbox.rows, pixel);
    this.carried = !tag && seedsOf(sandbox).includes(pixel) ? pixel : undefined;
    if (this.carried !== undefined) return sandbox;
    if (tag?.seeds === "painted") this.adds = !tag.painted.some(isAt(sandbox, pixel));
    else this.adds = tag ? symbol !== tag.colour[0] : symbol === ".";
    return this.sweep(sandbox, tool, [pixel]);
  }

  sweep(sandbox: Sandbox, tool: Tool, pixels: number[]): Sandbox {
    if (tool === "links") return sandbox;
    const { rows, tags } = sandbox;
    const tag = tags.find(({ colour }) => colour === tool);
    if (!tag) {
      const seeds = new Set(seedsOf(sandbox));
      const free = pixels.filter((pixel) => !seeds.has(pixel));
      if (this.carried === undefined)
        return { ...sandbox, rows: painted(rows, free, this.adds ? "#" : ".") };
      return this.carry(
        sandbox,
        this.carried,
        free.findLast((pixel) => symbolAt(rows, pixel) === "#"),
      );
    }
    if (tag.seeds === "colour") {
      const initial = tag.colour.charAt(0);
      const changed = pixels.filter((pixel) => this.adds || symbolAt(rows, pixel) === initial);
      return { ...sandbox, rows: painted(rows, changed, this.adds ? initial : "#") };
    }
    const kept = tag.painted.filter((seed) => !pixels.includes(pixelAt(rows, seed)));
    const added = this.adds ? pixels.map((pixel) => positionOf(rows, pixel)) : [];
    return withTag(sandbox, tag, { painted: [...kept, ...added] });
  }

  private carry(sandbox: Sandbox, from: number, to = from): Sandbox {
    const [{ rows }, symbol = "#"] = [sandbox, symbolAt(sandbox.rows, from)];
    const moved = (seed: Position) => (pixelAt(rows, seed) === from ? positionOf(rows, to) : seed);
    this.carried = to;
    return {
      ...sandbox,
      rows: /[a-z]/.test(symbol) ? painted(painted(rows, [from], "#"), [to], symbol) : rows,
      tags: sandbox.tags.map((tag) => ({ ...tag, painted: tag.painted.map(moved) })),
    };
  }

  /** A press on a link's end removes it. Otherwise two presses make one. */
  private link(sandbox: Sandbox, pixel: number): Sandbox {
    const { rows, links } = sandbox;
    const from = this.linkFrom;
    const others = links.filter((ends) => !ends.some(isAt(sandbox, pixel)));
    this.linkFrom = from === undefined && others.length === links.length ? pixel : undefined;
    if (from === undefined) return { ...sandbox, links: others };
    if (from === pixel) return { ...sandbox };
    return { ...sandbox, links: [...links, [positionOf(rows, from), positionOf(rows, pixel)]] };
  }
}

/** The pixels that seeds are drawn on. A colour on the board is one only while its tag starts there. */
export function seedPixels({ rows }: Sandbox, { seeds, painted, colour }: Tag): number[] {
  if (seeds === "painted") return painted.map((seed) => pixelAt(rows, seed));
  const initials =
    seeds === "colour" ? rows.join("").matchAll(new RegExp(colour.charAt(0), "g")) : [];
  return Array.from(initials, ({ index }) => index);
}

const seedsOf = (sandbox: Sandbox) => sandbox.tags.flatMap((tag) => seedPixels(sandbox, tag));

const isAt =
  ({ rows }: Sandbox, pixel: number) =>
  (position: Position) =>
    pixelAt(rows, position) === pixel;

export function withTag(sandbox: Sandbox, tag: Tag, changes: Partial<Tag>): Sandbox {
  return {
    ...sandbox,
    tags: sandbox.tags.map((other) => (other === tag ? { ...tag, ...changes } : other)),
  };
}

export function addTag(sandbox: Sandbox): Sandbox {
  const colour = COLOURS.find((free) => sandbox.tags.every((tag) => tag.colour !== free));
  if (!colour) return sandbox;
  const tag: Tag = { colour, seeds: "painted", painted: [], through: "on", blocked_by: null };
  return { ...sandbox, tags: [...sandbox.tags, tag] };
}

export function removeTag(sandbox: Sandbox, { colour }: Tag): Sandbox {
  const others = sandbox.tags.filter((tag) => tag.colour !== colour);
  return {
    ...sandbox,
    tags: others.map((tag) => (tag.blocked_by === colour ? { ...tag, blocked_by: null } : tag)),
  };
}

export function putFirst(sandbox: Sandbox, tag: Tag): Sandbox {
  return { ...sandbox, tags: [tag, ...sandbox.tags.filter((other) => other !== tag)] };
}

/** Makes every pixel `symbol` but the coloured ones, and removes the links. */
export function filled(sandbox: Sandbox, symbol: string): Sandbox {
  return { ...sandbox, rows: sandbox.rows.map((row) => row.replace(/[#.]/g, symbol)), links: [] };
}

/** The same rules on another board, without the seeds and links that fall off it. */
export function onBoard(sandbox: Sandbox, rows: string[]): Sandbox {
  const fits = ([row, column]: Position) => rows[row]?.[column] !== undefined;
  const tags = sandbox.tags.map((tag) => ({ ...tag, painted: tag.painted.filter(fits) }));
  return { ...sandbox, rows, tags, links: sandbox.links.filter((ends) => ends.every(fits)) };
}
