import { html } from "lit";
import { recurrencePaper } from "./citations";

export const connectedness = (setups: unknown) => [
  {
    text: html`<h2>Why this is hard</h2>
      <p>
        A filled pixel is <b class="path">path</b> if a chain of filled pixels joins it to the
        border, and a <b class="distractor">distractor</b> if none does. The two look the same from
        nearby. Above, path turns blue and distractors stay grey; one that a network calls connected
        turns red. Press Spiral, which has one gap, and fill that in: everything past it changes its
        answer.
      </p>
      <p>
        In a <b>feedforward</b> network, signals pass once from layer to layer, so it needs weights
        for every route that a path could take. A <b>recurrent</b> network has loops: its neurons
        feed one another, again and again, and one small rule can serve for every route.
      </p>
      <h2>One rule, repeated</h2>
      <p>
        Give each pixel one neuron. Switch on those of the filled pixels on the border; such a mark
        is a <b>tag</b>. Then repeat one rule: a filled pixel with a tagged neighbour becomes
        tagged. Each repeat is a <b>step</b>. As a network, that is
      </p>
      <p class="formula">x ← tanh( β ( w Σ neighbours + α input + b ) )</p>
      <p>
        Here x is a neuron's activity, from −1 for off to 1 for on. The <b>weights</b> w and α say
        how much its neighbours and its own pixel count, b is a constant that is added, and the gain
        β sharpens the outcome. It needs one step for each pixel of the longest path, and no more
        neurons however long that is.
      </p>
      <h2>Can a network find the rule?</h2>
      <p>
        This one has the same wiring, but nobody chose its weights. They started as noise. It then
        saw thousands of boards, and after each few they moved a little toward fewer errors. What
        you see is a recorded run: press Train, and it happens again in a few seconds.
      </p>`,
    figure: ["learned", "wiring"],
  },
  {
    text: html`<p>
      The chart follows its errors on <b>validation</b> boards, which it never trains on, beside
      those of the tags above. The final score is from yet other boards, the <b>test</b> boards, so
      the two can differ a little. To finish in seconds, all pixels share their weights, and it is
      shown which pixels can be reached in a few steps before it is shown more. That is more than
      the paper's networks were told: they saw only the final answer.
    </p>`,
    figure: ["chart"],
  },
  {
    text: html`<h2>What did it learn?</h2>
      <p>
        Its weights can be read as the w, α and b of the formula. That rule is exact if β is large
        and three inequalities hold. Point at a pixel of either network's board to follow its neuron
        over time.
      </p>`,
    figure: ["weights", "unit"],
  },
  {
    text: html`<h2>Why a neuroscientist cares</h2>
      <p>
        Neurons in the cortex are joined sideways to their neighbours by <b>lateral connections</b>,
        and what those compute is an open question. Roelfsema and colleagues proposed spreading tags
        as one answer, for tasks such as tracing a curve by eye.
      </p>
      <p>
        Larsen and Druckmann offer such algorithms as hypotheses for what a recorded population of
        neurons would show. Here that is a wave: a neuron switches on later, the further it lies
        along the path, and silencing one cuts off all that lie behind it. Record the units to see
        both.
      </p>`,
    figure: ["inside", "table", "population", "rewire", "pair"],
  },
  {
    text: html`<h2>Try this</h2>
      ${setups}
      <h2>What the paper found</h2>
      <p>
        Larsen and Druckmann trained each wiring on 250 million boards and kept the best of 50 runs.
        Their best feedforward network, with 15 layers that each see the whole image, still got
        about 3% of on pixels wrong. Networks wired only to nearby pixels did as well as tags once
        they had 25 steps. Feedforward networks answer sooner; recurrent ones answer exactly, with
        far fewer neurons.
      </p>
      ${recurrencePaper} `,
    figure: ["runs"],
  },
];
