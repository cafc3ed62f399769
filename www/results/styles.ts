import { css } from "lit";
import { base, tokens } from "../views/theme";

const own = css`
  .frame {
    container-type: inline-size;
    min-height: 100vh;
    padding-bottom: 48px;
  }
  a {
    color: inherit;
    text-decoration-color: var(--wirelab-on);
    text-underline-offset: 3px;
  }
  h2 {
    margin: 36px 0 8px;
    font-size: 18px;
  }
  h3 {
    font-size: 14px;
    font-weight: 600;
  }
  h3 .hint {
    margin-left: 4px;
    font-weight: 400;
  }
  .tally,
  .files {
    flex-wrap: wrap;
    gap: 4px 20px;
    margin-top: 10px;
  }
  .tally:first-child {
    column-gap: 8px;
  }
  .tally [aria-pressed="true"] {
    border-color: var(--wirelab-ink);
    background: var(--wirelab-board);
  }
  .tally + h2 {
    margin-top: 20px;
  }
  .figures {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr));
    gap: 16px var(--wirelab-gap);
    margin: 12px 0 20px;
  }
  .summary,
  .key {
    max-width: 52em;
    margin-bottom: 8px;
  }
  .summary {
    font-size: 16px;
  }
  details {
    border-top: 1px solid var(--wirelab-line);
  }
  summary {
    padding: 8px 0;
    font-weight: 600;
    cursor: pointer;
  }
  wirelab-chart {
    height: 250px;
  }
  .maps {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 6px;
    margin-top: 6px;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 13px;
  }
  .claims {
    table-layout: fixed;
  }
  th,
  td {
    padding: 6px 16px 6px 0;
    border-bottom: 1px solid var(--wirelab-line);
    font-weight: 400;
    text-align: left;
    vertical-align: baseline;
  }
  thead {
    color: var(--wirelab-muted);
    font-size: 12px;
  }
  .claims thead th {
    width: 8%;
  }
  .claims thead th:nth-child(1) {
    width: 24%;
  }
  .claims thead th:nth-child(3) {
    width: 37%;
  }
  .claims thead th:last-child {
    width: 12%;
  }
  code {
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .verdict {
    font-weight: 600;
  }
  .verdict.open {
    color: var(--wirelab-muted);
  }
  .prose {
    max-width: 52em;
  }
  .prose h3 {
    margin-top: 8px;
  }
  .prose ul {
    margin: 4px 0 12px;
    padding-left: 20px;
  }
  .prose li {
    margin: 4px 0;
  }
  @container (width < 760px) {
    .claims,
    .claims :is(tbody, th) {
      display: block;
    }
    .claims thead {
      display: none;
    }
    .claims tr {
      display: grid;
      gap: 2px;
      padding: 10px 0;
      border-bottom: 1px solid var(--wirelab-line);
    }
    .claims :is(th, td) {
      padding: 0;
      border: 0;
    }
    .claims th a {
      font-weight: 600;
    }
    .claims td {
      display: grid;
      grid-template-columns: 112px minmax(0, 1fr);
    }
    .claims td::before {
      content: attr(data-heading);
      color: var(--wirelab-muted);
    }
  }
`;

export const resultsStyles = [tokens, base, own];
