// A rule's table, with a button for each answer in it.
import { css, html } from "lit";
import type { Explanation, TableRow } from "../../runtime/core-types";
import { plural } from "../../views/format";
import { table, tableRow } from "../../views/table";

/** With more patterns of neighbours than this, the table is a list. */
const MOST_COLUMNS = 13;

export const ruleTableStyles = css`
  .scrolls {
    max-height: 360px;
  }
  .rows :is(td, thead th:not(:first-child)) {
    padding: 1px;
    text-align: center;
  }
  td button {
    border-color: var(--wirelab-muted);
    width: 38px;
    height: 24px;
    padding: 0;
    font-size: 12px;
  }
  td button[aria-pressed="true"] {
    border-color: var(--wirelab-path);
    box-shadow: none;
    background: color-mix(in srgb, var(--wirelab-path) 22%, var(--wirelab-paper));
  }
  td button.unseen-case:not(.edited) {
    border: 1px dashed var(--wirelab-on);
    background: none;
    color: var(--wirelab-muted);
    font-style: italic;
  }
  td button.edited {
    font-weight: 700;
    text-decoration: underline;
  }
  td button.fires {
    box-shadow: 0 0 0 2px var(--wirelab-ink);
  }
`;

export const caseKey = ({ pixel, own, neighbours }: TableRow) =>
  `${pixel} ${own.map(Number).join("")} ${neighbours.join(",")}`;

export const stateText = (channels: boolean[]) =>
  channels.map((on) => (on ? "on" : "off")).join("/");

const subjectText = ({ pixel, own }: TableRow) =>
  `${pixel.charAt(0).toUpperCase()}${pixel.slice(1)}, ${stateText(own)}`;

function neighboursText({ own, neighbours }: TableRow, offsets: Explanation["offsets"]): string {
  if (neighbours.length === own.length) return neighbours.join("/");
  const arrow = ([down, right]: [number, number]) =>
    Math.max(Math.abs(down), Math.abs(right)) > 1
      ? `(${down},${right})`
      : "↖↑↗← →↙↓↘".charAt(3 * down + right + 4);
  const inChannel = (_: unknown, channel: number) =>
    offsets
      .filter((_, tap) => neighbours[tap * own.length + channel])
      .map(arrow)
      .join("") || "none";
  return own.map(inChannel).join("/");
}

export function caseText(row: TableRow, offsets: Explanation["offsets"]): string {
  const [count = 0, ...others] = row.neighbours;
  const around =
    others.length > 0 ? `neighbours ${neighboursText(row, offsets)}` : plural(count, "neighbour");
  return `${subjectText(row)}, with ${around} on`;
}

/** `rows` are the network's own, with any edits. `firing` is an index into them. */
export function ruleTable(
  { table: read, offsets }: Explanation,
  rows: TableRow[],
  firing: number | undefined,
  flip: (row: number, channel: number) => void,
) {
  const cell = (index: number, channel = 0) => {
    const [row, own] = [rows[index], read[index]];
    if (!row || !own) return html`<td></td>`;
    const isOn = !!row.next[channel];
    const looks = {
      "unseen-case": !own.seen,
      edited: isOn !== own.next[channel],
      fires: index === firing,
    };
    const look = Object.entries(looks).flatMap(([name, holds]) => (holds ? name : []));
    const name = `${caseText(row, offsets)}${row.next.length > 1 ? `, channel ${channel + 1}` : ""}${own.seen ? "" : ", never seen"}`;
    return html`<td>
      <button
        class=${look.join(" ")}
        aria-label="${name}: ${stateText([isOn])}"
        aria-pressed=${isOn}
        @click=${() => flip(index, channel)}
      >
        ${stateText([isOn])}
      </button>
    </td>`;
  };
  const [subjects, patterns] = [
    rows.map(subjectText),
    rows.map((row) => neighboursText(row, offsets)),
  ];
  const columns = [...new Set(patterns)].sort((a, b) => Number(a) - Number(b) || 0);
  if (rows[0]?.own.length === 1 && columns.length <= MOST_COLUMNS) {
    const at = (subject: string, pattern: string) =>
      subjects.findIndex((it, index) => it === subject && patterns[index] === pattern);
    const lines = [...new Set(subjects)].map((subject) =>
      tableRow(
        subject,
        columns.map((pattern) => cell(at(subject, pattern))),
      ),
    );
    return table("The rule's table", ["Neighbours on:", ...columns], lines);
  }
  const lines = rows.map((row, index) =>
    tableRow(
      caseText(row, offsets),
      row.next.map((_, channel) => cell(index, channel)),
    ),
  );
  return table(
    "The rule's table",
    ["Case", ...(rows[0]?.next ?? []).map((_, at) => `Channel ${at + 1}`)],
    lines,
  );
}
