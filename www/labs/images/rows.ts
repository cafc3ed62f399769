// Images in a row, and under them each network's reconstructions and guesses.
import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { DataInfo } from "../../runtime/core-types";
import "../../views/board";
import { type Tone, toneColour } from "../../views/theme";
import { greyPicture } from "./pictures";

/** The drawing, and then test images. */
export const COLUMNS = 8;

export interface ImageRow {
  name: string;
  tone: Tone;
  /** Image after image. */
  pixels?: Uint8Array;
  classes?: (number | undefined)[];
}

export const imageRowStyles = css`
  .gallery {
    display: grid;
    grid-template-columns: 64px repeat(${COLUMNS}, minmax(0, 1fr));
    gap: 4px;
    align-items: center;
  }
  .gallery > b {
    font-size: 12px;
    font-weight: 600;
    line-height: 1.2;
  }
  .gallery > div {
    position: relative;
    aspect-ratio: 1;
    background: var(--wirelab-board);
  }
  .gallery i {
    position: absolute;
    inset: auto 0 0 auto;
    max-width: 100%;
    padding: 0 3px;
    overflow-wrap: anywhere;
    background: var(--wirelab-paper);
    font-size: 11px;
    font-style: normal;
    line-height: 1.1;
  }
  @container (width < 660px) {
    .gallery {
      grid-template-columns: 52px repeat(5, minmax(0, 1fr));
    }
    .gallery > .extra {
      display: none;
    }
  }
`;

/** The first row is the truth. `drawn` says whether the first column has anything in it. */
export function imageRows(
  { rows, columns, classes: names }: DataInfo,
  all: ImageRow[],
  drawn: boolean,
) {
  const size = rows * columns;
  const cell = ({ name, pixels, classes }: ImageRow, index: number) => {
    const extra = index >= 5 ? "extra" : "";
    if (!pixels || pixels.length <= index * size || (index === 0 && !drawn))
      return html`<div class=${extra}></div>`;
    const [guess, truth] = [classes?.[index], all[0]?.classes?.[index]];
    const wrong = guess !== undefined && truth !== undefined && guess !== truth;
    const caption = guess === undefined ? "" : `${names[guess] ?? ""}${wrong ? " ✗" : ""}`;
    return html`<div class=${extra}>
      <wirelab-picture
        label="${name}, ${index === 0 ? "your drawing" : `test image ${index}`}${caption && ":"} ${caption}"
        .picture=${guard([pixels], () => greyPicture(pixels.subarray(index * size), rows, columns))}
      ></wirelab-picture>
      ${caption ? html`<i class=${wrong ? "problem" : ""} aria-hidden="true">${caption}</i>` : nothing}
    </div>`;
  };
  const row = (row: ImageRow) =>
    html`<b .style=${`color: ${toneColour(row.tone)}`}>${row.name}</b
      >${Array.from({ length: COLUMNS }, (_, index) => cell(row, index))}`;
  return html`<div class="gallery">${all.map(row)}</div>`;
}
