import { html } from "lit";
import { recurrencePaper } from "./citations";
import type { Page } from "./page";

export const tags: Page = {
  route: "tags",
  name: "Tags",
  question: "What else can spreading tags compute?",
  lead: "Choose the tags, their seeds, the adjacency, the rule and the readout. Each pixel still sees only its neighbours.",
  preset: "tags/maze",
  setups: [
    {
      name: "inside",
      title: "Find the inside of a curve.",
      about: "Then rub out one pixel of it, and watch the inside vanish.",
      experiment: { preset: "tags/inside" },
    },
    {
      name: "curves",
      title: "Trace one of two curves.",
      about: "Move the probe along it: the further from the seed, the later it fires.",
      experiment: { preset: "tags/curves" },
    },
    {
      name: "wrapped",
      title: "Share out a world with no edges.",
      about: "Territory again, where each edge touches the opposite one.",
      experiment: { preset: "tags/territory", wrap: true },
    },
  ],
  explainer: (setups) => html`
    <h2>The question</h2>
    <p>
      Some answers depend on the whole image. A tag is an extra number at each pixel, computed by a
      local rule, after which the answer depends on that pixel alone. Which questions can be turned
      local like this?
    </p>
    <h2>The mechanism</h2>
    <p>
      Tags start at their seeds and move one pixel a step. There are five things to choose: how many
      tags there are, where they start, which pixels are neighbours, how one tag depends on the
      others, and how a pixel reads its answer from the tags that it holds.
    </p>
    <p>
      The cost is time and not neurons. The arrival map shows that time, and the probe shows what an
      electrode at one pixel would record: nothing, until a delay that grows with the length of the
      path.
    </p>
    <h2>Try this</h2>
    ${setups}
    <h2>What the paper found</h2>
    <p>
      The paper names the five choices, and builds predator and prey from four of them. It proposes
      the fifth, tags that stop each other, which is the territory example. The other examples are
      ours. Here the rules are run directly, and nothing is trained.
    </p>
    ${recurrencePaper}
  `,
};
