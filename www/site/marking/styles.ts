import { css } from "lit";

export const markingStyles = css`
  .frame {
    padding-bottom: 48px;
  }
  h1 {
    margin: 32px 0 6px;
    font-size: 23px;
    letter-spacing: -0.01em;
  }
  h2 {
    font-size: 16px;
  }
  a {
    color: inherit;
    text-underline-offset: 3px;
  }
  .lead {
    max-width: 52em;
    color: var(--wirelab-muted);
  }
  .places {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr));
    gap: 16px;
    margin: 16px 0;
  }
  section {
    display: grid;
    gap: 8px;
    padding: 16px;
    border: 1px dashed var(--wirelab-on);
    border-radius: 8px;
    overflow-wrap: anywhere;
  }
  .row {
    flex-wrap: wrap;
    gap: 8px 16px;
  }
  .status p {
    flex-basis: 280px;
  }
  input[type="number"] {
    width: 72px;
    margin-left: 4px;
  }
  .scrolls {
    margin-top: 12px;
    overflow-x: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 13px;
  }
  th,
  td {
    max-width: 260px;
    padding: 6px 16px 6px 0;
    border-bottom: 1px solid var(--wirelab-line);
    text-align: left;
    vertical-align: top;
    overflow-wrap: break-word;
  }
  thead th {
    color: var(--wirelab-muted);
    font-weight: 400;
  }
  .verdict {
    white-space: nowrap;
  }
  /* Seven columns do not fit, so each submission becomes a card. */
  @media (width < 940px) {
    thead,
    td[data-heading]:not(:has(div)) {
      display: none;
    }
    tr {
      display: grid;
      gap: 4px;
      padding: 10px 0;
      border-top: 1px solid var(--wirelab-line);
    }
    th,
    td {
      max-width: none;
      padding: 0;
      border: 0;
      overflow-wrap: anywhere;
    }
    td[data-heading]::before {
      content: attr(data-heading);
      color: var(--wirelab-muted);
      font-size: 12px;
    }
  }
`;
