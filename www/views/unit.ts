// One unit's incoming weights, and its activity over time.
import { css, html, svg } from "lit";
import type { Incoming, Unit } from "../runtime/core-types";
import "./board";
import { decimal } from "./format";
import { type Picture, signedCell } from "./picture";

export const unitStyles = css`
  .incoming {
    display: flex;
    gap: 12px;
    margin: 4px 0 8px;
  }
  .incoming > div {
    width: 76px;
  }
  .incoming .scale {
    flex: 1;
  }
  .incoming .negative {
    color: var(--wirelab-negative);
  }
  .trace {
    display: block;
    width: 100%;
    height: 64px;
    overflow: visible;
    fill: none;
    stroke: var(--wirelab-line);
  }
  .trace text {
    fill: var(--wirelab-muted);
    stroke: none;
    font-size: 11px;
  }
  .trace polyline {
    stroke: var(--wirelab-ink);
    stroke-width: 1.5;
    stroke-linejoin: round;
  }
  .trace circle {
    fill: var(--wirelab-ink);
    stroke: none;
  }
`;

/** `time` names a step: "step" or "layer". */
export function unitView(unit: Unit, step: number, time: string) {
  const largest = Math.max(
    ...unit.incoming.flatMap(({ weights }) => weights.map((w) => Math.abs(w ?? 0))),
  );
  const maps = unit.incoming.map((path) => {
    const name = `from ${path.from === "previous" ? `last ${time}` : "the input"}`;
    return html`<div>
      <wirelab-picture
        label="Weights ${name}: ${listed(path)}"
        .picture=${weightPicture(path, largest)}
        .selected=${path.columns > 5 ? path.own : undefined}
      ></wirelab-picture>
      <p class="hint">${name.replace("from ", "")}</p>
    </div>`;
  });
  return html`
    <div class="incoming">
      ${maps}
      <p class="hint scale">
        <span class="good">■</span> up to ${decimal(largest)}<br />
        <span class="negative">■</span> to ${decimal(-largest)}<br />
        bias ${decimal(unit.bias)}
      </p>
    </div>
    ${trace(unit, step, time)}
  `;
}

function weightPicture({ columns, weights }: Incoming, largest: number): Picture {
  return {
    rows: weights.length / columns,
    columns,
    cell: (pixel) => (weights[pixel] ? signedCell(weights[pixel], largest) : undefined),
  };
}

function listed({ weights }: Incoming): string {
  const wired = weights.filter((weight) => weight !== null);
  return wired.length > 24 ? `${wired.length} of them` : wired.map(decimal).join(", ") || "none";
}

function trace({ activity, first_step: first }: Unit, step: number, time: string) {
  const [left, right, last] = [20, 268, first + activity.length - 1];
  const x = (at: number) => left + ((right - left) * (at - first)) / Math.max(1, last - first);
  const y = (value: number) => 26 - 20 * (Math.max(-1, Math.min(1, value)) || 0);
  const now = activity[step - first] ?? 0;
  const levels = [1, -1].map(
    (level) => svg`<path d="M${left} ${y(level)}H${right}" />
      <text x="0" y=${y(level) + 4}>${level > 0 ? "+1" : "−1"}</text>`,
  );
  return html`
    <svg
      class="trace"
      viewBox="0 0 272 64"
      preserveAspectRatio="xMinYMid"
      role="img"
      aria-label="Activity ${decimal(now)} at ${time} ${step}"
    >
      ${levels}
      <polyline
        points=${activity.map((value, index) => `${x(first + index)},${y(value)}`).join(" ")}
      />
      <circle cx=${x(step)} cy=${y(now)} r="3" />
      <text x=${left} y="62">${first}</text>
      <text x=${(left + right) / 2} y="62" text-anchor="middle">activity by ${time}</text>
      <text x=${right} y="62" text-anchor="end">${last}</text>
    </svg>
  `;
}
