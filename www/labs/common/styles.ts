import { css } from "lit";
import { fieldStyles } from "../../views/fields";
import { storyStyles } from "../../views/panels";
import { scrubberStyles } from "../../views/scrubber";
import { base } from "../../views/theme";
import { traceStyles } from "../../views/trace";
import { diagramStyles } from "../../views/wiring-diagram";

/** A lab is a grid of panels that follows its container's width, not the window's. */
const layout = css`
  :host {
    display: block;
    container-type: inline-size;
  }
  .panels {
    --across: min(4, var(--wanted, 4));
    display: grid;
    grid-template-columns: repeat(var(--across), minmax(0, 1fr));
    gap: 12px var(--wirelab-gap);
    padding-inline: var(--inset);
  }
  .panels > * {
    --inset: 0px;
  }
  section {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 6px;
    min-width: 0;
  }
  h2,
  h3 {
    font-size: 14px;
    font-weight: 600;
    white-space: nowrap;
  }
  :is(h2, h3) .hint {
    margin-left: 4px;
    font-weight: 400;
  }
  header.row {
    height: 28px;
    justify-content: space-between;
  }
  header button {
    flex: none;
    white-space: nowrap;
  }
  header h2 {
    line-height: 1.1;
    white-space: normal;
  }
  .wiring header h2 {
    flex: none;
  }
  .wide {
    grid-column: span min(2, var(--across));
  }
  .train {
    min-width: 84px;
    flex: none;
    height: 32px;
  }
  .train + button {
    height: 32px;
  }
  .status progress {
    display: block;
    appearance: none;
    width: 100%;
    height: 3px;
    margin-bottom: 5px;
    border: 0;
    background: var(--wirelab-board);
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--wirelab-muted);
  }
  progress::-moz-progress-bar {
    background: var(--wirelab-muted);
  }
  .status p {
    min-height: 4.2em;
  }
  .status b {
    color: var(--wirelab-ink);
    font-weight: 600;
  }
  .status b.good {
    color: var(--wirelab-positive);
  }
  .settings {
    grid-column: 1 / -1;
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 240px), 1fr));
    gap: var(--wirelab-gap);
    padding: 14px 0;
    border-block: 1px solid var(--wirelab-line);
  }
  .settings > div {
    display: grid;
    align-content: start;
    gap: 10px;
  }
  .runs {
    grid-column: 1 / -1;
  }
  .runs,
  .runs > div {
    display: flex;
    flex-flow: row wrap;
    align-items: center;
    gap: 0 16px;
  }
  .runs > div {
    flex: 1 1 auto;
  }
  section.inside {
    grid-column: 1 / -1;
    flex-flow: row wrap;
    align-items: center;
  }
  button[aria-pressed="true"],
  .inside button[aria-expanded="true"] {
    border-color: var(--wirelab-ink);
    box-shadow: inset 0 0 0 1px var(--wirelab-ink);
    background: var(--wirelab-board);
  }
  .undo {
    justify-content: end;
    margin-top: -8px;
  }
  .remove.link {
    width: 24px;
    margin-left: -6px;
    text-decoration: none;
  }
  .stand-in {
    grid-column: 1 / -1;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: start;
    gap: 12px;
  }
  .stand-in .status p {
    min-height: 2.8em;
  }
  .hidden-answer,
  .withheld {
    display: contents;
  }
  .withheld > *,
  .hidden-answer > :not(section),
  .hidden-answer > section > :not(header, h2),
  .hidden-answer :is(h2 .hint, header > :not(h2)),
  .asking :is(.scrubber, .status, .outcome) {
    visibility: hidden;
  }
  .hidden-answer > section::after {
    content: "?" / "Hidden until the answer is shown.";
    position: absolute;
    inset: 34px 0 0;
    display: grid;
    place-content: center;
    background: var(--wirelab-board);
    color: var(--wirelab-on);
    font-size: 56px;
    font-weight: 600;
  }
  .hidden-answer > .answer::after {
    bottom: auto;
    aspect-ratio: 1;
  }
  .overlay {
    position: absolute;
    inset: 34px 0 auto;
    aspect-ratio: 1;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 8px;
    padding: 12px;
    text-align: center;
    background: var(--wirelab-board);
  }
  .sources button {
    flex: 1 1 auto;
    padding: 0;
    font-size: 13px;
  }
  .key {
    flex-wrap: wrap;
    align-content: start;
    gap: 0 8px;
    min-height: 1.4em;
  }
  .key .row {
    gap: 3px;
  }
  .wiring input[type="number"] {
    width: 72px;
    padding-right: 2px;
  }
  .wiring .depth span {
    min-width: 64px;
  }
  .seed {
    margin-left: auto;
    white-space: nowrap;
  }
  .chart .scrubber output {
    width: 140px;
  }
  .actions {
    display: grid;
    gap: 6px;
  }
  .wraps {
    white-space: normal;
  }
  @container (width < 980px) {
    .panels {
      --across: min(3, var(--wanted, 3));
    }
  }
  @container (660px <= width < 980px) {
    /* In three columns, it has no neighbour to fill the third. */
    .panels:not(.pair) .wide.lone {
      grid-column: 1 / -1;
    }
  }
  h2 .hint + .hint::before {
    content: "· " / "";
  }
  @container (width < 660px) {
    .panels {
      --across: min(2, var(--wanted, 2));
      column-gap: 12px;
    }
    .wiring,
    .whole {
      grid-column: 1 / -1;
    }
    .board.whole {
      /* Leaves a thumb room to scroll past it. */
      width: min(100% - 48px, 400px);
      justify-self: center;
    }
    .answer.whole,
    .figure .answer {
      grid-column: 1 / -1;
      width: min(100%, 280px);
      justify-self: center;
    }
    .answer h2 .hint {
      display: none;
    }
    .answer .scrubber output {
      min-width: 0;
    }
    .answer .key {
      min-height: 2.8em;
    }
    /* Train then comes right after the pictures that a lab puts first. */
    .panels:not(.pair) .wiring {
      display: contents;
    }
    .panels:not(.pair) .wiring > * {
      grid-column: 1 / -1;
    }
    .actions {
      order: -1;
    }
  }
  /* A figure of two panels keeps them side by side for as long as they fit. */
  @container (width >= 440px) {
    .panels.pair section:not(.settings, .runs, .stand-in) {
      grid-column: auto;
      order: 0;
      width: auto;
      max-width: none;
      justify-self: stretch;
    }
    .pair section > h2 {
      line-height: 28px;
    }
  }
`;

export const labStyles = [
  base,
  fieldStyles,
  scrubberStyles,
  diagramStyles,
  traceStyles,
  layout,
  storyStyles,
];
