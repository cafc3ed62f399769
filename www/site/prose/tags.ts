import { html } from "lit";
import { recurrencePaper } from "./citations";

export const tags = (setups: unknown) => [
  {
    text: html`<h2>The question</h2>
      <p>
        Some answers depend on the whole image. A tag is an extra number at each pixel, computed by
        a local rule, after which the answer depends on that pixel alone. Which questions can be
        turned local like this?
      </p>
      <h2>Five things to choose</h2>
      <p>
        Tags start at pixels called their <b>seeds</b>, which have nothing to do with a run's random
        seed, and move one pixel a step. They travel on the grey pixels, so in the maze above those
        are the corridors. You choose how many tags there are, where they start, which pixels are
        neighbours, how one tag depends on the others, and how a pixel reads its answer from the
        tags that it holds.
      </p>`,
    figure: ["rules", "tags"],
  },
  {
    text: html`<h2>The cost is time</h2>
      <p>
        A longer path needs more steps, and no more neurons. The arrival map shows when a tag
        reaches each pixel. The probe shows what an electrode at one pixel would record: nothing,
        until a delay that grows with the length of the path.
      </p>`,
    figure: ["arrivals", "probe"],
  },
  {
    text: html`<h2>Try this</h2>
      ${setups}
      <h2>What the paper found</h2>
      <p>
        The paper names the five choices, and builds predator and prey from four of them. It
        proposes the fifth, tags that stop each other, which is the territory example. The other
        examples are ours. Here the rules are run directly, and nothing is trained.
      </p>
      ${recurrencePaper} `,
    figure: ["files"],
  },
];
