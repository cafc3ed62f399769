import { html } from "lit";

export const wiring = () => [
  {
    text: html`<h2>What you are editing</h2>
      <p>
        Each card is a layer of units. It reads the layer below, the input, or both. A
        <b>tied</b> layer reads itself, and repeats with the same weights for as many steps as you
        give it. Its links go to all pixels, or only to the nearby ones that you click.
      </p>
      <h2>Try this</h2>
      <ul>
        <li>
          Make a deep network recurrent: remove layer 2, tie layer 1, and give it 10 steps. It has
          no more weights than before. Then let its links go only nearby.
        </li>
        <li>
          Start from the DNN on digits: a deep network that learns to redraw its input. Let half of
          each later layer read the input too. That is SHANN, the subject of
          <a href="#/shann">a later page</a>.
        </li>
      </ul>
      <p>
        Under Look inside, Compare wirings trains your change and the wiring before it from several
        seeds.
      </p> `,
  },
];
