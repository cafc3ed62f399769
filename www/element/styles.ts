import { css } from "lit";
import { base, tokens } from "../views/theme";

const own = css`
  /* A lab follows its container, so this is all the width it has in a layout that shrinks to fit. */
  .width {
    display: grid;
    grid-template-columns: minmax(0, calc(var(--columns) * 320px));
  }
  /* A grid counts the frame's margins, and draws no white space in the host's font. */
  .fitted {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
  }
  .inset {
    --inset: 0px;
  }
  /* The colour of a page that paints none, for colours.ts to read. */
  .bare {
    color: Canvas;
  }
  .notice {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 10px;
    min-height: var(--wirelab-loading-height, 160px);
    padding: 16px;
    text-align: center;
  }
  .title,
  .question {
    margin-bottom: 8px;
    font-size: 17px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .question {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 6px 16px;
  }
  .question p {
    flex: 1 1 16em;
  }
  .question button {
    min-width: 160px;
    white-space: nowrap;
    height: 32px;
    font-size: 14px;
    font-weight: 600;
  }
  .dropping {
    outline: 2px dashed var(--wirelab-muted);
    outline-offset: 4px;
  }
  .message {
    position: sticky;
    bottom: 12px;
    gap: 16px;
    width: fit-content;
    margin: 8px auto 0;
    padding: 8px 14px;
    border: 1px solid var(--wirelab-line);
    border-radius: 8px;
    background: var(--wirelab-paper);
    box-shadow: 0 2px 12px rgb(0 0 0 / 18%);
  }
  .message button {
    flex: none;
  }
  @media print {
    .frame {
      break-inside: avoid;
    }
  }
`;

/** For a figure on another colour than its own. */
export const card = css`
  :host {
    border-radius: 10px;
  }
  .inset {
    --inset: 12px;
    padding: var(--inset);
  }
  /* The lab pads itself, so that a dark switch never tips it into another layout. */
  .inset > :not(p, div) {
    margin-inline: calc(-1 * var(--inset));
  }
`;

export const elementStyles = [tokens, base, own];
