// The table of claims, and its verdicts' marks.
import { html, nothing } from "lit";
import { until } from "lit/directives/until.js";
import { toLink } from "../work/link";
import type { Work } from "../work/work";
import { headAndBody } from "../views/table";
import type { Claim } from "../runtime/report";

const HEADINGS = ["Claim", "Paper", "Ours", "Paper's budget", "Our budget", "Verdict"];

const LOOKS: Partial<Record<string, [mark: string, tone: string]>> = {
  reproduced: ["✓", "good"],
  holds: ["✓", "good"],
  "does not hold": ["✗", "problem"],
  "not reproduced": ["✗", "problem"],
  "not reached at this budget": ["◐", "open"],
};

export function verdictView(verdict: string, text = verdict) {
  const [mark, tone] = LOOKS[verdict] ?? ["○", "open"];
  return html`<span class="verdict ${tone}"><span aria-hidden="true">${mark}</span> ${text}</span>`;
}

/** The site puts the work in the lab that it belongs to. */
export const addressOf = async (work: Work) => `#/?state=${await toLink(work)}`;

function row(claim: Claim) {
  const cells = [
    claim.paper,
    claim.command
      ? html`<code>${claim.command}</code>`
      : claim.ours.map((line) => html`<p>${line}</p>`),
    claim.paper_budget,
    claim.our_budget,
    html`${verdictView(claim.verdict)}
      <p class="hint">rule: ${claim.rule}</p>`,
  ];
  const cell = (content: unknown, index: number) =>
    html`<td data-heading=${HEADINGS[index + 1] ?? ""}><div>${content}</div></td>`;
  return html`<tr>
    <th scope="row">
      <a href=${until(addressOf(claim.link), nothing)}>${claim.claim}</a>
      <span class="hint">${claim.source === "Text" ? "in its text" : claim.source}</span>
    </th>
    ${cells.map(cell)}
  </tr>`;
}

export function claimsTable(title: string, claims: Claim[]) {
  return html`<table class="claims" aria-label=${title}>
      ${headAndBody(HEADINGS, claims.map(row))}
    </table>
    <p class="hint">
      A budget of 50 × 250M is 50 seeds, each trained on 250 million samples. Method, below,
      explains each verdict's rule.
    </p>`;
}
