// w, α, b and β, by hand and learned, and the three inequalities for each.
import { css, html } from "lit";
import type { Inequality, TagReading } from "../../runtime/core-types";
import { decimal, percent } from "../../views/format";
import { cells, headAndBody, tableRow } from "../../views/table";
import type { Shown } from "../common/player";

const INEQUALITIES = [
  ["One neighbour tags", "b − 2w + α > 0"],
  ["None does not", "b − 4w + α < 0"],
  ["Off stays off", "b + 4w − α < 0"],
];

export const weightsTableStyles = css`
  table {
    width: 100%;
    table-layout: fixed;
    border-collapse: collapse;
    font-size: 12px;
  }
  th,
  td {
    padding: 1px 0 1px 3px;
    font-weight: 400;
    text-align: right;
    white-space: nowrap;
  }
  thead th,
  tbody th {
    color: var(--wirelab-muted);
  }
  tr > :first-child {
    padding-left: 0;
    text-align: left;
  }
  .values tr > :first-child {
    width: 52px;
  }
  .values thead th:not(:first-child),
  .values td {
    text-align: center;
  }
  .values input[type="number"] {
    width: 100%;
    height: 24px;
    padding: 0 2px;
    text-align: center;
    appearance: textfield;
  }
  .values input::-webkit-inner-spin-button {
    display: none;
  }
  .checks thead th:not(:first-child) {
    width: 62px;
  }
  .checks tbody th {
    line-height: 1.2;
    padding-block: 2px;
  }
  .checks i {
    display: block;
    color: var(--wirelab-ink);
    font-style: normal;
  }
`;

export function weightsTable(
  inputs: unknown[],
  hand?: TagReading | null,
  learned?: TagReading | null,
) {
  const { w, alpha, b, beta } = learned?.mean ?? {};
  const found = [w, alpha, b, beta].map((value) => (value === undefined ? "–" : decimal(value)));
  const values = [tableRow("By hand", cells(inputs)), tableRow("Learned", cells(found))];
  const checks = INEQUALITIES.map(([meaning, formula], index) =>
    tableRow(
      html`${meaning}<i>${formula}</i>`,
      [hand, learned].map((it) => check(it?.inequalities[index])),
    ),
  );
  return html`<table class="values">
      ${headAndBody(["", "w", "α", "b", "β"], values)}
    </table>
    <table class="checks">
      ${headAndBody(["", "By hand", "Learned"], checks)}
    </table>`;
}

function check(inequality?: Inequality) {
  if (!inequality) return html`<td>–</td>`;
  const { value, holds } = inequality;
  if (holds > 0 && holds < 1)
    return html`<td>${percent(Math.floor(100 * holds) / 100)}<br />of pixels</td>`;
  return html`<td class=${holds ? "good" : "problem"}>
    ${decimal(value)}
    <span role="img" aria-label=${holds ? "holds" : "fails"}>${holds ? "✓" : "✗"}</span>
  </td>`;
}

/** Why the hand-set weights are wrong on the board as it ends, if they are. */
export function handAdvice(shown?: Shown<"edge">): string | undefined {
  if (!shown?.overview || shown.frame.step !== shown.rest) return undefined;
  if (shown.overview.inequalities.some(({ holds }) => holds < 1))
    return "The weights by hand break an inequality.";
  return shown.frame.wrong.some(Boolean)
    ? "All three hold, and the board is still wrong. They assume that every unit is at ±1, which needs a larger β or wider margins."
    : undefined;
}
