import { html } from "lit";
import { recurrencePaper } from "./citations";

export const prey = (setups: unknown) => [
  {
    text: html`<h2>The game</h2>
      <p>
        Everyone moves one pixel a step, and nobody crosses a barrier. The
        <b class="prey">prey</b> should run if it can reach the shelter strictly before every
        <b class="predator">predator</b>. In a tie it hides.
      </p>
      <h2>Two tags and two neurons</h2>
      <p>
        An animal's <b>range</b> is every pixel within so many moves of it. It is
        <a href="#/connectedness">the connectedness network</a> again, with its mark, or <b>tag</b>,
        started at an animal and not at the border. One tag spreads from the prey, and one from all
        the predators at once, so more predators cost nothing. If the two block each other, the
        border between them gives the answer for every possible shelter: that is the
        <b>territory</b>.
      </p>
      <p>
        Two neurons watch the shelter's pixel. Each is excited by one range and silences the other,
        so whichever range comes first settles the matter.
      </p>`,
    figure: ["circuit", "decisions"],
  },
  {
    text: html`<p>
        A trained network that reads the whole maps has all the same information, and does worse
        after far more training. With the tags in place the decision needs only one pixel, and
        wiring it that way is most of the work. Both stop at 15 steps, by which time nobody has
        arrived on about one board in fourteen.
      </p>
      <h2>Can the ranges be learned?</h2>
      <p>
        This network has the wiring of a range, and learned its weights in a recorded run. Press
        Train, and watch a new one go from noise to the true ranges.
      </p>`,
    figure: ["learned", "wiring"],
  },
  {
    text: html`<p>
      The chart follows its errors on validation boards, which it never trains on. The final score
      is from other boards again, so the two can differ a little. The tables set recorded runs, and
      then yours, beside the paper's.
    </p>`,
    figure: ["chart"],
  },
  {
    figure: ["tables"],
  },
  {
    figure: ["inside", "table", "population", "rewire", "pair"],
  },
  {
    text: html`<h2>Try this</h2>
      ${setups}
      <h2>What the paper found</h2>
      <p>
        The best range network trained at 10 steps got 0.0015% of pixels wrong, and did as well at 7
        and 12. It had its own weights at each pixel; the quick recipe here shares them, and teaches
        short ranges first. The best decision network was right on 90.2% of boards.
      </p>
      ${recurrencePaper} `,
    figure: ["runs"],
  },
];
