// Every lab in three browsers, against the native command.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BROWSERS } from "./other-browsers.js";
import { BRIEF_LABS, scratch, site, wirelab } from "./support.js";

/** Runs in the page: presses the site's Train button, and gives what came of it. */
async function train(experiment, waitUntilHidden) {
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  const until = async (what, find) => {
    for (const end = Date.now() + 90_000; Date.now() < end;) {
      const found = find();
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(
      `No ${what}. ${errors} ${element?.lab?.element.shadowRoot?.querySelector(".status")?.innerText}`,
    );
  };
  let element;
  element = await until(
    "lab",
    () => document.querySelector("wire-lab")?.lab && document.querySelector("wire-lab"),
  );
  await element.open({ experiment });
  const inLab = (selector) => element.lab.element.shadowRoot?.querySelector(selector);
  let result, hiddenAtEnd;
  element.addEventListener("result", ({ detail }) => {
    [result, hiddenAtEnd] = [detail, document.hidden];
  });
  if (experiment.preset.startsWith("tags/")) {
    await element.play();
    const label = () => inLab(".readout wirelab-board")?.label;
    await until("lit pixel", () => / [1-9]/.test(label()));
    return { errors, label: label() };
  }
  const button = await until("button", () => inLab("button.train"));
  await until("hiding", () => !waitUntilHidden || document.hidden);
  button.click();
  await until("result", () => result);
  if (!waitUntilHidden)
    await until("chart", () => inLab("wirelab-chart")?.shadowRoot.querySelector("svg path"));
  return {
    errors,
    hiddenAtEnd,
    experiment: JSON.stringify(result.experiment),
    hash: result.weights_sha256,
  };
}

const nativeHashes = new Map();
function nativeHash(experiment) {
  const file = join(scratch, "experiment.json");
  writeFileSync(file, experiment);
  if (!nativeHashes.has(experiment))
    nativeHashes.set(experiment, wirelab("run", file).weights_sha256);
  return nativeHashes.get(experiment);
}

for (const [name, start] of Object.entries(BROWSERS)) {
  const skip = process.env.WIRELAB_SKIP?.includes(name.toLowerCase());
  describe(name, { skip }, () => {
    let browser;
    before(async () => (browser = await start()));
    after(() => browser?.close());

    const visit = async (route, experiment, { hidden = false } = {}) => {
      await browser.goto("about:blank");
      await browser.goto(`${site}#/${route}`);
      const call = `(${train})(${JSON.stringify(experiment)}, ${hidden})`;
      await browser.evaluate(`void (window.outcome = ${call}.then(JSON.stringify))`);
      if (hidden) await browser.hide();
      const outcome = JSON.parse(await browser.evaluate("window.outcome"));
      assert.deepEqual(outcome.errors, []);
      return outcome;
    };

    // Other tests compare Chromium's bits.
    for (const [route, experiment] of name === "Chromium" ? [] : Object.entries(BRIEF_LABS)) {
      test(`${route} trains to the native bits`, async () => {
        const { experiment: ran, hash } = await visit(route, experiment);
        assert.equal(hash, nativeHash(ran));
      });
    }

    test("tags spread", async () => {
      const { label } = await visit("tags", { preset: "tags/edge" });
      assert.match(label, /[1-9]\d* pixels lit/);
    });

    // WebKit's driver has no way to cover a page.
    if (name === "WebKit") return;
    test("a study goes on in a hidden tab", async () => {
      const study = { ...BRIEF_LABS.compare, seed: 9 };
      const { experiment, hash, hiddenAtEnd } = await visit("compare", study, { hidden: true });
      assert.deepEqual([hiddenAtEnd, hash], [true, nativeHash(experiment)]);
    });
  });
}
