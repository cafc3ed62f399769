import { html } from "lit/html.js";

export const RESULTS = {
  route: "results",
  name: "Results",
  question: "Do the two papers reproduce?",
};

export const resultsPage = html`<h1>${RESULTS.question}</h1>
  <p class="lead">
    Each figure and claim, beside what we measure at a fraction of the budget. Every row opens its
    experiment, ready to run.
  </p>
  <wirelab-results></wirelab-results>`;
