// The HTML that a figure is pasted as. The browser writes it, so a user's text stays text.
import { siteUrl } from "../address";
import { FIGURE_ROUTE } from "../figure";

/** An attribute without a value is left out. */
export type Attributes = Partial<Record<string, string>>;

/** Its elements load nothing and are never upgraded. */
const inert = document.implementation.createHTMLDocument();

const given = (attributes: Attributes) =>
  Object.entries(attributes).filter((entry): entry is [string, string] => entry[1] !== undefined);

export function tag(name: string, attributes: Attributes, text = ""): string {
  const element = inert.createElement(name);
  for (const [key, value] of given(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element.outerHTML;
}

export function scriptSnippet(figure: Attributes, { height }: DOMRect): string {
  // A deck centres its slide before the figure has loaded.
  const style = `--wirelab-loading-height: ${Math.ceil(height)}px`;
  return `${tag("script", { src: siteUrl("wirelab.js") })}\n${tag("wire-lab", { style, ...figure })}`;
}

const figureUrl = (figure: Attributes) =>
  siteUrl(`#/${FIGURE_ROUTE}?${new URLSearchParams(given(figure)).toString()}`);

export const linkSnippet = (figure: Attributes, title: string) =>
  tag("a", { href: figureUrl(figure) }, title);

/** Why others cannot load what this site's snippets name, if they cannot. */
export function whyUnreachable(): string | undefined {
  if (location.protocol === "file:") return "This site is open from your disk";
  const isLocal = /^(127\.[\d.]+|0\.0\.0\.0|\[::1\]|(.+\.)?localhost)$/.test(location.hostname);
  return isLocal ? "This site is served from your own computer" : undefined;
}

const BY_CONTENT = "frame-sizing: content-height";

export function iframeSnippet(figure: Attributes, title: string, { width, height }: DOMRect) {
  // The figure has a margin of 8 px there.
  const tall = Math.ceil(height) + 24;
  // A browser that can size a frame by its content does. Any other keeps this height.
  const sizing = `${BY_CONTENT}; height: if(supports(${BY_CONTENT}): auto; else: ${tall}px)`;
  return tag("iframe", {
    src: figureUrl(figure),
    title,
    width: String(Math.round(width) + 16),
    height: String(tall),
    style: `max-width: 100%; border: 0; ${sizing}`,
  });
}
