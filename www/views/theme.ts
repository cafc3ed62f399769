import { css } from "lit";

/** Each colour has one meaning, everywhere. */
export type Tone =
  | "ink"
  | "muted"
  | "paper"
  | "board"
  | "on"
  | "path"
  | "distractor"
  | "stray"
  | "positive"
  | "negative"
  | "prey"
  | "predator"
  | "shallow"
  | "hierarchical"
  | "deep"
  | "input-augmented"
  | "tied"
  | "square"
  | "neighbours";

export const toneVariable = (tone: Tone): string => `--wirelab-${tone}`;
export const toneColour = (tone: Tone): string => `var(${toneVariable(tone)})`;

/** On the outermost element, where a host page can override them. */
export const tokens = css`
  :host {
    all: initial;
    display: block;
    color-scheme: light dark;
    --wirelab-paper: #ffffff;
    --wirelab-ink: #1b1f27;
    --wirelab-muted: #5a6372;
    --wirelab-line: #d9dde4;
    --wirelab-board: #f0f2f5;
    --wirelab-on: #aab1bd;
    --wirelab-path: #1668cf;
    --wirelab-distractor: #cc3f0a;
    --wirelab-stray: #9a6a00;
    --wirelab-positive: #08796a;
    --wirelab-negative: #9336b0;
    --wirelab-prey: #3b7d00;
    --wirelab-predator: #c2187a;
    --wirelab-shallow: var(--wirelab-positive);
    --wirelab-hierarchical: var(--wirelab-negative);
    --wirelab-deep: var(--wirelab-stray);
    --wirelab-input-augmented: var(--wirelab-negative);
    --wirelab-tied: var(--wirelab-predator);
    --wirelab-square: var(--wirelab-prey);
    --wirelab-neighbours: var(--wirelab-positive);
    --wirelab-gap: 24px;
    font:
      14px/1.4 system-ui,
      sans-serif;
    font-variant-numeric: tabular-nums;
    color: var(--wirelab-ink);
    background: var(--wirelab-paper);
  }
  :host([hidden]) {
    display: none;
  }
  @media (prefers-color-scheme: dark) {
    :host {
      --wirelab-paper: #14171c;
      --wirelab-ink: #e8ebf0;
      --wirelab-muted: #9ca5b4;
      --wirelab-line: #353b46;
      --wirelab-board: #20242c;
      --wirelab-on: #5c6575;
      --wirelab-path: #5aa7ff;
      --wirelab-distractor: #ff8552;
      --wirelab-stray: #e8c14a;
      --wirelab-positive: #43cdb5;
      --wirelab-negative: #d992f2;
      --wirelab-prey: #9bd455;
      --wirelab-predator: #ff74b8;
    }
  }
`;

const thumb = css`
  box-sizing: border-box;
  width: 16px;
  height: 16px;
  border: 2px solid var(--wirelab-paper);
  border-radius: 50%;
  background: var(--wirelab-ink);
`;

/** Text and form controls, for every view. */
export const base = css`
  * {
    box-sizing: border-box;
  }
  p,
  h2,
  h3 {
    margin: 0;
  }
  button,
  select,
  textarea,
  input {
    font: inherit;
    color: inherit;
    accent-color: var(--wirelab-ink);
  }
  button,
  select,
  textarea,
  input[type="text"],
  input[type="number"] {
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border: 1px solid var(--wirelab-line);
    border-radius: 6px;
    background: var(--wirelab-paper);
  }
  input[type="checkbox"] {
    flex: none;
    width: 16px;
    height: 24px;
    margin: 0;
  }
  input[type="range"] {
    appearance: none;
    min-width: 0;
    height: 24px;
    margin: 0;
    background: linear-gradient(var(--wirelab-on) 0 0) center / 100% 2px no-repeat;
    cursor: pointer;
  }
  input::-webkit-slider-thumb {
    appearance: none;
    ${thumb}
  }
  input::-moz-range-thumb {
    ${thumb}
  }
  button,
  select {
    cursor: pointer;
  }
  button:hover:enabled,
  select:hover {
    border-color: var(--wirelab-muted);
  }
  :disabled {
    opacity: 0.45;
    cursor: default;
  }
  :focus-visible {
    outline: 2px solid var(--wirelab-ink);
    outline-offset: 2px;
  }
  button[aria-expanded="true"] {
    font-weight: 600;
  }
  button.primary {
    border-color: var(--wirelab-ink);
    background: var(--wirelab-ink);
    color: var(--wirelab-paper);
    font-weight: 600;
  }
  button.link {
    height: 24px;
    padding: 0;
    border: 0;
    background: none;
    text-decoration: underline;
    text-decoration-color: var(--wirelab-on);
    text-underline-offset: 3px;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .hint {
    color: var(--wirelab-muted);
    font-size: 12px;
  }
  .problem {
    color: var(--wirelab-distractor);
    overflow-wrap: anywhere;
  }
  .good {
    color: var(--wirelab-positive);
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
