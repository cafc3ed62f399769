// Every page at three widths in both schemes, and every lab by keyboard alone.
import assert from "node:assert/strict";
import { BRIEF_LABS, assertAccessibleAtEachWidth, linkTo, pageTest, see } from "./support.js";

const READY = {
  learn: "wirelab-chart svg",
  work: "main article p",
  connectedness: ".learned wirelab-board",
  prey: ".learned wirelab-board",
  tags: ".readout wirelab-board",
  shann: ".reconstructions canvas",
  wiring: ".answer wirelab-board",
  compare: "section.error svg",
  results: "wirelab-chart svg",
  embed: "wire-lab wirelab-board",
  device: "main button",
};

for (const [route, ready] of Object.entries(READY)) {
  pageTest(
    `${route} fits 360, 768 and 1440 px, and axe finds nothing`,
    async (page) => {
      await page.locator(ready).first().waitFor();
      await assertAccessibleAtEachWidth(page);
    },
    { route: `#/${route}` },
  );
}

async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 150; presses++) {
    if (await target.evaluate((it) => it.matches(":focus-visible"))) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${target}`);
}

const workOf = (page) =>
  page.locator("wire-lab").evaluate(({ lab }) => JSON.stringify(lab.element.work()));

for (const [name, experiment] of Object.entries({ ...BRIEF_LABS, tags: { preset: "tags/edge" } })) {
  pageTest(
    `${name} is changed, run and saved by keyboard alone`,
    async (page) => {
      const isStudy = name === "compare";
      const first = isStudy
        ? page.getByRole("spinbutton", { name: "Seeds" })
        : page.locator("canvas.editable").first();
      await page.waitForFunction(() => document.querySelector("wire-lab")?.link());
      if (name === "shann") await page.locator(READY.shann).first().waitFor();
      await tabTo(page, first);
      const before = await workOf(page);
      for (const key of isStudy
        ? ["ArrowUp", "Enter"]
        : ["ArrowRight", "ArrowDown", " ", "Shift+ArrowDown"])
        await page.keyboard.press(key);
      await page.waitForFunction(
        (before) =>
          JSON.stringify(document.querySelector("wire-lab").lab.element.work()) !== before,
        before,
      );
      if (name !== "tags") {
        await tabTo(page, page.locator("button.train"));
        await page.keyboard.press("Enter");
        await see(page, ".status", /Trained|Finished/);
      }
      await tabTo(page, page.getByRole("button", { name: "Export" }));
      await page.keyboard.press("Enter");
      await tabTo(page, page.getByRole("button", { name: /: JSON$/ }).first());
      await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
    },
    { route: linkTo(experiment) },
  );
}
