import { html } from "lit";
import { recurrencePaper } from "./citations";
import type { Page } from "./page";

export const compare: Page = {
  route: "compare",
  name: "Compare",
  question: "Which wiring wins, and at what price?",
  lead: "One run is an anecdote. Train several wirings at several depths, over seeds, and draw the paper's figures from your own runs.",
  preset: "study/trade-off",
  setups: [
    {
      name: "seeds",
      title: "Was it luck?",
      about: "Train the four-neighbour network from five different starts.",
      experiment: { preset: "study/seeds" },
    },
    {
      name: "search",
      title: "Search as the paper did.",
      about:
        "Start 24 settings, drop the worse half four times, and train the winner from four seeds.",
      experiment: { preset: "study/search" },
    },
    {
      name: "paper",
      title: "Price the whole paper.",
      about: "See what its protocol for the dense networks would take on this machine.",
      experiment: { preset: "study/paper" },
    },
  ],
  explainer: (setups) => html`
    <h2>The question</h2>
    <p>
      A feedforward network pays for each step of thought with a new layer of neurons. A recurrent
      one reuses the same neurons, and pays in time. Which is better depends on how long an answer
      can wait.
    </p>
    <h2>The method</h2>
    <p>
      A study trains every combination that you set up, once for each seed. The best of each is
      chosen on one set of held-out boards and reported on another, so luck in the choosing does not
      show up as skill. Finished runs stay in this browser: reload, or add a seed, and only what is
      missing is trained.
    </p>
    <p>
      The first study is cut to fit two minutes. Its dense networks see a thousandth of the paper's
      boards, so they stop well above its errors. Its recurrent ones are shown what each depth can
      reach, which the paper's were not; their dots are hollow.
    </p>
    <h2>Try this</h2>
    ${setups}
    <h2>What the paper found</h2>
    <p>
      With a few steps, dense feedforward networks were far ahead of tags. With 25 or more, tags and
      the locally wired recurrent networks were all but exact, on a small part of the neurons.
      Running a two-layer network beside tags cut the path error at five steps from 63.52% to 7.28%.
    </p>
    ${recurrencePaper}
  `,
};
