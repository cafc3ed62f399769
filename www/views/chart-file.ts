// A chart as a file: light, whatever the screen's scheme, with its titles and no outside styles.
import { LIGHT } from "./theme";

const PADDING = 16;
const LINE_HEIGHT = 20;
/** About how wide a character is. */
const [TITLE_CHARACTER, CAPTION_CHARACTER] = [8.1, 5.65];
const CAPTION_HEIGHT = 14;

/** XML cannot hold control characters. */
const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

function wrapped(text: string, room: number): string[] {
  const most = Math.floor(room);
  return printable(text).match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu")) ?? [];
}

function element(name: string, attributes: Record<string, string | number>, text = ""): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** `figure` was drawn at `size`. The first of `titles` is the largest. */
export function svgFile(
  figure: Element,
  size: { width: number; height: number },
  titles: string[],
  summary: string,
  caption: string[],
): Blob {
  const lines = titles.flatMap((title, rank) =>
    wrapped(title, size.width / TITLE_CHARACTER).map((text) => ({ text, rank })),
  );
  const notes = caption.flatMap((text) => wrapped(text, size.width / CAPTION_CHARACTER));
  const top = PADDING + lines.length * LINE_HEIGHT;
  const below = (index: number) => top + size.height + PADDING + index * CAPTION_HEIGHT;
  const [width, height] = [size.width + 2 * PADDING, below(notes.length && notes.length + 1)];
  const file = element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": "Helvetica, Arial, sans-serif",
  });
  const plot = element("g", {
    transform: `translate(${PADDING},${top})`,
    color: LIGHT.muted,
    fill: "currentColor",
    "font-size": 11,
    "text-anchor": "middle",
  });
  plot.append(...figure.children);
  for (const { attributes } of plot.querySelectorAll("*")) {
    for (const attribute of attributes) {
      const [, tone] = /^var\(--wirelab-([\w-]+)\)$/.exec(attribute.value) ?? [];
      if (tone) attribute.value = LIGHT[tone as keyof typeof LIGHT];
    }
  }
  const heading = ({ text, rank }: (typeof lines)[number], index: number) => {
    const look = { fill: rank ? LIGHT.muted : LIGHT.ink, "font-size": rank ? 12 : 14 };
    return element("text", { x: PADDING, y: PADDING + 12 + index * LINE_HEIGHT, ...look }, text);
  };
  file.append(
    element("desc", {}, summary),
    element("rect", { width, height, fill: LIGHT.paper }),
    ...lines.map(heading),
    plot,
    ...notes.map((text, index) =>
      element(
        "text",
        { x: PADDING, y: below(index) + 6, fill: LIGHT.muted, "font-size": 10 },
        text,
      ),
    ),
  );
  return new Blob([printable(new XMLSerializer().serializeToString(file))], {
    type: "image/svg+xml",
  });
}

export async function pngFile(svg: Blob, scale: number): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
