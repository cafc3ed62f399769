import { html } from "lit";
import { recurrencePaper } from "./citations";

export const prey = (setups: unknown) => html`
  <h2>The question</h2>
  <p>
    Everyone moves one pixel a step, and nobody crosses a barrier. The
    <b class="prey">prey</b> should run if it can reach the shelter strictly before every
    <b class="predator">predator</b>. In a tie it hides.
  </p>
  <h2>The mechanism</h2>
  <p>
    A range is every pixel within so many moves of a start. It is the connectedness network again,
    seeded at an animal and not at the border. One copy spreads from the prey, and one from all the
    predators at once, so more predators cost nothing.
  </p>
  <p>
    Two neurons then watch the shelter's pixel. Each is excited by one range and silences the other,
    so whichever range comes first settles the matter. If the two tags instead block each other, the
    border between them gives the answer for every possible shelter: that is the territory.
  </p>
  <p>
    A trained network with the whole maps has all the same information, and does worse after far
    more training. With the tags in place the decision is local, and wiring it that way is most of
    the work. Both stop at 15 steps, by which time nobody has arrived on about one board in
    fourteen.
  </p>
  <h2>Try this</h2>
  ${setups}
  <h2>What the paper found</h2>
  <p>
    The best range network trained at 10 steps got 0.0015% of pixels wrong, and did as well at 7 and
    12. It had its own weights at each pixel; the quick recipe here shares them, and teaches short
    ranges first. The best decision network was right on 90.2% of boards.
  </p>
  ${recurrencePaper}
`;
