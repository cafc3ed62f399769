// A table of figures, which scrolls sideways by itself where it must.
import { css, html, nothing } from "lit";

export const tableStyles = css`
  .scrolls {
    overflow-x: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 12px;
  }
  th,
  td {
    height: 26px;
    padding: 0 0 0 6px;
    border-bottom: 1px solid var(--wirelab-line);
    font-weight: 400;
    text-align: right;
  }
  tr > :first-child {
    padding: 0;
    text-align: left;
  }
  thead,
  .paper {
    color: var(--wirelab-muted);
  }
  td.own {
    font-weight: 700;
  }
`;

export function headAndBody(headings: string[], rows: unknown[]) {
  return html`<thead>
      <tr>
        ${headings.map((heading) => (heading ? html`<th scope="col">${heading}</th>` : html`<td></td>`))}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>`;
}

export function table(name: string, headings: string[], rows: unknown[]) {
  return html`<div class="scrolls" role="group" aria-label=${name} tabindex="0">
    <table>
      ${headAndBody(headings, rows)}
    </table>
  </div>`;
}

export const cell = (content: unknown, look?: string, columns?: number) =>
  html`<td class=${look ?? nothing} colspan=${columns ?? nothing}>${content}</td>`;

export const cells = (contents: unknown[]) => contents.map((content) => cell(content));

export const tableRow = (name: unknown, ...cells: unknown[]) =>
  html`<tr>
    <th scope="row">${name}</th>
    ${cells}
  </tr>`;
