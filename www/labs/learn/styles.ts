import { css } from "lit";

export const learnStyles = css`
  .tasks {
    grid-column: 1 / -1;
    flex-flow: row wrap;
    align-items: center;
  }
  .tasks button {
    text-transform: capitalize;
  }
  .tasks button:last-of-type {
    text-transform: none;
  }
  .tasks p {
    margin-left: 10px;
  }
  .actions .row {
    flex-wrap: wrap;
  }
  .small {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 124px));
    gap: 10px;
    padding: 2px;
  }
  .examples.drawn .small {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  .tabs,
  .links {
    flex-wrap: wrap;
    gap: 4px;
  }
  .links {
    gap: 0 14px;
  }
  .tabs button {
    width: 28px;
    padding: 0;
  }
  .understood {
    overflow-wrap: anywhere;
  }
  .board {
    width: min(100%, var(--wirelab-board-size, 520px));
    justify-self: center;
  }
  .board header.row {
    justify-content: start;
  }
  .board header input {
    width: 62px;
    padding-right: 2px;
  }
  .board header .hint {
    overflow: hidden;
    white-space: nowrap;
    text-overflow: ellipsis;
  }
  .framed {
    position: relative;
    outline: 2px solid var(--wirelab-line);
  }
  .framed.good {
    outline-color: var(--wirelab-positive);
  }
  .framed .overlay {
    inset: 0;
  }
  .verdict {
    min-height: 1.4em;
  }
  .verdict .hint {
    display: block;
  }
  .outcome .key {
    min-height: 2.8em;
  }
  .verdict b {
    font-weight: 600;
  }
  .wiring header.row,
  .examples header.row {
    flex: none;
  }
  .chart wirelab-chart {
    height: 150px;
  }
  .chart .scrubber:has(input:disabled) {
    visibility: hidden;
  }
  .chart .scrubber output {
    width: 124px;
    white-space: nowrap;
  }
  @container (width >= 980px) {
    .all .board {
      grid-area: 2 / 2 / span 2 / span 2;
    }
    .all .chart {
      grid-area: 3 / 1;
    }
    .all .wiring {
      grid-area: 2 / 4 / span 2;
    }
    .panels.all {
      grid-template-rows: auto auto 1fr;
      row-gap: 8px;
    }
  }
  @container (660px <= width < 980px) {
    .all .board {
      grid-area: 2 / 1 / span 2 / span 2;
    }
    .all .wiring {
      grid-area: 2 / 3;
    }
    .all .chart {
      grid-column: 1 / -1;
    }
  }
  @container (width < 660px) {
    /* The first screen has the question, Train and the board. */
    .tasks {
      order: -4;
      gap: 4px;
    }
    .tasks button {
      padding: 0 6px;
      font-size: 13px;
    }
    .tasks p {
      margin: 0;
    }
    .all .wiring > .actions {
      display: contents;
    }
    .all .actions > * {
      grid-column: 1 / -1;
      order: -1;
    }
    .all .actions > .row {
      order: -3;
      margin-block: -6px;
    }
    .board {
      order: -2;
    }
    .examples {
      grid-column: 1 / -1;
    }
    .examples.drawn {
      order: -4;
    }
    .examples .small {
      grid-template-columns: repeat(4, minmax(0, 1fr));
    }
  }
`;
