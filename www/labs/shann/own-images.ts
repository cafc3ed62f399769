// What was understood of the reader's own files, with a few of their images to check it by.
import { css, html } from "lit";
import { guard } from "lit/directives/guard.js";
import type { ImageSet } from "../../runtime/image-sets";
import "../../views/board";
import { greyPicture } from "../images/pictures";

const SHOWN = 8;

export const ownImagesStyles = css`
  .understood {
    flex-basis: 100%;
    margin: 0;
    overflow-wrap: anywhere;
  }
  .examples {
    display: flex;
    flex-basis: 100%;
    flex-wrap: wrap;
    gap: 8px;
    margin-block: 6px;
  }
  .examples figure {
    width: 56px;
    margin: 0;
    text-align: center;
    overflow-wrap: anywhere;
  }
`;

/** One of each class first. */
function examples({ info, test }: ImageSet) {
  const { rows, columns, classes } = info;
  const firsts = classes.map((_, label) => test.labels.indexOf(label)).filter((at) => at >= 0);
  const chosen = new Set([...firsts, ...test.labels.subarray(0, SHOWN).keys()]);
  return [...chosen].slice(0, SHOWN).map((at) => {
    const name = classes[test.labels[at] ?? 0] ?? "";
    const picture = greyPicture(test.images.subarray(at * rows * columns), rows, columns);
    return html`<figure>
      <wirelab-board label="An image of the class ${name}." .picture=${picture}></wirelab-board>
      <figcaption>${name}</figcaption>
    </figure>`;
  });
}

export function ownImages(images?: ImageSet) {
  if (!images?.summary) {
    return html`<p class="understood">
      It reads CSV, IDX, .npy and .npz files, or PNG files in a folder for each class.
    </p>`;
  }
  return html`<p class="understood" role="status">${images.summary}</p>
    <div class="examples">${guard([images], () => examples(images))}</div>`;
}
