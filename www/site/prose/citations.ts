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

export const shannPaper = html`
  <p class="citation">
    Francisco M. López, Judith Massmann and Jochen Triesch,
    <cite>Toward hierarchical compositionality with shallow hierarchical networks</cite>. MNIST is
    by Yann LeCun, Corinna Cortes and Christopher J. C. Burges.
  </p>
`;
