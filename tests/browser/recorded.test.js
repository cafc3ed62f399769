// No lab opens empty: each shows a recorded run, and says so, until it has one of its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hosted, script } from "./host.js";
import {
  BRIEF_LABS,
  button,
  choose,
  hear,
  linkTo,
  pageTest,
  see,
  slide,
  trainToEnd,
} from "./support.js";

for (const [route, heading, curve] of [
  ["connectedness", "Recorded network", /now: path/],
  ["prey", "Recorded ranges", /now: range/],
  ["wiring", "Pretrained", /Pixels wrong/],
]) {
  pageTest(
    `${route} opens on a recorded network and its curve`,
    async (page) => {
      await page.getByRole("heading", { name: heading }).waitFor();
      await see(page, "section.chart", "as recorded");
      await hear(page, "section.chart", curve);
      assert.equal(await page.getByText("Nothing is trained yet").count(), 0);
      if (route !== "wiring") return;
      await button(page, "Add a layer").click();
      await page.getByRole("heading", { name: "Untrained" }).waitFor();
    },
    { route: `#/${route}` },
  );
}

pageTest(
  "a figure shows the recorded run too, and Train draws the very same curve",
  async (page) => {
    const lines = () => page.locator("wirelab-chart").evaluate(({ chart }) => chart.lines);
    await see(page, "section.chart", "as recorded");
    const recorded = await lines();
    await trainToEnd(page);
    assert.equal(await page.getByText("as recorded").count(), 0);
    assert.deepEqual(await lines(), recorded);
  },
  { route: hosted(`${script}<wire-lab show="wiring chart"></wire-lab>`) },
);

pageTest(
  "Shallow hierarchy shows the recorded study, and says when the settings are others",
  async (page) => {
    await see(page, ".reconstructions", "recorded");
    await see(page, ".table", "± 0.0013");
    await hear(page, ".importance", /Shallow units lead at \d+ pixels/);
    assert.doesNotMatch(await page.locator(".status").innerText(), /not yours/);
    await slide(page, "Shallow units", 4);
    await see(page, ".status", "It has the paper's settings, not yours");
    await see(page, ".layers", "the paper's settings, recorded: 5 seeds");
  },
  { route: "#/shann" },
);

pageTest(
  "Compare shows each example as recorded, and never a recording for a study of one's own",
  async (page) => {
    await see(page, ".status", "Showing a recorded run of this study.");
    await see(page, "section.table", "2/2");
    await choose(page, "Example", "SHANN: shallow units");
    await see(page, ".status", "a similar study");
    await page.goto(linkTo(BRIEF_LABS.compare));
    await see(page, "section.table", "0/3");
    assert.equal(await page.getByText("recorded,").count(), 0);
  },
  { route: "#/compare" },
);

pageTest(
  "Predator & prey's tables open on recorded runs, which give way to the reader's own and to other boards",
  async (page) => {
    const rows = (name) => page.getByRole("row", { name });
    await page.locator(".tables").first().scrollIntoViewIfNeeded();
    await rows("7 steps recorded").waitFor();
    assert.equal(await rows("recorded").count(), 5);
    const { cells, trials } = JSON.parse(readFileSync("results/runs/decision.json", "utf8"));
    const { accuracy } = trials.find(({ key }) => key === cells[0].best).metrics;
    const shown = await rows("whole maps recorded").locator(".own").innerText();
    assert.equal(shown, `${(100 * accuracy).toFixed(1)}%`);
    await button(page, "Train a range network at 7 steps").click();
    await rows("7 steps shared").waitFor();
    assert.equal(await rows("recorded").count(), 4);
    await page.goto(linkTo({ preset: "prey/range", "task.size": 12 }));
    await see(page, ".tables", /on 12×12 boards$/);
    assert.equal(await rows("recorded").count(), 0);
  },
  { route: linkTo(BRIEF_LABS.prey) },
);

pageTest(
  "a pretrained network's test error is said to be from other boards, if it is",
  async (page) => {
    await see(page, ".status", "Pretrained on");
    assert.doesNotMatch(await page.locator(".status").innerText(), /other boards/);
    await page.goto(linkTo({ preset: "edge/deep", "task.generator.seed_rate": 0.2 }));
    await see(page, ".status", "That was on other boards than your settings make");
  },
  { route: linkTo({ preset: "edge/deep" }) },
);
