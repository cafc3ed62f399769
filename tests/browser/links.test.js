// Links, reloads, and what was stored in format 1.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as lab from "./support.js";

const { button, drag, pageTest, rowsOf, see, site, stateOf, wirelab } = lab;

const element = (page) => page.locator("wire-lab");
const workOf = (page) => element(page).evaluate(({ lab }) => JSON.stringify(lab.element.work()));

async function shared(page) {
  await button(page, "Share").click();
  await button(page, "Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
const permissions = ["clipboard-read", "clipboard-write"];

pageTest(
  "a link gives a colleague the same board and weights, and a reload keeps them",
  async (page) => {
    await button(page, "Clear").click();
    await drag(page, ".input", 15, [
      [4, 0],
      [4, 6],
    ]);
    await lab.enter(page, "Seed", 7);
    await button(page, "Train").click();
    await see(page, ".status", "Trained on 32,000 boards");
    const [link, work] = [await shared(page), await workOf(page)];
    assert.equal(page.url(), link);
    const { weights_sha256 } = wirelab("run", "edge/discover", "--set", "seed=7");
    assert.ok(weights_sha256.startsWith(JSON.parse(work).trained));

    const colleague = await page.context().browser().newPage({ reducedMotion: "reduce" });
    await colleague.goto(link);
    await see(colleague, ".status", "Trained on 32,000 boards");
    assert.equal(await workOf(colleague), work);
    assert.equal(colleague.workers().length, 1, "the weights travelled, so nothing trains");
    await colleague.close();

    await page.reload();
    await see(page, ".status", "Trained on 32,000 boards");
    assert.doesNotMatch(await page.locator(".status").innerText(), /link/);
    assert.equal(await workOf(page), work);
  },
  { permissions },
);

pageTest("a run under way outlasts a visit to another lab, and a reload", async (page) => {
  await page.getByRole("link", { name: "Train it as the paper did." }).click();
  await see(page, ".wiring", "1,127 parameters");
  await button(page, "Train").click();
  await see(page, ".status", "a second");
  await page.getByRole("link", { name: "Tags", exact: true }).click();
  await page.locator("wirelab-tags").waitFor();
  await page.getByRole("link", { name: "Connectedness" }).click();
  await see(page, ".status", /Paused at [1-9]/);
  const status = await page.locator(".status").innerText();
  await page.reload();
  await see(page, ".status", status.trim());
});

pageTest("every other lab's work is in its URL", async (page) => {
  const edits = {
    prey: () => button(page, "Add a predator").click(),
    tags: () => button(page, "All off").click(),
    shann: () =>
      drag(page, ".pad", 28, [
        [6, 14],
        [20, 14],
      ]),
    compare: () => lab.enter(page, "Seeds", 4),
  };
  for (const [route, edit] of Object.entries(edits)) {
    await page.goto(`${site}#/${route}`);
    await page.locator(`wirelab-${route} section`).first().waitFor();
    await page.waitForFunction(() => document.querySelector("wire-lab").link());
    const before = await workOf(page);
    await edit();
    await page.waitForURL(new RegExp(`#/${route}\\?state=`));
    await page.waitForTimeout(500);
    const edited = await workOf(page);
    assert.notEqual(edited, before);
    await page.reload();
    await page.locator(`wirelab-${route} section`).first().waitFor();
    assert.equal(await workOf(page), edited, route);
  }
});

pageTest("a bad link says why, and keeps the work", async (page) => {
  await button(page, "Spiral").click();
  await page.waitForURL(/state=/);
  const [address, rows] = [page.url(), await rowsOf(element(page))];
  const experiment = wirelab("presets", "edge/discover");
  const links = [
    [address.split("state=")[1].slice(0, -9), "it is cut off or damaged"],
    ["2.abc", "open it with a newer wirelab"],
    [stateOf({ experiment: { ...experiment, version: 2 } }), /version.*newer/],
    [stateOf({ experiment, board: { rows: ["#", ".."] } }), "board: rows"],
    [stateOf({ experiment, title: " ".repeat(5 << 20) }), "limit of 4 MiB"],
    [stateOf({ experiment, hand: JSON.parse("[".repeat(999) + "]".repeat(999)) }), "hand: nests"],
  ];
  for (const [state, message] of links) {
    await page.evaluate((state) => (location.hash = `#/prey?state=${state}`), state);
    await see(page, ".banner", message);
    assert.deepEqual([page.url(), await rowsOf(element(page))], [address, rows]);
  }
  await page.goto("about:blank");
  await page.goto(address.slice(0, -9));
  await see(page, ".banner", "cut off");
  await button(page, "Train").waitFor();
});

pageTest("a link with any part changed opens, or is refused in words", async (page) => {
  const random = lab.seededRandom(1);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const ODD = [null, true, -1, 0, 1.5, 1e300, "", "x", [], [[]], [1e9, 2], {}, { rows: [] }];
  const mutated = (value) => {
    const keys = Object.keys(value && typeof value === "object" ? value : {});
    if (keys.length === 0 || random() < 0.25) return pick(ODD);
    const key = pick(keys);
    return Object.assign(structuredClone(value), { [key]: mutated(value[key]) });
  };
  const states = [];
  for (const route of ["learn", "connectedness", "prey", "tags", "compare", "shann"]) {
    await page.goto(`${site}#/${route}`);
    await page.locator(`wirelab-${route} section`).first().waitFor();
    await page.waitForFunction(() => document.querySelector("wire-lab").link());
    const work = { title: "", trained: "01234567", ink: [1], ...JSON.parse(await workOf(page)) };
    for (let count = 0; count < 12; count++) states.push(stateOf(mutated(work)));
  }
  for (const state of states) {
    const outcome = await element(page).evaluate(async (element, state) => {
      const refusal = await element.open({ state }).catch((thrown) => thrown);
      await element.pause();
      return refusal ? `${refusal.name}: ${refusal.message}` : "opened";
    }, state);
    assert.match(outcome, /^(opened|InvalidInput: \S.*: )/);
  }
});

pageTest("a link starts nothing heavy unasked", async (page) => {
  const trained = "0123456789abcdef";
  const long = { preset: "edge/input-augmented", "net.depth": 5 };
  await page.goto(`${site}#/figure?autoplay&state=${stateOf({ experiment: long, trained })}`);
  await see(page, ".status", "Train repeats the link's run");
  await page.waitForTimeout(500);
  assert.equal(await page.locator(".status").getAttribute("data-state"), "empty");
  const large = { preset: "edge/deep", "task.size": 40 };
  await page.goto(`${site}#/connectedness?state=${stateOf({ experiment: large })}`);
  await see(page, ".notice", "This link sets up a large experiment");
});

pageTest("a link, an experiment and a checkpoint of format 1 open whole", async (page) => {
  const folder = "tests/fixtures/format-1";
  const experiment = JSON.parse(readFileSync(`${folder}/experiment.json`, "utf8"));
  await page.goto(site + readFileSync(`${folder}/link.txt`, "utf8").trim());
  await see(page, ".status", "The same weights as the link's run.");
  await see(page, ".title", experiment.title);
  const { trained, board, hand } = JSON.parse(await workOf(page));
  assert.deepEqual([board.rows[4], hand.tags.b], ["#######........", -0.2]);
  for (const file of ["experiment.json", "checkpoint.safetensors"]) {
    const result = wirelab("run", `${folder}/${file}`);
    assert.ok(result.weights_sha256.startsWith(trained), file);
    await page.goto("about:blank");
    await page.goto(`${site}#/connectedness`);
    await lab.openFiles(page, `${folder}/${file}`);
    await see(page, ".title", experiment.title);
    await button(page, file.endsWith("json") ? "Train" : "Resume").click();
    await see(page, ".status", "Trained on");
    assert.equal(JSON.parse(await workOf(page)).trained, trained);
  }
});

pageTest(
  "Back returns to trained work that a file, a fresh start or a slow lab replaced",
  async (page) => {
    const isBack = async () => {
      await page.goBack();
      await see(page, ".status", "Trained on 32,000 boards");
    };
    await button(page, "Train").click();
    await see(page, ".status", "Trained on");
    await page.waitForURL(/state=/);

    const buffer = Buffer.from('{"preset": "prey/range"}');
    await lab.openFiles(page, { name: "prey.json", mimeType: "application/json", buffer });
    await page.waitForURL(/#\/prey/);
    await isBack();

    await page.getByRole("link", { name: "wirelab" }).click();
    await see(page, ".status", "A recorded network");
    await isBack();

    let held;
    await page.route("**/wirelab-labs.js", (route) => (held = route));
    await page.getByRole("link", { name: "Compare" }).click();
    while (!held) await page.waitForTimeout(20);
    await isBack();
    await held.continue();
    await page.waitForTimeout(1000);
    assert.match(page.url(), /#\/connectedness/);
    await page.reload();
    await see(page, ".status", "Trained on 32,000 boards");
  },
);

pageTest(
  "a changed network goes to five seeds, a captioned figure, and a colleague's same weights",
  async (page) => {
    await button(page, "More settings").click();
    await lab.choose(page, "Weights", "Per pixel");
    await see(page, ".wiring", "1,127 parameters");
    await lab.choose(page, "Wiring", "5×5 square");
    await see(page, ".wiring", "4,251 parameters");
    await button(page, "Five seeds…").click();
    await see(page, ".status", "0 of 5 runs done");
    await button(page, "Run").click();
    await see(page, ".status", "Finished in");
    const figure = readFileSync(await lab.exported(page, "Error by seed: SVG"), "utf8");
    assert.match(figure, /5×5 square: depth 30; weights per pixel, 2K samples.*5 seeds from 1/);

    const colleague = await page.context().browser().newPage();
    await colleague.goto(await shared(page));
    await button(colleague, "Run").click();
    await see(colleague, ".status", "The same weights as the link's.");
    await colleague.close();
  },
  { permissions, route: lab.linkTo({ ...lab.BRIEF_LABS.connectedness, "train.samples": 2000 }) },
);
