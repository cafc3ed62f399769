import { html } from "lit";

export const recurrencePaper = html`
  <p class="citation">
    Brett W. Larsen and Shaul Druckmann,
    <a href="https://doi.org/10.1371/journal.pcbi.1010227"
      ><cite
        >Towards a more general understanding of the algorithmic utility of recurrent
        connections</cite
      ></a
    >.
  </p>
`;

export const shannPaper = html`
  <p class="citation">
    Francisco M. López, Judith Massmann and Jochen Triesch,
    <a href="https://2024.ccneuro.org/poster/?id=393"
      ><cite>Toward hierarchical compositionality with shallow hierarchical networks</cite></a
    >. MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges.
  </p>
`;
