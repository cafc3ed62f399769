// A chart as a file: light, whatever the screen's scheme, with its titles and no outside styles.
import { LIGHT } from "./theme";

export const FILE_SIZE = { width: 560, height: 320 };
const PADDING = 16;
const LINE_HEIGHT = 20;
/** About as many characters as fit the width. */
const TITLE_LINE = /\S.{0,68}(?=\s|$)|\S{69}/gu;
const CAPTION_LINE = /\S.{0,98}(?=\s|$)|\S{99}/gu;
const CAPTION_HEIGHT = 14;
const PNG_SCALE = 4;

/** XML cannot hold control characters. */
const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
const wrapped = (text: string, line: RegExp) => printable(text).match(line) ?? [];

function element(name: string, attributes: Record<string, string | number>, text = ""): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** `figure` was drawn at `FILE_SIZE`. The first of `titles` is the largest. */
export function svgFile(
  figure: Element,
  titles: string[],
  summary: string,
  caption: string[],
): Blob {
  const lines = titles.flatMap((title, rank) =>
    wrapped(title, TITLE_LINE).map((text) => ({ text, rank })),
  );
  const notes = caption.flatMap((text) => wrapped(text, CAPTION_LINE));
  const top = PADDING + lines.length * LINE_HEIGHT;
  const below = (index: number) => top + FILE_SIZE.height + PADDING + index * CAPTION_HEIGHT;
  const [width, height] = [FILE_SIZE.width + 2 * PADDING, below(notes.length && notes.length + 1)];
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

export async function pngFile(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
