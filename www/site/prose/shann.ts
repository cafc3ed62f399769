import { html } from "lit";
import { shannPaper } from "./citations";

export const shann = (setups: unknown) => html`
  <h2>The question</h2>
  <p>
    In an ordinary deep network, the fourth layer is four steps from the input. In the brain, areas
    high in the hierarchy also get direct input from the thalamus. So there are two things to count:
    a layer's
    <b>depth</b> is its shortest route from the input, and its <b>hierarchy</b> is its longest.
  </p>
  <h2>The mechanism</h2>
  <p>
    The SNN has one hidden layer and the DNN four. SHANN has four too, but in each after the first,
    d<sub>in</sub> <b class="shallow">shallow</b> units read the image and the
    <b class="hierarchical">hierarchical</b> rest read the layer below. Its hierarchy grows while
    its depth stays at one.
  </p>
  <p>
    Each network learns only to redraw its input from its top layer. Every 1,000 steps it is frozen,
    and a new linear classifier gets 1,000 steps to name digits from each layer.
  </p>
  <h2>Try this</h2>
  ${setups}
  <h2>What the paper found</h2>
  <p>
    It reports that SHANN learns as fast as the SNN, which holds here, and that it redraws digits
    better than either rival: against the SNN, our seeds overlap. It also reports that SHANN
    classifies better, and best with about half its units shallow. That did not hold in
    <a href="#/results">our runs</a>. Choose five seeds, and judge for yourself.
  </p>
  <p>
    It adds that SHANN's lower layers classify worse than the others', and that shallow units attend
    to the border of the image and hierarchical ones to the centre. The last two figures test those.
  </p>
  ${shannPaper}
`;
