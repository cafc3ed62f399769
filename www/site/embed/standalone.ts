// One HTML file that holds a figure and every script that it can need.
import { loadAsset, takeEntry } from "../../assets/load";
import type { AssetName } from "../../assets/registry";
import { fillScreen } from "./fill-screen";
import { type Attributes, tag } from "./snippets";

/** The page comes last, since it starts the figure. */
const SCRIPTS: AssetName[] = ["viewer", "simd", "candle", "plot", "labs", "page"];

interface Contents {
  figure: Attributes;
  title: string;
  /** A work file, in place of the figure's `state`. */
  work?: string;
  assets: AssetName[];
}

export async function standalone({ figure, title, work, assets }: Contents): Promise<Blob> {
  const scripts = await Promise.all([...new Set(assets), ...SCRIPTS].map(inline));
  const checkpoint = work && (await dataUrl(new Blob([work])));
  const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${tag("meta", { name: "color-scheme", content: figure.scheme ?? "light dark" })}
${tag("title", {}, title)}
<style>wire-lab { max-width: 1136px; margin: 24px auto; --wirelab-paper: Canvas; }</style>
${tag("wire-lab", { ...figure, checkpoint })}
<script>(${String(fillScreen)})();</script>
`;
  const notices = tag("div", { id: "third-party-notices", hidden: "" }, await loadAsset("notices"));
  return new Blob([head, ...scripts, notices], { type: "text/html" });
}

async function inline(name: AssetName): Promise<string> {
  // These would end the element, or hide its end. In a script they stand only inside literals.
  const code = String((await takeEntry(name)).source).replace(/<(?=\/script|!--)/gi, "\\x3C");
  return `<script>(${code})();</script>\n`;
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("The work could not be read."));
    reader.readAsDataURL(blob);
  });
}
