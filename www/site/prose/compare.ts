import { html } from "lit";
import { recurrencePaper } from "./citations";

export const compare = (setups: unknown) => html`
  <h2>The question</h2>
  <p>
    A feedforward network pays for each step of thought with a new layer of neurons. A recurrent one
    reuses the same neurons, and pays in time. Which is better depends on how long an answer can
    wait.
  </p>
  <h2>The method</h2>
  <p>
    A study trains every combination that you set up, once for each seed. The best of each is chosen
    on one set of held-out boards and reported on another, so luck in the choosing does not show up
    as skill. Finished runs stay in this browser: reload, or add a seed, and only what is missing is
    trained.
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
    the locally wired recurrent networks were all but exact, on a small part of the neurons. Running
    a two-layer network beside tags cut the path error at five steps from 63.52% to 7.28%.
  </p>
  ${recurrencePaper}
`;
