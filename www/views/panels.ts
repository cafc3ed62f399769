// How a lab's panels are laid out: as one dashboard, or as the figures of an article.
import { css, html, nothing } from "lit";

/** By name in `show`: how many columns each takes, and how it is drawn. */
export type Panels = Record<string, [columns: number, draw: () => unknown]>;

/** Text, and then the panels that it speaks of. */
export interface Chapter {
  text?: unknown;
  figure?: string[];
}

interface Look {
  /** While the answer is hidden, the panels that stay in view. */
  asking?: string[];
  isAll?: boolean;
  /** Stands after the panels. */
  more?: unknown;
}

export function panelGrid(panels: [string, Panels[string]][], { asking, isAll, more }: Look = {}) {
  const widths = panels.map(([, [columns]]) => columns);
  const wanted = widths.reduce((sum, columns) => sum + columns, 0);
  const panel = ([name, [columns, draw]]: (typeof panels)[number]) =>
    asking && !asking.includes(name)
      ? html`<div class=${columns ? "hidden-answer" : "withheld"}>${draw()}</div>`
      : draw();
  const isPair = wanted === 2 && widths.every((columns) => columns < 2);
  // The width is a property, since a strict content security policy refuses the style attribute.
  return html`<div
    class="panels ${asking ? "asking" : ""} ${isPair ? "pair" : ""} ${isAll ? "all" : ""}"
    .style=${`--wanted: ${wanted || 1}`}
  >
    ${panels.map(panel)} ${more}
  </div>`;
}

export function story(chapters: Chapter[], panels: Panels) {
  const chapter = ({ text, figure }: Chapter) => {
    const own = figure?.flatMap((name): [string, Panels[string]][] =>
      panels[name] ? [[name, panels[name]]] : [],
    );
    const isWide = own?.every(([, [columns]]) => columns === 0);
    return html`${text ? html`<div class="prose">${text}</div>` : nothing}
    ${own ? html`<div class="figure ${isWide ? "spread" : ""}">${panelGrid(own)}</div>` : nothing}`;
  };
  return chapters.map(chapter);
}

export const storyStyles = css`
  .figure > .panels {
    max-width: max(640px, 380px * var(--wanted));
    margin: 8px auto 28px;
  }
  .figure.spread > .panels {
    max-width: 760px;
  }
  .figure > .panels > section.inside {
    justify-content: center;
  }
  .prose {
    max-width: 40em;
    margin: 0 auto 20px;
    font-size: 16px;
    line-height: 1.55;
    font-variant-numeric: normal;
  }
  .prose h2 {
    margin: 32px 0 4px;
    font-size: 18px;
    white-space: normal;
  }
  .prose :is(p, ul, li) {
    margin: 8px 0;
  }
  .prose ul {
    padding-left: 20px;
  }
  .prose a {
    color: inherit;
    text-underline-offset: 3px;
  }
  .prose li a {
    font-weight: 600;
  }
  .prose .formula {
    font:
      italic 17px ui-serif,
      Georgia,
      serif;
    text-align: center;
  }
  .prose .citation {
    margin-top: 24px;
    color: var(--wirelab-muted);
    font-size: 14px;
  }
  .prose b.path {
    color: var(--wirelab-path);
  }
  .prose b.distractor {
    color: var(--wirelab-distractor);
  }
  .prose b.prey {
    color: var(--wirelab-prey);
  }
  .prose b.predator {
    color: var(--wirelab-predator);
  }
  .prose b.shallow {
    color: var(--wirelab-shallow);
  }
  .prose b.hierarchical {
    color: var(--wirelab-hierarchical);
  }
`;
