import assert from "node:assert/strict";
import {
  assertAccessible,
  button,
  choose,
  drag,
  hear,
  pageTest,
  see,
  setAttributes,
} from "./support.js";

const route = "#/prey";

/** Where the pieces are, as the lab holds them. */
const chase = (page) => page.locator("wirelab-prey").evaluate((lab) => lab.work().board);

/** An open board with the prey at [10, 4], the shelter at [10, 10], and no predators. */
async function arrange(page) {
  await see(page, ".verdict", /Run|Hide/);
  await button(page, "Clear").click();
  for (let left = 3; left > 0; left--) await button(page, "Remove a predator").click();
  await drag(page, ".board", 20, [(await chase(page)).prey, [10, 4]]);
  await drag(page, ".board", 20, [(await chase(page)).shelter, [10, 10]]);
  await see(page, ".verdict", "Run: no predator can reach the shelter.");
}

pageTest(
  "dragging and painting change the decision and the territory",
  async (page) => {
    await arrange(page);
    await hear(page, ".territory", "run for 400 pixels");
    await button(page, "Add a predator").click();
    await drag(page, ".board", 20, [(await chase(page)).predators[0], [10, 16]]);
    await see(page, ".verdict", "Hide: a tie, at 6 moves each.");
    await hear(page, ".territory", "run for 200 pixels");
    await hear(page, ".circuit", "The circuit says hide.");

    await drag(page, ".board", 20, [
      [9, 13],
      [11, 13],
    ]);
    await see(page, ".verdict", "Run: the prey needs 6 moves, a predator 10.");
    await drag(page, ".board", 20, [
      [10, 16],
      [10, 13],
    ]);
    await see(page, ".verdict", "A predator cannot stand on a barrier.");
    assert.deepEqual((await chase(page)).predators, [[10, 14]]);
  },
  { route },
);

pageTest(
  "a piece can be carried by keyboard",
  async (page) => {
    await arrange(page);
    await page.locator(".board canvas").focus();
    const keys = [
      ...Array(20).fill(["ArrowUp", "ArrowLeft"]).flat(),
      ...Array(10).fill("ArrowDown"),
      ...Array(4).fill("ArrowRight"),
      "Space",
      "Shift+ArrowUp",
    ];
    for (const key of keys) await page.keyboard.press(key);
    assert.deepEqual((await chase(page)).prey, [9, 4]);
  },
  { route },
);

pageTest(
  "trained ranges and decisions fill the tables and the traces",
  async (page) => {
    await see(page, ".learned", "Recorded ranges");
    await button(page, "Train a range network at 7 steps").click();
    await see(page, ".status", "Test error");
    await see(page, ".learned h2", "Learned ranges");
    await hear(page, ".learned", "Learned ranges: 0 pixels wrong");
    const errors = await page
      .getByRole("row", { name: "7 steps shared" })
      .locator("td")
      .allInnerTexts();
    assert.ok(
      errors.slice(0, 3).every((error) => parseFloat(error) <= 0.005),
      errors.join(),
    );

    await choose(page, "Network", "Decision, shelter");
    await choose(page, "Ranges", "Trained");
    await button(page, "Train").click();
    await see(page, ".status", "Test accuracy");
    const accuracy = await page
      .getByRole("row", { name: "The shelter's pixel" })
      .locator(".own")
      .innerText();
    assert.ok(parseFloat(accuracy) >= 96, accuracy);
    await arrange(page);
    await hear(page, ".decisions", "The network that reads the shelter's pixel says run.");
    await assertAccessible(page);
  },
  { route },
);

pageTest(
  "the paper's form trains, on a phone",
  async (page) => {
    await setAttributes(page, {
      experiment: {
        preset: "prey/decision",
        "train.samples": 30_000,
        "train.batch": 64,
        "train.muon_rate": 0.01,
        "eval.test": 1000,
        "eval.points": 3,
      },
    });
    await see(page, ".wiring", "30,727 parameters");
    await button(page, "Train it yourself").click();
    await see(page, ".status", /Test accuracy [678]\d/);
    await hear(page, ".decisions", /reads the whole maps says (run|hide)/);
    await assertAccessible(page);
  },
  { route, viewport: { width: 360, height: 740 }, colorScheme: "dark" },
);
