import { html } from "lit";
import { recurrencePaper } from "./citations";

export const compare = (setups: unknown) => [
  {
    text: html`<h2>The question</h2>
      <p>
        A <b>feedforward</b> network pays for each step of thought with a new layer of neurons. A
        <b>recurrent</b> one reuses the same neurons, and pays in time. Which is better depends on
        how long an answer can wait.
      </p>
      <p>
        A <b>study</b> trains every combination that you set up, once for each <b>seed</b>, the
        number that decides a run's random choices. The best of each is chosen on one set of unseen
        boards and reported on another, so luck in the choosing does not show up as skill. Finished
        runs stay in this browser: reload, or add a seed, and only what is missing is trained.
      </p>
      <p>
        The first study is cut to fit a few minutes. Its feedforward networks see a thousandth of
        the paper's boards, so they stop well above its errors. The charts show a recorded run of it
        until you press Run.
      </p>`,
    figure: ["table"],
  },
  {
    text: html`<h2>Two ways to be wrong</h2>
      <p>
        A network can miss a pixel that is joined to the border, or call one joined that is not: a
        <b class="distractor">distractor</b>. Tags only ever make the first mistake.
      </p>`,
    figure: ["path", "distractor"],
  },
  {
    text: html`<h2>The price</h2>
      <p>The same errors, against how many neurons and how many weights each network needs.</p>`,
    figure: ["neurons", "parameters"],
  },
  {
    figure: ["curves", "halving", "length"],
  },
  {
    text: html`<h2>Try this</h2>
      ${setups}
      <h2>What the paper found</h2>
      <p>
        With a few steps, dense feedforward networks were far ahead of tags. With 25 or more, tags
        and the locally wired recurrent networks were all but exact, on a small part of the neurons.
        Running a two-layer network beside tags cut the path error at five steps from 63.52% to
        7.28%.
      </p>
      ${recurrencePaper} `,
    figure: ["files"],
  },
];
