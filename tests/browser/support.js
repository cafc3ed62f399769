import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { launch, serve } from "../../scripts/chromium.js";

const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 90_000);
const LATE = Symbol();

const [browser, server] = await Promise.all([launch(), serve()]);
let gpuBrowser;
export const site = server.url;
export const scratch = mkdtempSync(join(tmpdir(), "wirelab-"));

after(async () => {
  await Promise.all([browser.close(), gpuBrowser?.close(), server.close()]);
  rmSync(scratch, { recursive: true });
});

function prependToWorkers(code) {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) =>
    create(blob.type === "text/javascript" ? new Blob([code, blob], { type: blob.type }) : blob);
}

/**
 * A test with a fresh page at `route`. An error on its console fails it, unless it is `expected`.
 * `inWorkers` is a function that each worker runs first. Labs open as dashboards, unless `article`.
 */
export function pageTest(
  name,
  body,
  { route = "#/connectedness", expected, webgpu, inWorkers, article, ...options } = {},
) {
  test(name, async () => {
    const host = webgpu ? (gpuBrowser ??= await launch({ webgpu })) : browser;
    const chosen = {
      origin: new URL(site).origin,
      localStorage: [{ name: "wirelab-dashboard", value: "1" }],
    };
    const storageState = { cookies: [], origins: article ? [] : [chosen] };
    const context = await host.newContext({ reducedMotion: "reduce", storageState, ...options });
    const page = await context.newPage();
    if (inWorkers) await page.addInitScript(prependToWorkers, `(${inWorkers})();`);
    const errors = [];
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    try {
      await page.goto(new URL(route, server.url).href);
      await body(page);
      assert.deepEqual(
        errors.filter((error) => !expected?.test(error)),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

/** Runs the native command, and parses what it prints. */
export function wirelab(...args) {
  return JSON.parse(execFileSync("target/release/wirelab", args, { encoding: "utf8" }));
}

export const asFlags = (set) =>
  Object.entries(set).flatMap(([field, value]) => ["--set", `${field}=${JSON.stringify(value)}`]);

const FEW = { "eval.points": 2, "eval.validation": 100, "eval.test": 200 };

/** A brief experiment for each lab that trains, by its route. */
export const BRIEF_LABS = {
  learn: {
    preset: "rule/maze",
    ...FEW,
    "train.samples": 8000,
    "train.attempts": 2,
    "eval.larger.size": 21,
  },
  connectedness: { preset: "edge/discover", ...FEW, "train.samples": 8000 },
  prey: { preset: "prey/range", ...FEW, "train.samples": 2000 },
  shann: {
    preset: "shann/shann",
    ...FEW,
    "train.samples": 3200,
    "eval.classifier.steps": 20,
    "eval.classifier.converging_steps": 0,
  },
  wiring: { preset: "edge/discover", ...FEW, "train.samples": 8000, "net.activation": "sigmoid" },
  compare: { preset: "study/seeds", ...FEW, "train.samples": 2000, "study.seeds": 3 },
};

export const stateOf = (work) => `1.${deflateSync(JSON.stringify(work)).toString("base64url")}`;
export const linkTo = (experiment) => `${site}#/?state=${stateOf({ experiment })}`;

/** Park and Miller's generator, from 0 to 1. */
export function seededRandom(seed) {
  let state = (seed * 1_234_567) % 2147483647;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Waits for `text` to show inside `selector`. */
export const see = (page, selector, text) =>
  page.locator(selector).getByText(text).first().waitFor();

/** Waits for a board or chart inside `selector` whose text equivalent matches. */
export const hear = (page, selector, label) =>
  page.locator(selector).getByLabel(label).first().waitFor();

/**
 * A handle whose `passed` resolves, in the page, once progress has `field` above `beyond`.
 * The page must act on that itself: a whole run can pass between two of Playwright's looks.
 */
export const milestone = (page, field, beyond) =>
  page.evaluateHandle(
    ([field, beyond]) => ({
      passed: new Promise((pass) =>
        addEventListener("progress", ({ detail }) => detail[field] > beyond && pass()),
      ),
    }),
    [field, beyond],
  );

/** Presses the main button, and presses it again, as Pause, once progress has `field` above 0. */
export async function startAndPause(page, field) {
  const main = page.locator("button.train");
  const begun = await milestone(page, field, 0);
  await main.evaluate((main, { passed }) => void passed.then(() => main.click()), begun);
  await main.click();
  await see(page, ".status", "Paused");
}

export async function setAttributes(page, attributes) {
  await page.locator("wire-lab").evaluate((lab, attributes) => {
    for (const [name, value] of Object.entries(attributes)) {
      if (value === null) lab.removeAttribute(name);
      else lab.setAttribute(name, typeof value === "string" ? value : JSON.stringify(value));
    }
  }, attributes);
}

export async function enter(page, label, value) {
  const field = page.getByRole("spinbutton", { name: label, exact: true });
  await field.fill(String(value));
  await field.press("Enter");
}

export const choose = (page, name, label) =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });

/** Drags the mouse through `[row, column]` pixels of a square board. */
export async function drag(page, selector, side, pixels) {
  const canvas = page.locator(`${selector} canvas`).first();
  await canvas.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await canvas.boundingBox();
  for (const [index, [row, column]] of pixels.entries()) {
    await page.mouse.move(x + ((column + 0.5) * width) / side, y + ((row + 0.5) * height) / side);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Presses `trigger`, and gives the path of what it downloads. */
export async function downloaded(page, trigger, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  const path = join(scratch, name ?? download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** `label` is as in "Learned network: Checkpoint". */
export async function exported(page, label, name) {
  const toggle = button(page, "Export");
  if ((await toggle.getAttribute("aria-expanded")) === "false") await toggle.click();
  return downloaded(page, button(page, label), name);
}

export const saveCheckpoint = (page, name) => exported(page, "Learned network: Checkpoint", name);

export async function openFiles(page, ...files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open").click();
  await (await chooser).setFiles(files);
}

/** The rows of the board that an element shows. */
export const rowsOf = (element) => element.evaluate(({ lab }) => lab.element.work().board.rows);

export async function assertAccessible(page, ...excused) {
  await page.evaluate(readFileSync("node_modules/axe-core/axe.min.js", "utf8"));
  const { violations } = await page.evaluate("axe.run()");
  const found = violations
    .filter(({ id }) => !excused.includes(id))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  assert.deepEqual(found, []);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.equal(overflow, 0);
}

/** The site's work, with its parts only named. */
export const workOf = (page) => page.locator("wire-lab").evaluate(({ lab }) => lab.element.work());

/** Playwright waits for a page's own promise without end. */
async function inTime(page, promise) {
  const outcome = await Promise.race([promise, setTimeout(TIMEOUT_MS, LATE, { ref: false })]);
  if (outcome === LATE) assert.fail(await page.locator(".status").first().innerText());
  return outcome;
}

/** Presses Train, and waits for the run to end. */
export async function trainToEnd(page) {
  const result = await page.evaluateHandle(() => ({
    ended: new Promise((end) => addEventListener("result", ({ detail }) => end(detail))),
  }));
  await page.locator("button.train").first().click();
  const ended = await inTime(
    page,
    result.evaluate(({ ended }) => ended),
  );
  await see(page, ".status", /Trained|Finished/);
  return ended;
}

export const slide = (page, name, value) =>
  page.getByRole("slider", { name, exact: true }).fill(String(value));

export const fileOf = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Contrast depends on the scheme and layout on the width, so each needs only one turn. */
export async function assertAccessibleAtEachWidth(page, checkMore) {
  for (const [width, colorScheme] of [
    [360, "dark"],
    [768, "light"],
    [1440, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
    await checkMore?.();
  }
}
