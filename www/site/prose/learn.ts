import { html } from "lit";
import { recurrencePaper } from "./citations";

export const learn = (setups: unknown) => [
  {
    text: html`<h2>What you are watching</h2>
      <p>
        On the maze task, each pixel holds one number between 0 and 1, its channel; other tasks have
        a few. At every step it looks at its own square and at its four neighbours' numbers, and one
        small network, the same for all pixels, gives it a new number. The pixels whose numbers end
        above a half are the <b class="path">answer</b>. Nothing ever sees the whole maze.
      </p>
      <p>
        The Wiring panel draws that network. It mixes what it sees in a few <b>hidden units</b>,
        each a weighted sum with a bend in it (ReLU is the bend that turns negative sums to zero).
        The numbers that say how much each thing counts are its <b>weights</b>, and they are all
        that it learns. At first you see a network that we recorded.
      </p>
      <p>
        Train starts again from random weights, chosen by the number called the <b>seed</b>, and
        shows it only small mazes with their solutions. Nobody tells it how. It finds that a dead
        end can be switched off, which makes the pixel before it a dead end, until only the way
        through is left. That is an algorithm, and so it works at any size: try 255.
      </p>
      <h2>Try this</h2>
      <p>
        In a maze, drag the start or the goal. Then knock out a wall, to make a loop. A loop has no
        dead end to drain from, so the rule fails, and the lab leads you to a task that can cope.
      </p>
      <p>
        Open Read its rule, and change one case of the table. Or click more neighbours in the
        wiring, and train again. A symmetric rule sees only how many of them are on, and one with
        memory leans toward the value that it has.
      </p>
      ${setups}
      <h2>Where it comes from</h2>
      <p>
        Larsen and Druckmann argue that many problems about a whole image become local once a
        network has loops, and they derive such rules by hand.
        <a href="#/connectedness">Connectedness</a> runs their first example. Here the rule is
        learned. That networks like this learn to fill dead ends was shown by Knutson et al. (2024).
      </p>
      <h2>Why a neuroscientist cares</h2>
      <p>
        A pixel that reads its neighbours is like a neuron in the cortex, with its
        <b>lateral connections</b>. What those compute is an open question. Tracing a curve by eye
        is one candidate, and Trace is that task. Under Look inside, each pixel is such a neuron, or
        unit. Record them to see what such an algorithm predicts for a population of neurons: a
        wave, in which each switches on later, the further along the path it lies.
      </p>
      ${recurrencePaper}`,
  },
];
