import { html, nothing } from "lit";

const aside = (hint: unknown) => (hint ? html`<span class="hint">${hint}</span>` : nothing);

/** A panel's first row: its title, a few quiet words, and any controls. */
export const heading = (title: unknown, hint?: unknown, ...controls: unknown[]) =>
  html`<header class="row">
    <h2>${title} ${aside(hint)}</h2>
    ${controls}
  </header>`;

/** The same, for a panel under a heading of its own. */
export const subheading: typeof heading = (title, hint, ...controls) =>
  html`<header class="row">
    <h3>${title} ${aside(hint)}</h3>
    ${controls}
  </header>`;
