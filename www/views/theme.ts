import { css, unsafeCSS } from "lit";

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

/** These take another's colour. */
const ALIASES = {
  shallow: "positive",
  hierarchical: "negative",
  deep: "stray",
  "input-augmented": "negative",
  tied: "predator",
  neighbours: "positive",
} as const;

const ON_LIGHT = {
  paper: "#ffffff",
  ink: "#1b1f27",
  muted: "#5a6372",
  line: "#d9dde4",
  board: "#f0f2f5",
  on: "#aab1bd",
  path: "#1668cf",
  distractor: "#cc3f0a",
  stray: "#9a6a00",
  positive: "#08796a",
  negative: "#9336b0",
  prey: "#3b7d00",
  predator: "#c2187a",
  square: "#3d5fc4",
};

const ON_DARK: typeof ON_LIGHT = {
  paper: "#14171c",
  ink: "#e8ebf0",
  muted: "#9ca5b4",
  line: "#353b46",
  board: "#20242c",
  on: "#5c6575",
  path: "#5aa7ff",
  distractor: "#ff8552",
  stray: "#e8c14a",
  positive: "#43cdb5",
  negative: "#d992f2",
  prey: "#9bd455",
  predator: "#ff74b8",
  square: "#93a9ff",
};

const aliased = (colour: (tone: keyof typeof ON_LIGHT & Tone) => string) =>
  Object.fromEntries(
    Object.entries(ALIASES).map(([alias, tone]) => [alias, colour(tone)]),
  ) as Record<keyof typeof ALIASES, string>;

/** For files, which have no variables. */
export const LIGHT = { ...ON_LIGHT, ...aliased((tone) => ON_LIGHT[tone]) };

const variables = (colours: Record<string, string>) =>
  unsafeCSS(
    Object.entries(colours)
      .map(([name, colour]) => `--wirelab-${name}: ${colour};`)
      .join(""),
  );

const scheme = (name: "light" | "dark", colours: typeof ON_LIGHT) => css`
  :host {
    ${variables(colours)}
  }
  .frame {
    color-scheme: ${unsafeCSS(name)};
  }
  /* A contrast theme gives the paper and the ink, and the colours that have a meaning stay. */
  @media (forced-colors: active) {
    :host {
      ${variables({ paper: "Canvas", ink: "CanvasText", muted: "CanvasText", line: "CanvasText" })}
    }
  }
`;

/** After `tokens`, one of these decides the colours. */
export const SCHEMES = { light: scheme("light", ON_LIGHT), dark: scheme("dark", ON_DARK) };

/** On the outermost element, where a host page can override them. */
export const tokens = css`
  :host {
    all: initial;
    display: block;
    color-scheme: inherit;
    ${variables(aliased(toneColour))}
    --wirelab-gap: 24px;
    background: var(--wirelab-paper);
  }
  :host([hidden]) {
    display: none;
  }
  /* A host's rule such as * {…} reaches the element, and must be inherited no further. */
  .frame {
    all: initial;
    display: block;
    position: relative;
    direction: ltr;
    visibility: inherit;
    pointer-events: inherit;
    forced-color-adjust: none;
    transform-origin: top;
    font:
      14px/1.4 system-ui,
      sans-serif;
    font-variant-numeric: tabular-nums;
    color: var(--wirelab-ink);
    -webkit-print-color-adjust: exact;
    print-color-adjust: exact;
  }
  ${SCHEMES.light}
  @media (prefers-color-scheme: dark) {
    ${SCHEMES.dark}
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
  @media (forced-colors: active) {
    input[type="range"] {
      background-image: linear-gradient(var(--wirelab-ink) 0 0);
    }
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
  :disabled,
  [aria-disabled="true"] {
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
