// The site around the labs: a top bar, and the page that the URL's hash names.
import { html, nothing, render } from "lit/html.js";
import { guard } from "lit/directives/guard.js";
import { loadAsset } from "../assets/load";
import type { Assets } from "../assets/registry";
import { asError } from "../runtime/messages";
import { toLink } from "../work/link";
import { packed } from "../work/packing";
import { EMPTY } from "../work/state";
import type { Work } from "../work/work";
import { undoButtons, undoByKey } from "../work/undo";
import { EMBED_ROUTE, hashOf, readAddress } from "./address";
import { compare } from "./pages/compare";
import { connectedness } from "./pages/connectedness";
import { copyFor } from "./copy";
import type { EmbedPage } from "./embed/page";
import { FIGURE_ROUTE, figure } from "./figure";
import { learn } from "./pages/learn";
import type { MyWork } from "./my-work";
import type { Page } from "./page";
import { places } from "./places";
import { prey } from "./pages/prey";
import { preferArticles, prefersArticles } from "./reading";
import { RESULTS, resultsPage } from "./results";
import { shann } from "./pages/shann";
import { tags } from "./pages/tags";
import { wiring } from "./pages/wiring";
import { Workbench } from "./workbench";

const PAGES: [Page, ...Page[]] = [learn, connectedness, prey, tags, wiring, compare, shann];
const pageAt = (route?: string) => PAGES.find((page) => page.route === route) ?? PAGES[0];

/** Undoes what the Embed page sets. */
const WHOLE_LAB = { show: null, question: null, scheme: null, autoplay: true, hasOuterUndo: true };

const MY_WORK = { route: "work", name: "My work" };

const DEVICE = { route: "device", name: "Check this device" };
const MARKING = { route: "check", name: "Check homework" };

const SEEDS_HINT = "Takes these settings to Compare, which trains them from five random starts.";

const workbench = new Workbench(show);
let embedPage: EmbedPage | undefined;
let myWork: MyWork | undefined;
let prose: Assets["prose"] | undefined;
let device: Assets["device"] | undefined;
let showsLab = false;
let shownPage: object | undefined;
let hasNoProse = false;
/** What the "try this" link that was followed asks for, and where the reader was on that page. */
let instruction: string | undefined;
let leftAt: { route: string; top: number } | undefined;

async function navigate(): Promise<void> {
  const { route, setup } = readAddress();
  if ([DEVICE.route, RESULTS.route, MY_WORK.route, MARKING.route, FIGURE_ROUTE].includes(route)) {
    if (route === "results" || route === "check") loadAsset(route).catch(tell);
    if (!(await workbench.leave())()) return;
    show();
    if (route === MY_WORK.route) await loadMyWork().catch(tell);
    if (route === DEVICE.route) await loadDevicePage().catch(tell);
    return;
  }
  if (route === EMBED_ROUTE && !(await loadEmbedPage())) return;
  const page = pageAt(route === EMBED_ROUTE ? setup : route);
  if (setup && route !== EMBED_ROUTE && !prose) {
    const { hash } = location;
    await loadAsset("prose").then((loaded) => (prose = loaded), tell);
    if (location.hash !== hash) return;
  }
  const chosen = prose?.SETUPS[page.route].find(({ name }) => name === setup);
  instruction = chosen && !chosen.homework ? `${chosen.title} ${chosen.about}` : undefined;
  const opened = workbench.open({
    experiment: chosen?.experiment ?? { preset: page.preset, ...page.changes },
    more: {
      homework: chosen?.homework,
      view: { ...(page.opening && !chosen && prefersArticles() && { article: true }) },
    },
  });
  const comesBack = !workbench.element.isConnected;
  if (!workbench.element.lab) show();
  await opened;
  if (comesBack) toTop();
  // Without it, the lab still works.
  prose ??= await loadAsset("prose").catch(() => undefined);
  hasNoProse = !prose;
  show();
  if (chosen) return;
  const top = leftAt?.route === page.route && leftAt.top;
  leftAt = undefined;
  if (top) requestAnimationFrame(() => scrollTo({ top }));
}

function show(): void {
  const { route, query } = readAddress();
  if (route === FIGURE_ROUTE) {
    document.documentElement.dataset.scheme = query.get("scheme") ?? "";
    // The figure is made anew only for a new address.
    return void render(
      guard([location.hash], () => figure(query)),
      document.body,
    );
  }
  const { element, notice, replacedHash } = workbench;
  const page = pageAt(element.lab?.name ?? route);
  const embedding = { route: EMBED_ROUTE, name: "Embed" };
  const here =
    [DEVICE, RESULTS, MY_WORK, MARKING, embedding].find((other) => other.route === route) ?? page;
  const link = (to: typeof here, hash = hashOf(to.route), onClick?: (event: Event) => void) =>
    html`<a href=${hash} aria-current=${to === here ? "page" : "false"} @click=${onClick}
      >${to.name}</a
    >`;
  const labLinks = PAGES.map((to) => link(to, hashOf(to.route, places[to.route]?.state)));
  const after = PAGES[PAGES.indexOf(page) + 1] ?? RESULTS;
  const next = html`<a
    href=${hashOf(after.route, after === RESULTS ? undefined : places[pageAt(after.route).route]?.state)}
    @click=${toTop}
    >${after.question}</a
  >`;
  const homework = html`<a href="#/learn/homework" @click=${toTop}
    >How small can the maze's network be?</a
  >`;
  const footer = html`<footer>
    <p class="next">Next: ${here === RESULTS ? homework : next}</p>
    <a href="manual/index.html">Manual</a>
    <a href="#/${DEVICE.route}" @click=${toTop}>${DEVICE.name}</a>
    <a href="#/${MARKING.route}" @click=${toTop}>${MARKING.name}</a>
  </footer>`;
  if (here === page && !showsLab) Object.assign(element, WHOLE_LAB);
  showsLab = here === page;
  if (!showsLab) element.chapters = undefined;
  const content = () => {
    if (here === DEVICE) return device?.devicePage;
    if (here === MARKING) return html`<wirelab-marking></wirelab-marking>`;
    if (here === RESULTS) return resultsPage;
    if (here === MY_WORK) return myWork?.render();
    return here === page ? labPage(page) : embedPage?.render(PAGES, places);
  };
  document.title = `${here.name} · wirelab`;
  render(
    html`
      <header>
        <nav aria-label="Labs">
          <a class="brand" href="#/">wirelab</a
          >${labLinks}${link(RESULTS)}${link(embedding, undefined, toEmbed)}${link(MY_WORK)}
        </nav>
      </header>
      <main>
        ${notice ? banner("notice", notice) : nothing}${replacedHash && here === page ? wayBack(replacedHash) : nothing}${content()}
      </main>
      ${here === page || here === RESULTS ? footer : nothing}
    `,
    document.body,
  );
  if (here !== shownPage) centreInNavigation();
  shownPage = here;
}

/** On a phone the navigation is one line that scrolls. */
function centreInNavigation(): void {
  const link = document.querySelector<HTMLElement>("nav [aria-current=page]");
  link?.parentElement?.scrollTo({ left: link.offsetLeft + (link.offsetWidth - innerWidth) / 2 });
}

function banner(field: "notice" | "replacedHash", content: unknown) {
  const dismiss = () => {
    workbench[field] = undefined;
    show();
  };
  const isAlert = field === "notice";
  return html`<div class="banner ${isAlert ? "" : "calm"}" role=${isAlert ? "alert" : "status"}>
    <p>${content}</p>
    <button class="link" @click=${dismiss}>Dismiss</button>
  </div>`;
}

const wayBack = (hash: string) =>
  banner(
    "replacedHash",
    html`Your earlier work is kept in My work. <a href=${hash}>Go back to it</a>`,
  );

function labPage(page: Page) {
  const leave = () => {
    leftAt = { route: page.route, top: scrollY };
    toTop();
  };
  const suggestions = prose?.SETUPS[page.route].map(
    ({ name, title, about }) =>
      html`<li><a href="#/${page.route}/${name}" @click=${leave}>${title}</a> ${about}</li>`,
  );
  const { lab, leftOut } = workbench.element;
  const { history } = lab?.element ?? {};
  const { opening } = page;
  const chapters =
    prose?.PROSE[page.route](
      html`<ul>
        ${suggestions}
      </ul>`,
    ) ?? [];
  const isArticle = !!opening && !!history?.flag("article") && !hasNoProse;
  const part = page === compare ? prose?.partOfCompare(history?.now.view) : undefined;
  workbench.element.chapters = isArticle
    ? (part?.chapters ?? [{ figure: opening }, ...chapters])
    : undefined;
  const flip = () => {
    preferArticles(!isArticle);
    history?.look({ article: !isArticle || undefined });
  };
  return html`
    <div class="heading">
      <h1>${page.question}</h1>
      <p class="lead">${instruction ? html`<b>${instruction}</b>` : page.lead}</p>
      <div class="actions">
        ${undoButtons(history)}
        ${opening ? html`<button class="link" @click=${flip}>${isArticle ? "Dashboard" : "Article"}</button>` : nothing}
        ${page.repeats ? html`<button class="link" title=${SEEDS_HINT} @click=${toSeeds}>Five seeds…</button>` : nothing}
        <button class="link" aria-live="polite" aria-describedby="left-out" @click=${share}>
          Share
        </button>
        <button class="link" @click=${toEmbed}>Embed</button>
      </div>
      <p id="left-out">
        ${leftOut ? `Share would leave out ${leftOut}; an exported work file has it all.` : nothing}
      </p>
    </div>
    ${page === compare && isArticle ? html`<div class="parts">${prose?.partsOfCompare(history)}</div>` : nothing}
    ${workbench.element}
    ${isArticle || !history ? nothing : html`<article>${chapters.map(({ text }) => text)}</article>`}
  `;
}

function share(event: Event): void {
  const { route } = pageAt(workbench.element.lab?.name ?? readAddress().route);
  const link = workbench.carryTo(route, "replaceState").then(() => location.href);
  void copyFor(event, link, "Copy the address bar");
}

async function toSeeds(): Promise<void> {
  await workbench.opening;
  const lab = workbench.element.lab?.element;
  const isOwn = lab?.settings.now.experiment.task.kind === "own";
  if (!lab || (isOwn && (await lab.button?.trainee.prepare?.()) === false)) return;
  // The reader's files are in no link, so Compare finds them in storage.
  await lab.history.save?.();
  if (!lab.isConnected) return;
  const { settings, title, examples, data } = lab.history.now;
  const own = isOwn && { examples };
  const work = JSON.parse(
    await packed({ ...EMPTY, settings, title, data, ...own }, "link"),
  ) as Work;
  const experiment = { ...work.experiment, study: { seeds: 5 } };
  location.hash = hashOf(compare.route, await toLink({ ...work, experiment }));
}

function toEmbed(event: Event): void {
  if (!workbench.element.isConnected) return;
  event.preventDefault();
  void loadEmbedPage().then((loaded) => loaded && workbench.carryTo(EMBED_ROUTE).then(toTop));
}

async function loadEmbedPage(): Promise<EmbedPage | undefined> {
  try {
    const { EmbedPage } = await loadAsset("embed");
    embedPage ??= new EmbedPage(workbench, show);
  } catch (thrown) {
    tell(thrown);
  }
  return embedPage;
}

async function loadMyWork(): Promise<void> {
  const { MyWork } = await loadAsset("work");
  await (myWork ??= new MyWork(PAGES, show)).refresh();
}

async function loadDevicePage(): Promise<void> {
  device = await loadAsset("device");
  show();
}

function tell(failure: unknown): void {
  workbench.notice = asError(failure).message;
  show();
}

function toTop(): void {
  scrollTo({ top: 0 });
}

addEventListener("keydown", (event) => {
  const { isConnected, lab } = workbench.element;
  if (isConnected) undoByKey(event, lab?.element.history);
});
addEventListener("hashchange", () => void navigate());
void navigate();
