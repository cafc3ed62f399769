// A chart as SVG, through Observable Plot. This is the entry of `wirelab-plot.js`.
import * as Plot from "@observablehq/plot";
import type { Axis, Chart, Dot } from "./chart";
import { type Tone, toneColour } from "./theme";

export { boardGif, boardPng } from "./board-file";
export { pngFile, svgFile } from "./chart-file";

declare module "../assets/registry" {
  interface Assets {
    plot: typeof import("./chart-drawing");
  }
}

const MARGINS = { marginTop: 23, marginBottom: 32, marginLeft: 54, marginRight: 112 };
const LABEL_HEIGHT = 13;

export function draw(chart: Chart, width: number, height: number): Element {
  const { x, y, lines, levels, dots = [], cursor } = chart;
  const labels: { tone: Tone; value: number; label: string; end?: number }[] = [
    ...lines.flatMap(({ label, tone, points, bare }) => {
      const [end, value] = points.at(-1) ?? [];
      if (!label || value === undefined) return [];
      return bare
        ? { tone, value, label, end }
        : { tone, value, label: `${label} ${y.format(value)}` };
    }),
    ...levels.map((level) => ({ ...level, label: `${level.label} ${y.format(level.value)}` })),
  ];
  // Labels well inside the frame cannot run into those beside it.
  const inside = labels.filter(({ end }) => end !== undefined && shareOf(end, x) < 0.6);
  const columns = [inside, labels.filter((label) => !inside.includes(label))];
  const empty =
    lines.every(({ points }) => points.length === 0) && dots.length === 0 && cursor === undefined;
  const figure = Plot.plot({
    width,
    height,
    ...MARGINS,
    marginRight: chart.labelRoom ?? MARGINS.marginRight,
    style: { fontSize: "11px", fontFamily: "inherit", overflow: "visible" },
    x: {
      ...scale(x),
      labelAnchor: "center",
      ticks: x.ticks ?? Math.max(2, width / 130),
      tickSize: 3,
    },
    y: { ...scale(y), ticks: y.ticks ?? 4, tickSize: 0, grid: true, clamp: true },
    marks: [
      ...lines.map(
        ({ band, tone }) =>
          band &&
          Plot.areaY(band, { x: "0", y1: "1", y2: "2", fill: toneColour(tone), fillOpacity: 0.15 }),
      ),
      ...lines.map(({ points, tone, dotted }) =>
        dotted ? Plot.dot(points, { r: 2.5, fill: toneColour(tone) }) : undefined,
      ),
      ...lines.map(({ points, tone, label, dashed }) =>
        Plot.line(points, {
          stroke: toneColour(tone),
          strokeWidth: label && !dashed ? 1.8 : 1.2,
          strokeDasharray: dashed ? "4 4" : undefined,
          strokeOpacity: label ? 1 : 0.25,
        }),
      ),
      ...levels.map(({ value, tone, fromPaper }) =>
        fromPaper
          ? Plot.dot([[x.domain[1], value]], {
              symbol: "diamond2",
              r: 4,
              stroke: toneColour(tone),
              fill: toneColour("paper"),
            })
          : Plot.ruleY([value], { stroke: toneColour(tone), strokeDasharray: "4 4" }),
      ),
      cursor === undefined ? undefined : Plot.ruleX([cursor], { strokeOpacity: 0.5 }),
      ...columns
        .flatMap((column) => spreadOut(column, y, height))
        .map(({ label, tone, top, end }) =>
          Plot.text([label], {
            ...(end === undefined ? { frameAnchor: "top-right" } : { frameAnchor: "top", x: end }),
            textAnchor: "start",
            lineAnchor: "middle",
            dx: 9,
            dy: top,
            lineWidth: 10,
            textOverflow: "ellipsis-middle",
            fill: toneColour(tone),
            stroke: toneColour("paper"),
            strokeWidth: 4,
          }),
        ),
      ...dots.flatMap((dot) => dotMarks(dot)),
      empty ? Plot.text(["Nothing is trained yet"], { frameAnchor: "middle" }) : undefined,
    ],
  });
  figure.setAttribute("aria-hidden", "true");
  // A strict content security policy refuses it.
  figure.querySelector("style")?.remove();
  return figure;
}

function dotMarks({ x, y, tone, title, look, onPick }: Dot) {
  const mark = Plot.dot([[x, y]], {
    symbol: look === "paper" ? "diamond2" : "circle",
    r: look === "paper" ? 4 : 3.5,
    stroke: toneColour(tone),
    fill: toneColour(look ? "paper" : tone),
  });
  // Larger than the mark, so that a finger finds it.
  const target = Plot.dot([[x, y]], {
    r: 9,
    fill: "transparent",
    title: () => title,
    className: onPick && "pick",
    render: (index, scales, values, dimensions, context, next) => {
      const group = next?.(index, scales, values, dimensions, context) ?? null;
      if (onPick) group?.addEventListener("click", onPick);
      return group;
    },
  });
  return [mark, target];
}

function scale({ label, domain: [low, high], format, linearBelow, log }: Axis) {
  const type = log ? "log" : linearBelow ? "symlog" : "linear";
  const domain = [low, high > low ? high : low + 1];
  return {
    type,
    constant: linearBelow,
    domain,
    label: `${label}${{ log: " (log scale)", symlog: " (log scale, linear near 0)", linear: "" }[type]}`,
    labelArrow: false,
    tickFormat: format,
  } as const;
}

/** How far along an axis a value lies. */
function shareOf(value: number, { domain: [low, high], linearBelow, log }: Axis): number {
  const scaled = (at: number) =>
    log ? Math.log(at) : linearBelow ? Math.log1p(at / linearBelow) : at;
  return (scaled(value) - scaled(low)) / (scaled(high) - scaled(low));
}

/** Gives each label a place in the frame, as near its value as overlap allows. */
function spreadOut<T extends { value: number }>(labels: T[], y: Axis, height: number) {
  const frame = height - MARGINS.marginTop - MARGINS.marginBottom;
  let above = -LABEL_HEIGHT;
  return [...labels]
    .sort((a, b) => b.value - a.value)
    .map((label, index) => {
      const lowest = frame - (labels.length - 1 - index) * LABEL_HEIGHT;
      const wanted = frame * (1 - shareOf(label.value, y));
      above = Math.min(lowest, Math.max(above + LABEL_HEIGHT, wanted));
      return { ...label, top: above };
    });
}
