// A seeded random walk over each lab's controls. Wherever it stops, every way out must show what
// the screen does. WALKS, WALK_STEPS and WALK_STOPS ask for more of it.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { pathToFileURL } from "node:url";
import { hosted, script } from "./host.js";
import { BRIEF_LABS, button, downloaded, linkTo, pageTest, seededRandom } from "./support.js";
import { use } from "./walking.js";

const WALKS = Number(process.env.WALKS ?? 1);
const STEPS = Number(process.env.WALK_STEPS ?? 30) / 2;
const STOPS = Number(process.env.WALK_STOPS ?? 1);
/** All of a lab is in view, so that no part of it waits to be scrolled to. */
const WHOLE_PAGE = { viewport: { width: 1280, height: 4200 }, reducedMotion: "reduce" };

const CONTROLS = ["button", "select", "input", "canvas[tabindex]"]
  .map((tag) => `wire-lab section ${tag}:visible:not(:disabled)`)
  .join(", ");
/** These leave the lab, delete what is stored, or compute for a minute. */
const AVOIDED = /^(Edit it layer by layer|Open|Export|Use |Forget|Compute|Engine)/;

/** Runs in the page: every board, chart, field and sentence of the lab. */
function readScreen() {
  const within = (root) =>
    [...root.children].flatMap((it) =>
      it.matches("wirelab-toolbar, dialog, [role=alert], .message, .undo, .keys, .unseen")
        ? []
        : [it, ...within(it.shadowRoot ?? { children: [] }), ...within(it)],
    );
  const hash = (text) => [...text].reduce((sum, it) => (sum * 31 + it.charCodeAt(0)) % 1e9, 0);
  const words = (node) =>
    node.matches?.("[role=alert], .problem, input, select")
      ? ""
      : (node.data ?? [...node.childNodes].map(words).join(""));
  const element = document.querySelector("wire-lab");
  return within(element?.shadowRoot ?? { children: [] }).flatMap((it) => {
    if (it.picture) {
      const { rows, columns, cell, tokens } = it.picture;
      const cells = Array.from({ length: rows * columns }, (_, pixel) => cell(pixel));
      return `${it.label} ${hash(JSON.stringify([cells, tokens]))}`;
    }
    if (it.chart?.summary) return `${it.chart.summary} ${hash(JSON.stringify(it.chart))}`;
    if (it.matches("input, select"))
      return `${it.ariaLabel}: ${it.type === "checkbox" ? it.checked : it.value}`;
    if (!it.matches("p, td, th, h2, h3, output, button, .verdict")) return [];
    const text = [...it.childNodes].filter(({ nodeType }) => nodeType !== 8).map((it) => words(it));
    // An estimate is of the machine as it is at that moment.
    const said = text
      .join("")
      .replace(/lit\$\d+\$|\?/g, "")
      // Only a whole lab leads to another.
      .replace("Edit it layer by layer", "")
      .replace(/\s+/g, " ")
      .replace(/It needs about.*/, "")
      .trim();
    return /^(Undo|Redo|Use a file|)$/.test(said) ? [] : said;
  });
}

const BUSY =
  /(Loading|Reading|runs done|Starting|Stopping|Working out|Measuring|Searching|Running|Testing|Replaying).*…|a second|left\./;

/** Pauses any training, and waits until the screen has stopped changing. */
async function atRest(page) {
  let [before, same] = ["", 0];
  for (const end = Date.now() + 90_000; same < 3; await page.waitForTimeout(250)) {
    // A study's pause does not travel. Stopped, it keeps as much, and so goes on in the same way.
    const stop = page.locator(".setup").getByRole("button", { name: "Cancel" });
    const pause = stop.or(page.getByRole("button", { name: /^(Pause|Stop comparing)/ })).last();
    if (await pause.count()) await pause.click({ timeout: 1000 }).catch(() => {});
    const now = JSON.stringify(await page.evaluate(readScreen));
    // A script's tag stays only while it downloads, and what it brings may change the screen.
    const isLoading = await page.locator("head > script[src*='/wirelab-']").count();
    same = now === before && now.length > 200 && !BUSY.test(now) && !isLoading ? same + 1 : 0;
    before = now;
    assert.ok(Date.now() < end, `it never came to rest: ${BUSY.exec(now)}`);
  }
  return JSON.parse(before);
}

async function assertShows(page, expected, what) {
  const lines = (all) =>
    all.filter((line) => !seen.includes(line) || !expected.includes(line)).slice(0, 6);
  let seen;
  for (let tries = 0; tries < 6; tries++) {
    seen = await atRest(page);
    if (String(seen) === String(expected)) return;
  }
  assert.fail(
    `${what}\nshows ${JSON.stringify(lines(seen))}\nin place of ${JSON.stringify(lines(expected))}`,
  );
}

async function step(page, random) {
  const roll = random();
  const [train, cancel] = [page.locator("button.train").first(), button(page, "Cancel").first()];
  if (roll < 0.2 && (await train.count())) return train.click().then(() => "train");
  if (roll < 0.3 && (await cancel.count())) return cancel.click().then(() => "cancel");
  if (roll > 0.95)
    return button(page, "Undo")
      .click({ force: true })
      .then(() => "undo");
  const controls = page.locator(CONTROLS);
  const control = controls.nth(Math.floor(random() * (await controls.count())));
  const name = await control.evaluate((it) => it.ariaLabel ?? it.innerText);
  const used = AVOIDED.test(name.trim()) ? "nothing" : await use(page, control, random);
  await page.keyboard.press("Escape");
  return used;
}

/** The boards that can be drawn on, and the settings. No way out may leave these behind. */
const setUp = (page) =>
  page.locator("wire-lab").evaluate(({ lab }) => {
    const { experiment, board, boards, hand, ink, seeds, examples } = lab.element.work();
    return { experiment, board, boards, hand, ink, seeds, examples };
  });

async function checkWaysOut(page, trail) {
  const screen = await atRest(page);
  await page.locator("wire-lab").evaluate(({ lab }) => lab.element.history.save());
  const [address, leftOut] = [page.url(), await page.locator("#left-out").innerText()];
  const state = await page.locator("wire-lab").evaluate((element) => element.link());
  const visit = async (other, url, check) => {
    await other.goto(url);
    await check(other);
    await other.close();
  };
  const fresh = () => page.context().browser().newPage(WHOLE_PAGE);
  const isWhole = (way) => (other) =>
    assertShows(other, screen, `${way}, after ${trail.join(" → ")}`);
  const isAsSaid = (way) => async (other) => {
    await other.locator("wire-lab section").or(button(other, "Open it")).first().waitFor();
    if (leftOut) assert.deepEqual(await setUp(other), await setUp(page));
    else await isWhole(way)(other);
  };
  await visit(await fresh(), address, isAsSaid("a link"));
  await visit(
    await fresh(),
    hosted(`${script}<wire-lab state="${state}"></wire-lab>`),
    isAsSaid("a tag"),
  );
  let file;
  await visit(await page.context().newPage(), address, async (tab) => {
    await isWhole("another tab")(tab);
    await button(tab, "Embed").click();
    const panels = tab.getByRole("group", { name: "Panels" }).getByRole("checkbox");
    await panels.first().waitFor();
    // Look inside opens these as the lab did, and ticking them would open them all.
    const opened = tab.getByRole("checkbox", {
      name: /rule's table|silencing|Comparing wirings|side by side/,
    });
    for (const box of await panels.all()) await box.check();
    for (const box of await opened.all()) await box.uncheck();
    file = await downloaded(tab, button(tab, "Download HTML"), `${crypto.randomUUID()}.html`);
  });
  // Only the browser that ran a study has what it needs to go on.
  const check = /unfinished study/.test(leftOut) ? isAsSaid : isWhole;
  await visit(await fresh(), pathToFileURL(file).href, check("an offline file"));
  return screen;
}

const goAllTheWay = (page, way) =>
  page.locator("wire-lab").evaluate(({ lab: { element } }, way) => {
    while (element.history.can(way)) element.history.go(way);
  }, way);

const STARTS = { ...BRIEF_LABS, tags: { preset: "tags/fire" } };

// A walk mostly waits for its pages to come to rest, so two can share a core.
describe("ways out", { concurrency: 2 }, () => {
  for (let walk = 1; walk <= WALKS; walk++) {
    for (const [index, [name, experiment]] of Object.entries(STARTS).entries()) {
      pageTest(
        `walk ${walk} in ${name}: a reload, a link, a tag and a file show the screen, and Undo leads back`,
        async (page) => {
          const [random, trail] = [seededRandom(1000 * walk + index), []];
          // Nothing on the screen says that this network is still on its way.
          if (name === "prey")
            await page.getByText("Reading the whole maps, pretrained").first().waitFor();
          const [first, firstSetUp] = [await atRest(page), await setUp(page)];
          let last;
          for (let stop = 1; stop <= STOPS; stop++) {
            page.setDefaultTimeout(3000);
            // A control can go, or be covered, between being chosen and being used.
            for (let steps = Math.ceil(STEPS * (0.5 + random())); steps > 0; steps--)
              trail.push(await step(page, random).catch(() => "(missed)"));
            page.setDefaultTimeout(60_000);
            last = await checkWaysOut(page, trail);
          }
          assert.ok(
            trail.filter((move) => move === "(missed)").length < trail.length / 2,
            String(trail),
          );
          const steps = await page
            .locator("wire-lab")
            .evaluate(({ lab }) => lab.element.history.past.length);
          await goAllTheWay(page, "undo");
          // A study's trials stay stored, and so are shown whenever their settings are.
          if (name === "compare") assert.deepEqual(await setUp(page), firstSetUp);
          else await assertShows(page, first, `Undo, after ${trail.join(" → ")}`);
          for (let step = 0; step < steps; step++) await button(page, "Redo").click();
          last = name === "compare" ? await atRest(page) : last;
          await assertShows(page, last, `Redo, after ${trail.join(" → ")}`);
          await page.reload();
          await assertShows(page, last, `a reload, after ${trail.join(" → ")}`);
        },
        { route: linkTo(experiment), ...WHOLE_PAGE },
      );
    }
  }
});
