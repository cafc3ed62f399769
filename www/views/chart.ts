import { LitElement, css, html } from "lit";
import { property, state } from "lit/decorators.js";
import type { Assets } from "../assets/deliver";
import { loadAsset } from "../assets/load";
import { asError } from "../runtime/messages";
import { define } from "./define";
import { percent, short } from "./format";
import { redrawOnChange } from "./redraw";
import { type Tone, base, toneColour } from "./theme";

export interface Line {
  tone: Tone;
  points: [x: number, y: number][];
  /** A line with no label is an earlier run, and is faded. */
  label?: string;
}

/** A value to compare with: one of ours, dashed across the chart, or the paper's, as a diamond. */
export interface Level {
  tone: Tone;
  value: number;
  label: string;
  fromPaper?: boolean;
}

export interface Chart {
  xLabel: string;
  xEnd: number;
  lines: Line[];
  levels: Level[];
  cursor?: number;
  /** The text equivalent. */
  summary: string;
}

const HEIGHT = 178;
const MARGINS = { marginTop: 20, marginBottom: 32, marginLeft: 44, marginRight: 112 };
const LABEL_HEIGHT = 13;

/** Error rates, on a log scale that also has a place for zero. */
@define("wirelab-chart")
export class ChartView extends LitElement {
  @property({ attribute: false }) chart?: Chart;
  @state() private library?: Assets["plot"] | Error;

  static override styles = [
    base,
    css`
      :host {
        display: block;
        height: ${HEIGHT}px;
      }
      svg {
        display: block;
        color: var(--wirelab-muted);
      }
    `,
  ];

  constructor() {
    super();
    redrawOnChange(this);
  }

  override firstUpdated(): void {
    this.load();
  }

  private load = (): void => {
    loadAsset("plot").then(
      (library) => (this.library = library),
      (thrown: unknown) => (this.library = asError(thrown)),
    );
  };

  override render() {
    const { library, chart, clientWidth } = this;
    if (library instanceof Error) {
      return html`<p class="problem" role="alert">${library.message}</p>
        <button @click=${this.load}>Try again</button>`;
    }
    if (!library || !chart || clientWidth === 0) return undefined;
    return html`<div role="img" aria-label=${chart.summary}>
      ${draw(library, chart, clientWidth)}
    </div>`;
  }
}

function draw(Plot: Assets["plot"], chart: Chart, width: number): Element {
  const { xEnd, lines, levels, cursor } = chart;
  const labels = [
    ...lines.flatMap(({ label, tone, points }) => {
      const value = points.at(-1)?.[1];
      return label && value !== undefined
        ? [{ tone, value, label: `${label} ${percent(value)}` }]
        : [];
    }),
    ...levels.map((level) => ({ ...level, label: `${level.label} ${percent(level.value)}` })),
  ];
  const figure = Plot.plot({
    width,
    height: HEIGHT,
    ...MARGINS,
    style: { fontSize: "11px", fontFamily: "inherit", overflow: "visible" },
    x: {
      domain: [0, Math.max(1, xEnd)],
      label: chart.xLabel,
      labelAnchor: "center",
      labelArrow: false,
      ticks: Math.max(2, width / 130),
      tickFormat: short,
      tickSize: 3,
    },
    y: {
      type: "symlog",
      constant: ZERO_BAND,
      domain: [0, 1],
      ticks: [0, 0.001, 0.01, 0.1, 1],
      label: "Pixels wrong",
      labelArrow: false,
      tickFormat: percent,
      tickSize: 0,
      grid: true,
    },
    marks: [
      ...lines.map(({ points, tone, label }) =>
        Plot.line(points, {
          stroke: toneColour(tone),
          strokeWidth: label ? 1.8 : 1.2,
          strokeOpacity: label ? 1 : 0.25,
        }),
      ),
      ...levels.map(({ value, tone, fromPaper }) =>
        fromPaper
          ? Plot.dot([[xEnd, value]], {
              symbol: "diamond2",
              r: 4,
              stroke: toneColour(tone),
              fill: toneColour("paper"),
            })
          : Plot.ruleY([value], { stroke: toneColour(tone), strokeDasharray: "4 4" }),
      ),
      cursor === undefined ? undefined : Plot.ruleX([cursor], { strokeOpacity: 0.5 }),
      ...spreadOut(labels).map(({ label, tone, y }) =>
        Plot.text([label], {
          frameAnchor: "top-right",
          textAnchor: "start",
          lineAnchor: "middle",
          dx: 9,
          dy: y,
          fill: toneColour(tone),
        }),
      ),
    ],
  });
  figure.setAttribute("aria-hidden", "true");
  return figure;
}

/** Below about this rate the scale is linear. */
const ZERO_BAND = 2e-4;

/** Gives each label a height in the frame, as near its value as overlap allows. */
function spreadOut<T extends { value: number }>(labels: T[]): (T & { y: number })[] {
  const frame = HEIGHT - MARGINS.marginTop - MARGINS.marginBottom;
  const height = (value: number) => Math.log1p(value / ZERO_BAND) / Math.log1p(1 / ZERO_BAND);
  let above = -Infinity;
  return [...labels]
    .sort((a, b) => b.value - a.value)
    .map((label, index) => {
      const lowest = frame - (labels.length - 1 - index) * LABEL_HEIGHT;
      above = Math.min(lowest, Math.max(above + LABEL_HEIGHT, frame * (1 - height(label.value))));
      return { ...label, y: above };
    });
}
