// A seeded random walk over the site's controls. WALKS and WALK_STEPS ask for more of it.
import assert from "node:assert/strict";
import { BRIEF_LABS, linkTo, pageTest, seededRandom } from "./support.js";
import { use } from "./walking.js";

const WALKS = Number(process.env.WALKS ?? 1);
const STEPS = Number(process.env.WALK_STEPS ?? 20);
const CONTROLS = ["button", "select", "input", "textarea", "canvas[tabindex]", "a[href^='#']"]
  .map((tag) => `main ${tag}:visible:not(:disabled)`)
  .join(", ");

async function step(page, random) {
  const roll = random();
  const moves = {
    back: () => page.evaluate(() => navigation.canGoBack && history.back()),
    reload: () => page.reload(),
    resize: () => page.setViewportSize({ width: 360 + Math.floor(random() * 1200), height: 800 }),
    train: () => page.locator("button.train").last().click(),
  };
  const [name, move] = Object.entries(moves)[Math.min(3, Math.floor(roll * 25))];
  if (roll < 0.28) return move().then(() => name);
  const scope = (await page.locator("dialog[open]").count()) ? "dialog[open]" : "main";
  const controls = page.locator(CONTROLS.replaceAll("main", scope));
  await controls.first().waitFor({ timeout: 60_000 });
  return use(page, controls.nth(Math.floor(random() * (await controls.count()))), random);
}

/** Runs in the page: all text and pictures, before and after every element is made to draw anew. */
function drawnTwice() {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((it) => [
      it,
      ...(it.shadowRoot ? within(it.shadowRoot) : []),
    ]);
  const players = (it) =>
    [...Object.values(it), ...Object.values(it.players ?? {})].filter(
      (part) => part?.playback && part.wanted,
    );
  const behind = within(document)
    .flatMap(players)
    .filter(
      ({ wanted, shown, error, busy }) =>
        busy || (!error && (shown?.board !== wanted.board || shown.network !== wanted.network)),
    );
  const drawn = () =>
    within(document).flatMap((it) => {
      if (it.localName === "canvas") return `${it.ariaLabel} ${it.toDataURL()}`;
      return it.matches("p, td, h2, text, button") ? it.textContent.replace(/\s+/g, " ") : [];
    });
  const before = drawn();
  // At once, so that nothing else can change the page in between.
  for (const it of within(document)) {
    it.requestUpdate?.();
    it.performUpdate?.();
  }
  const stale = drawn().filter((now, index) => now !== before[index]);
  const busy = before.filter((text) =>
    /^\s*(Cancel|Stop)\s*$|(Loading|Starting|Pausing|Stopping|Working out|Measuring|Searching).*…/.test(
      text,
    ),
  );
  return { behind: behind.length, stale: stale.map((text) => text.slice(0, 200)), busy };
}

/** Ends any run, and waits for the page to be at rest and true to its state. */
async function assertSettles(page, trail) {
  let found;
  for (const end = Date.now() + 60_000; Date.now() < end; await page.waitForTimeout(300)) {
    await page.keyboard.press("Escape");
    for (const cancel of await page.getByRole("button", { name: /^(Cancel|Stop)$/ }).all())
      await cancel.click().catch(() => {});
    found = await page.evaluate(drawnTwice);
    // A stale picture is not waited out, since drawing anew has just put it right.
    if (found.behind + found.busy.length === 0) break;
  }
  assert.deepEqual(
    found,
    { behind: 0, stale: [], busy: [] },
    `${JSON.stringify(found)} after ${trail.join(" → ")}`,
  );
}

const STARTS = { ...BRIEF_LABS, tags: { preset: "tags/fire" } };

for (let walk = 1; walk <= WALKS; walk++) {
  for (const [index, [name, experiment]] of Object.entries(STARTS).entries()) {
    pageTest(
      `walk ${walk} from ${name} leaves no error, stale picture or stuck state`,
      async (page) => {
        const random = seededRandom(100 * walk + index);
        const trail = [];
        page.on("filechooser", () => {});
        page.on("dialog", (dialog) => dialog.accept());
        await page.locator("wire-lab section").first().waitFor();
        page.setDefaultTimeout(3000);
        page.setDefaultNavigationTimeout(60_000);
        while (trail.length < STEPS) {
          // A control can go, or be covered, between being chosen and being used.
          trail.push(await step(page, random).catch(({ message }) => `(${message.slice(0, 40)})`));
        }
        const missed = trail.filter((move) => move.startsWith("("));
        assert.ok(missed.length < STEPS / 2, trail.join(" → "));
        await assertSettles(page, trail);
      },
      { route: linkTo(experiment), reducedMotion: "reduce" },
    );
  }
}
