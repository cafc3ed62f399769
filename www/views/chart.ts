import { LitElement, css, html } from "lit";
import { property, state } from "lit/decorators.js";
import { loadAsset } from "../assets/load";
import type { Assets } from "../assets/registry";
import { asError } from "../runtime/messages";
import { define } from "./define";
import { percent } from "./format";
import { redrawOnChange } from "./redraw";
import { afterFirstPicture } from "./seen";
import { type Tone, base } from "./theme";

export interface Line {
  tone: Tone;
  points: [x: number, y: number][];
  /** A line with no label is an earlier run, and is faded. */
  label?: string;
  /** The spread around the line. */
  band?: [x: number, low: number, high: number][];
  /** Whether each point is marked. */
  dotted?: boolean;
  /** For a line whose last value is not its outcome: the label is at its end, without that value. */
  bare?: boolean;
  dashed?: boolean;
}

/** One network's place on the chart, or one that the paper reports. */
export interface Dot {
  x: number;
  y: number;
  tone: Tone;
  title: string;
  look?: "hollow" | "paper";
  onPick?: () => void;
}

/** A value to compare with: one of ours, dashed across the chart, or the paper's, as a diamond. */
export interface Level {
  tone: Tone;
  value: number;
  label: string;
  fromPaper?: boolean;
}

export interface Axis {
  label: string;
  domain: [number, number];
  format: (value: number) => string;
  ticks?: number[];
  /** Makes the scale logarithmic above about this value, and still leaves a place for zero. */
  linearBelow?: number;
  /** For x only. */
  log?: boolean;
}

/** For error rates that span the decades from `smallest` up. */
export function rateAxis(label: string, smallest: number): Axis {
  const ticks = [0, ...[1e-5, 1e-4, 1e-3, 0.01, 0.1, 1].filter((tick) => tick >= smallest)];
  return { label, domain: [0, 1], format: percent, ticks, linearBelow: smallest / 5 };
}

export interface Chart {
  x: Axis;
  y: Axis;
  lines: Line[];
  levels: Level[];
  dots?: Dot[];
  cursor?: number;
  /** In pixels, for labels that need less than the usual. */
  labelRoom?: number;
  /** The text equivalent. */
  summary: string;
}

export interface ChartFileLook {
  /** Of the plot, in pixels. */
  width: number;
  height: number;
  isCaptioned: boolean;
}

/** That of the panel that a view stands in. */
export function headingOf(view: Element): string {
  const section = view.closest("section");
  const nodes = [...(section?.querySelector("h2, h3")?.childNodes ?? [])];
  const words = nodes.flatMap((node) => (node instanceof Text ? node.data : []));
  return words.join("").trim() || (section?.getAttribute("aria-label") ?? "Chart");
}

/** Lines with direct labels, and levels to compare them with. */
@define("wirelab-chart")
export class ChartView extends LitElement {
  /** A run reports far more often than its charts change, and a drawing leaves much garbage. */
  @property({
    attribute: false,
    hasChanged: (now, before) => JSON.stringify(now) !== JSON.stringify(before),
  })
  chart?: Chart;
  /** Paragraphs that stand under it in a file. */
  caption?: () => string[];
  @state() private library?: Assets["plot"] | Error;

  static override styles = [
    base,
    css`
      :host {
        display: block;
        height: 178px;
      }
      .pick circle {
        cursor: pointer;
      }
      svg {
        display: block;
        max-width: 100%;
        height: auto;
        color: var(--wirelab-muted);
      }
      text {
        white-space: pre;
      }
    `,
  ];

  constructor() {
    super();
    redrawOnChange(this);
  }

  override firstUpdated(): void {
    void afterFirstPicture().then(this.load);
  }

  async toSvg({ width, height, isCaptioned }: ChartFileLook, title?: string): Promise<Blob> {
    const [{ chart }, heading] = [this, headingOf(this)];
    if (!chart) throw new Error("there is no chart yet");
    const { draw, svgFile } = await loadAsset("plot");
    const figure = draw(chart, width, height);
    if (!isCaptioned) return svgFile(figure, { width, height }, [], chart.summary, []);
    const caveat = this.closest("section")?.querySelector(":is(h2, h3) .hint")?.textContent.trim();
    const titles = [
      title || heading,
      title ? [heading, caveat].filter(Boolean).join(", ") : caveat,
    ];
    return svgFile(
      figure,
      { width, height },
      titles.flatMap((text) => text || []),
      chart.summary,
      this.caption?.() ?? [],
    );
  }

  private load = (): void => {
    loadAsset("plot").then(
      (library) => (this.library = library),
      (thrown: unknown) => (this.library = asError(thrown)),
    );
  };

  override render() {
    const { library, chart, clientWidth, clientHeight } = this;
    if (library instanceof Error) {
      return html`<p class="problem" role="alert">${library.message}</p>
        <button @click=${this.load}>Try again</button>`;
    }
    if (!library || !chart) return undefined;
    // A later chart that looks the same is not drawn, but its handlers are the ones to call.
    const dots = chart.dots?.map((dot, index) => ({
      ...dot,
      onPick: dot.onPick && (() => this.chart?.dots?.[index]?.onPick?.()),
    }));
    // A hidden chart is still drawn, since printing may show it without warning.
    return html`<div role="img" aria-label=${chart.summary}>
      ${library.draw({ ...chart, dots }, clientWidth || 560, clientHeight || 178)}
    </div>`;
  }
}
