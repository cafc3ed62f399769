import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as lab from "./support.js";
import { button, choose, drag, enter, hear, pageTest, see, wirelab } from "./support.js";

pageTest("a visitor draws, trains, and the network finds tags", async (page) => {
  await button(page, "Clear").click();
  // prettier-ignore
  await drag(page, ".input", 15, [[7, 0], [7, 9], [2, 9]]);
  // prettier-ignore
  await drag(page, ".input", 15, [[12, 3], [12, 6]]);
  await hear(page, ".tags", "15 pixels connected to the edge; 0 called wrongly");
  await see(page, ".learned", "Recorded network");
  await hear(page, ".learned", "15 pixels connected to the edge; 0 called wrongly");

  await button(page, "Train").click();
  await see(page, ".status", "as good as tags");
  const [, error] = (await page.locator(".status").innerText()).match(/Test error ([\d.]+)%/);
  assert.ok(Number(error) < 0.05, `the error is ${error}%`);
  await hear(page, ".learned", "15 pixels connected to the edge; 0 called wrongly");
  assert.equal(await page.getByRole("img", { name: "holds" }).count(), 6);

  await button(page, "Spiral").click();
  await choose(page, "Size of this board", "255×255");
  await hear(page, ".learned", /24,\d{3} pixels connected to the edge; 0 called wrongly/);
});

pageTest(
  "the wave plays on opening, and can be scrubbed",
  async (page) => {
    await button(page, "Pause steps of the hand-derived tags").click();
    await button(page, "Snake").click();
    await hear(page, ".tags", "73 pixels connected");
    await page.getByRole("slider", { name: "steps of the hand-derived tags" }).fill("10");
    await hear(page, ".tags", "73 pixels connected to the edge; 63 called wrongly");
  },
  { reducedMotion: "no-preference" },
);

pageTest("the board can be drawn by keyboard", async (page) => {
  await button(page, "Clear").click();
  await page.locator(".input canvas").focus();
  for (const key of ["ArrowDown", "Space", "Shift+ArrowRight", "Shift+ArrowRight"]) {
    await page.keyboard.press(key);
  }
  await hear(page, ".tags", "3 pixels connected");
});

pageTest("a hand-set weight that breaks an inequality stops the wave", async (page) => {
  await button(page, "Snake").click();
  await enter(page, "b", -0.6);
  await hear(page, ".tags", "73 pixels connected to the edge; 72 called wrongly");
  await page.locator(".checks tbody tr:first-child td").first().getByLabel("fails").waitFor();
});

pageTest("a paused run's checkpoint resumes natively, and back, to the same bits", async (page) => {
  const set = { "train.samples": 240_000, "eval.test": 500 };
  await lab.setAttributes(page, { experiment: { preset: "edge/neighbours", ...set } });
  await see(page, ".wiring", "1,127 parameters");
  const whole = wirelab("run", "edge/neighbours", ...lab.asFlags(set)).weights_sha256;

  await lab.startAndPause(page, "samples");
  await see(page, ".status", /Paused at [1-9]/);
  const paused = await lab.saveCheckpoint(page, "paused.safetensors");
  await button(page, "Cancel").click();
  await see(page, ".status", "Cancelled at");

  const further = wirelab("run", paused, "--stop-after", "230000", "--out", lab.scratch);
  assert.equal(further.status, "unfinished");
  await lab.openFiles(page, join(lab.scratch, "model.safetensors"));
  await button(page, "Resume").click();
  await see(page, ".status", "Trained on 240,000 boards");
  const finished = await lab.saveCheckpoint(page, "finished.safetensors");
  assert.equal(wirelab("run", finished).weights_sha256, whole);
});

pageTest("refusals and a diverged run say why, and lose nothing", async (page) => {
  await choose(page, "Wiring", "Deep");
  await button(page, "More settings").click();
  await enter(page, "Board size", 200);
  await see(page, ".settings", "the limit is 1 GiB");
  assert.equal(await page.getByRole("spinbutton", { name: "Board size" }).inputValue(), "15");

  const junk = join(lab.scratch, "junk.safetensors");
  writeFileSync(junk, "not a checkpoint");
  await lab.openFiles(page, junk);
  await see(page, ".message", "Not opened: junk.safetensors: it is damaged");

  await enter(page, "Learning rate", 3e38);
  await enter(page, "Warm-up", 0);
  await button(page, "Train it yourself").click();
  await see(page, ".status", "reached NaN or infinity");
  await hear(page, ".learned", "called wrongly");

  await choose(page, "Size of this board", "31×31");
  await button(page, "Use 15×15").click();
  await hear(page, ".learned", "called wrongly");
});

for (const [width, colorScheme] of [
  [360, "dark"],
  [1280, "light"],
]) {
  pageTest(
    `the lab is accessible at ${width} px, ${colorScheme}`,
    async (page) => {
      await button(page, "More settings").click();
      await button(page, "Train").click();
      await see(page, ".status", "as good as tags");
      await lab.assertAccessible(page);
    },
    { viewport: { width, height: 720 }, colorScheme },
  );
}
