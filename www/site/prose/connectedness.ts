import { html } from "lit";
import { recurrencePaper } from "./citations";

export const connectedness = (setups: unknown) => html`
  <h2>The question</h2>
  <p>
    An on pixel is <b class="path">path</b> if a chain of on pixels joins it to the border, and a
    <b class="distractor">distractor</b> if none does. The two look the same from nearby: cut one
    pixel of a long spiral, and everything past the cut changes its answer.
  </p>
  <h2>The mechanism</h2>
  <p>
    Give each pixel one neuron, and tag the on pixels of the border. Then repeat one rule: an on
    pixel with a tagged neighbour becomes tagged. As a network, that is
  </p>
  <p class="formula">x ← tanh( β ( w Σ neighbours + α input + b ) )</p>
  <p>
    and it is exact whenever β is large and the three inequalities above hold. It needs one step for
    each pixel of the longest path, and no more neurons however long that is.
  </p>
  <p>
    Train starts the same wiring from noise. To finish in seconds, the quick recipe shares its
    weights across pixels, starts with few steps, and shows the network which pixels can be reached
    in that many. That is more than the paper's networks were told: they saw only the final answer.
    Once it has trained, choose a larger board. The same weights still work.
  </p>
  <h2>Try this</h2>
  ${setups}
  <h2>What the paper found</h2>
  <p>
    Larsen and Druckmann trained each wiring on 250 million boards and kept the best of 50 runs.
    Their best dense network, with 15 layers that each see the image, still got about 3% of on
    pixels wrong. Networks wired only to nearby pixels did as well as tags once they had 25 steps.
    Feedforward networks answer sooner; recurrent ones answer exactly, with far fewer neurons.
  </p>
  ${recurrencePaper}
`;
