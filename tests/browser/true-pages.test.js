// The page says only what is so, and each control leads somewhere.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hosted, script } from "./host.js";
import * as lab from "./support.js";

const { BRIEF_LABS, button, choose, drag, enter, hear, linkTo, pageTest, see } = lab;
const { slide, trainToEnd, workOf } = lab;

const tag = (attributes) => hosted(`${script}<wire-lab ${attributes}></wire-lab>`);

pageTest("copying the input fails on the spiral and the snake", async (page) => {
  for (const wiring of ["5×5 square", "Deep"]) {
    await choose(page, "Wiring", wiring);
    for (const name of ["Spiral", "Snake"]) {
      const { board } = await workOf(page);
      await button(page, name).click();
      await page.waitForFunction((old) => {
        const { shown } = document.querySelector("wire-lab").lab.element.players.learned;
        return shown?.frame.arrived && JSON.stringify(shown.board) !== old;
      }, JSON.stringify(board));
      await see(page, ".learned", /distractor|path/);
    }
  }
  await page.reload();
  await choose(page, "Size of this board", "31×31");
  await hear(page, ".tags", /31|\d{3} pixels connected/);
  assert.equal((await workOf(page)).view["main.source"], "snake");
});

pageTest(
  "the lesson's dense network meets the spiral",
  async (page) => {
    await button(page.locator("section.present"), "Show the answer").click();
    await hear(
      page,
      "section.present .learned",
      /7\d pixels connected to the edge; [1-9]\d* called wrongly/,
    );
    await page.locator("section.present .input canvas").click();
    await page.keyboard.press("ArrowRight");
    await see(page, "section.present .input", "Arrow keys move");
  },
  { route: "lessons/connectedness.html#/3" },
);

pageTest(
  "a board that ran on past the tested depth says so, and New never repeats after a reload",
  async (page) => {
    await button(page, "New").click();
    await page.waitForURL(/state=/);
    const { board } = await workOf(page);
    await page.reload();
    await button(page, "New").click();
    await page.waitForFunction(
      () => document.querySelector("wire-lab").lab.element.work().view["main.draws"] === 2,
    );
    assert.notDeepEqual((await workOf(page)).board, board);

    await slide(page, "Depth", 3);
    await button(page, "Spiral").click();
    await trainToEnd(page);
    await see(page, ".status", /Test error [\d.]+% at 3 steps/);
    await see(page, ".learned", /It needed more than its 3 steps, when \d+ were still wrong/);
  },
);

pageTest(
  "hand-set weights that pass and still fail give a reason and Reset, and a refusal goes once mended",
  async (page) => {
    await button(page, "Spiral").click();
    for (const [name, value] of [
      ["β", 1],
      ["b", -0.45],
    ]) {
      await enter(page, name, value);
      await see(page, ".weights", "All three hold, and the board is still wrong");
      await button(page, "Reset").click();
      await see(page, ".tags", "Every pixel is right");
    }
    await enter(page, "Seed", -1);
    await see(page, ".wiring", "Not changed");
    await enter(page, "Seed", 1);
    await page.getByText("Not changed").waitFor({ state: "detached" });
    await lab.openFiles(page, lab.fileOf("a.safetensors", "junk"));
    await see(page, ".message", "Not opened");
    await button(page, "Clear").click();
    await page.locator(".message").waitFor({ state: "detached" });
  },
);

pageTest(
  "the chosen engine stays when the run had to use another, and the focus stays when Cancel goes",
  async (page) => {
    await trainToEnd(page);
    await page.reload();
    await see(page, ".status", "Trained on");
    assert.equal((await workOf(page)).experiment.engine, "webgpu");
    await lab.setAttributes(page, { experiment: { "train.samples": 1e7 } });
    await see(page, ".status", "A recorded network");
    await button(page, "Train").click();
    await button(page, "Cancel").press("Enter");
    await page.locator("button.train:focus").waitFor();
  },
  { route: linkTo({ ...BRIEF_LABS.connectedness, engine: "webgpu" }) },
);

pageTest(
  "Tags says what is missing, and its readout has a key",
  async (page) => {
    await button(page, "All on").click();
    await see(page, ".readout", "Several ways are equally short");
    await choose(page, "What drawing does", "Seeds: amber");
    await drag(page, ".board", 25, [[23, 23]]);
    await see(page, ".readout", "The amber tag has no seed");
    await choose(page, "Example", "Inside or outside");
    await button(page, "All off").click();
    await see(page, ".readout", "The board is empty");
    await choose(page, "Example", "Territory");
    await see(page, ".readout", /\d+\s+magenta/);
    await see(page, ".readout", /\d+\s+green/);
    const tokens = () =>
      page.locator(".board wirelab-board").evaluate(({ picture }) => picture.tokens.length);
    const before = await tokens();
    await choose(page, "Seeds, green tag", "Painted");
    await see(page, ".readout", "The green tag has no seed");
    assert.ok((await tokens()) < before);
  },
  { route: "#/tags" },
);

pageTest(
  "a refused move leaves the decision in view, and a wrong decision is red and has a reason",
  async (page) => {
    await see(page, ".decisions", "pretrained");
    const { rows, predators } = (await workOf(page)).board;
    const wall = rows.join("").indexOf("#");
    await drag(page, ".board", 20, [predators[0], [Math.floor(wall / 20), wall % 20]]);
    await see(page, ".verdict", /^\s*(Run|Hide):\s.*cannot stand on a barrier/s);
    const wrong = page.locator(".decisions b.problem");
    for (let boards = 0; boards < 40 && (await wrong.count()) === 0; boards++) {
      await button(page, "New").click();
      await page.waitForTimeout(150);
    }
    assert.match(await wrong.innerText(), /✗ wrong/);
    await see(page, ".decisions", /close races|can only guess/);
  },
  { route: "#/prey" },
);

pageTest(
  "a figure without the wiring has Train if it names it, and tells of a failure",
  async (page) => {
    await button(page, "Train").click();
    await see(page, ".status", "reached NaN or infinity");
    await drag(page, ".input", 15, [[0, 0]]);
    await button(page, "Undo").waitFor({ state: "detached" });
    await lab.setAttributes(page, { show: "input learned" });
    await see(page, ".status", "reached NaN or infinity");
    await button(page, "Undo").click();
  },
  { route: tag(`show="input learned train" experiment='{"train": {"rate": 3e38}}'`) },
);

pageTest(
  "a study's charts have each cell's own baseline, the true count of seeds, and valid text",
  async (page) => {
    await lab.startAndPause(page, "done");
    const caption = readFileSync(
      await lab.exported(page, "Error by task.generator.cut: SVG"),
      "utf8",
    );
    assert.match(caption, /\d of 8 seeds/);
    await button(page, "Resume").click();
    await see(page, ".status", "Finished in");
    const { lines, levels } = await page
      .locator("section.error wirelab-chart")
      .evaluate(({ chart }) => JSON.parse(JSON.stringify(chart)));
    const allOn = lines.find(({ label }) => label === "All on").points.map(([, value]) => value);
    assert.ok(levels.length === 0 && allOn[1] > 2 * allOn[0], String(allOn));
    const svg = readFileSync(await lab.exported(page, "Error by task.generator.cut: SVG"), "utf8");
    assert.equal(
      await page.evaluate(
        (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror"),
        svg,
      ),
      null,
    );
    await lab.exported(page, "Error by task.generator.cut: PNG");
  },
  {
    route: linkTo({
      ...BRIEF_LABS.compare,
      "train.samples": 8000,
      "study.seeds": 8,
      "study.sweep": { name: "a\u0001b", "task.generator.cut": [0, 0.9] },
    }),
  },
);

pageTest(
  "a tag of Compare's parts keeps their deadline, board and step",
  async (page) => {
    await slide(page, "Deadline", 12);
    await page.locator("wirelab-pyramid").scrollIntoViewIfNeeded();
    await choose(page, "Size of the pyramid's board", "9×9");
    await hear(page, "wirelab-pyramid", /Plain tags.*needs 1\d steps/);
    await slide(page, "steps of the pyramid", 2);
    const state = await page.locator("wire-lab").evaluate((element) => element.link());
    await page.goto(tag(`show="hybrid pyramid" state="${state}"`));
    await see(page, "wirelab-hybrid", "12 steps");
    await hear(page, "wirelab-pyramid", /Plain tags, step 2. It needs 1\d steps/);
  },
  { route: "#/compare" },
);

pageTest(
  "on a phone, the drawing board is on the first screen, and the longest slider has room",
  async (page) => {
    await button(page, "Spiral").click();
    const { y, height } = await page.locator(".input canvas").boundingBox();
    assert.ok(y + height + (await page.evaluate(() => scrollY)) < 740);
    await choose(page, "Size of this board", "255×255");
    await see(page, ".tags", /step 24,\d+\/24/);
    const { width } = await page
      .getByRole("slider", { name: "steps of the hand-derived tags" })
      .boundingBox();
    assert.ok(width >= 64, `${width} px`);
  },
  { viewport: { width: 360, height: 740 } },
);

pageTest(
  "the keyboard shows its cursor and a hint, and Shift paints from the first pixel",
  async (page) => {
    await button(page, "Clear").click();
    await hear(page, ".tags", /\b0 pixels connected/);
    await button(page, "New").focus();
    await page.keyboard.press("Shift+Tab");
    await see(page, ".input", "Arrow keys move");
    await page.keyboard.press("Shift+ArrowDown");
    await hear(page, ".tags", /\b2 pixels connected/);
  },
);

pageTest(
  "a cancelled device check gives no verdict",
  async (page) => {
    await button(page, "Check this device").click();
    await see(page, ".agreement", "Not known yet");
    await button(page, "Cancel").click();
    await see(page, ".status", "Cancelled");
    await see(page, ".agreement", /Not known yet: \d+ of \d+ cases are done/);
  },
  { route: "#/device", webgpu: true },
);

pageTest(
  "a SHANN link says whether a repeat is the same, and other images start with all of theirs",
  async (page) => {
    await trainToEnd(page);
    const { experiment, trained } = await workOf(page);
    await page.goto(
      `${lab.site}#/?state=${lab.stateOf({ experiment: { ...experiment }, trained })}`,
    );
    await see(page, ".status", "Showing a recorded run");
    await trainToEnd(page);
    await see(page, ".status", "The same weights as the link's SHANN.");
    await lab.openFiles(page, "tests/fixtures/files/images/good.csv");
    await see(page, ".files", "good.csv:");
    await see(page, ".status", "The weights are noise");
    await button(page, "More settings").click();
    await enter(page, "Training images", 8);
    await slide(page, "Shallow units", 0);
    await trainToEnd(page);
    assert.equal(await page.locator(".reconstructions").getByText("Wide DNN").count(), 0);
    await button(page, "Back to MNIST").click();
    await see(page, ".files", "MNIST:");
    assert.equal((await workOf(page)).experiment.task.limit, null);
  },
  { route: linkTo(BRIEF_LABS.shann) },
);
