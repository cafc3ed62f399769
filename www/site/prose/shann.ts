import { html } from "lit";
import { shannPaper } from "./citations";

export const shann = (setups: unknown) => [
  {
    text: html`<h2>The question</h2>
      <p>
        In an ordinary deep network, the fourth layer is four steps from the input. In the brain,
        areas high in the hierarchy also get direct input from the thalamus. So there are two things
        to count: a layer's
        <b>depth</b> is its shortest route from the input, and its <b>hierarchy</b> is its longest.
      </p>
      <h2>Three networks</h2>
      <p>
        Each learns only to redraw its input from its top layer; such a network is an
        <b>autoencoder</b>. The shallow network, <b>SNN</b>, has one hidden layer, and the deep one,
        <b>DNN</b>, has four. The shallow hierarchical network, <b>SHANN</b>, has four too. In each
        after the first, some <b class="shallow">shallow</b> units read the image, and the
        <b class="hierarchical">hierarchical</b> rest read the layer below. Its hierarchy grows
        while its depth stays at one.
      </p>
      <p>
        The charts show a recorded run until you press Train. One has how far the redrawn digits are
        from the true ones. For the other, each network is frozen every 1,000 steps, and a new
        <b>linear classifier</b>, a single layer of weights, learns to name the digits from its
        units.
      </p>`,
    figure: ["error", "accuracy"],
  },
  {
    text: html`<h2>What the paper found</h2>
      <p>
        It reports that SHANN learns as fast as the SNN, which holds here, and that it redraws
        digits better than either rival: against the SNN, our seeds overlap. It also reports that
        SHANN classifies better, best with about half its units shallow, and worse than the others
        in its lower layers. The first two did not hold in <a href="#/results">our runs</a>. Choose
        five seeds, and judge for yourself.
      </p>`,
    figure: ["sweep", "layers"],
  },
  {
    text: html`<p>
      It adds that shallow units attend to the border of the image, and hierarchical ones to the
      centre. The maps show how much each pixel moves each kind of unit.
    </p>`,
    figure: ["table", "importance"],
  },
  {
    text: html`<h2>Try this</h2>
      ${setups} ${shannPaper}`,
    figure: ["data"],
  },
];
