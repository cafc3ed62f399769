import { html } from "lit";

export const recurrencePaper = html`
  <p class="citation">
    Brett W. Larsen and Shaul Druckmann,
    <cite
      >Towards a more general understanding of the algorithmic utility of recurrent
      connections</cite
    >.
  </p>
`;
