// One unit's incoming weights, and its activity over time.
import { css, html } from "lit";
import type { Incoming, Unit } from "../runtime/core-types";
import "./board";
import { decimal } from "./format";
import { type Picture, signedCell } from "./picture";
import { traceView } from "./trace";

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

function trace({ activity, first_step: start }: Unit, now: number, time: string) {
  return traceView({
    series: [{ tone: "ink", values: activity }],
    start,
    steps: [start, start + activity.length - 1],
    levels: [-1, 1],
    now,
    caption: `activity by ${time}`,
    summary: `Activity ${decimal(activity[now - start] ?? 0)} at ${time} ${now}`,
  });
}
