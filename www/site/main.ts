// The site around the labs: a top bar, and the page that the URL's hash names.
import { html, render } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { compare } from "./compare";
import { connectedness } from "./connectedness";
import type { Page } from "./page";
import { prey } from "./prey";
import { shann } from "./shann";
import { tags } from "./tags";

const PAGES: [Page, ...Page[]] = [connectedness, prey, tags, shann, compare];

function show(): void {
  const [route, setup] = location.hash.replace(/^#\/?/, "").split("/");
  const page = PAGES.find((page) => page.route === route) ?? PAGES[0];
  const chosen = page.setups.find(({ name }) => name === setup);
  const link = (to: Page) =>
    html`<a href="#/${to.route}" aria-current=${to === page ? "page" : "false"}>${to.name}</a>`;
  const suggestions = page.setups.map(
    ({ name, title, about }) =>
      html`<li><a href="#/${page.route}/${name}" @click=${toTop}>${title}</a> ${about}</li>`,
  );
  const experiment = JSON.stringify(chosen?.experiment ?? { preset: page.preset });
  document.title = `${page.name} · wirelab`;
  render(
    html`
      <header>
        <nav aria-label="Labs"><a class="brand" href="#/">wirelab</a>${PAGES.map(link)}</nav>
      </header>
      <main>
        <h1>${page.question}</h1>
        <p class="lead">${page.lead}</p>
        ${keyed(page, html`<wire-lab autoplay experiment=${experiment}></wire-lab>`)}
        <article>
          ${page.explainer(
            html`<ul>
              ${suggestions}
            </ul>`,
          )}
        </article>
      </main>
    `,
    document.body,
  );
}

function toTop(): void {
  scrollTo({ top: 0 });
}

addEventListener("hashchange", show);
show();
