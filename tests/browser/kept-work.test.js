// Nothing that a person drew, set or trained goes without a way back.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { hosted } from "./host.js";
import * as lab from "./support.js";

const { BRIEF_LABS, button, choose, drag, enter, hear, linkTo, pageTest, see } = lab;
const { fileOf, slide, trainToEnd, wirelab, workOf } = lab;

const BRIEF = { route: linkTo(BRIEF_LABS.connectedness) };
const FEW = { "eval.points": 4, "eval.validation": 100, "eval.test": 200 };
const status = async (page) => (await page.locator(".status").first().innerText()).trim();
const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });

async function assertSurvivesReload(page, ...selectors) {
  const read = () =>
    Promise.all(selectors.map((selector) => page.locator(selector).first().innerText()));
  const before = await read();
  await page.reload();
  for (let tries = 0; tries < 100 && String(await read()) !== String(before); tries++)
    await page.waitForTimeout(100);
  assert.deepEqual(await read(), before);
}

pageTest(
  "a large paused run comes back after a reload at once, and in a new tab, as its checkpoint has it",
  async (page) => {
    await lab.startAndPause(page, "samples");
    const paused = await status(page);
    await assertSurvivesReload(page, ".status");
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await see(tab, ".status", paused);
    const saved = await lab.saveCheckpoint(tab, "paused.safetensors");
    const { samples } = wirelab("run", saved, "--stop-after", "1");
    assert.ok(
      paused.includes(`Paused at ${samples.toLocaleString("en")} of`),
      `${paused}, not ${samples}`,
    );
    await button(tab, "Cancel").click();
    await button(tab, "Go on with it").click();
    await see(tab, ".status", "a second");
  },
  { route: linkTo({ preset: "edge/input-augmented", "net.depth": 3, ...FEW }) },
);

pageTest(
  "a run is called trained only once it is stored, and never before",
  async (page) => {
    const said = await page.locator(".status").evaluateHandle((status) => {
      const said = new Set();
      const note = () => said.add(/Saving|Trained on/.exec(status.textContent)?.[0]);
      new MutationObserver(note).observe(status, {
        subtree: true,
        childList: true,
        characterData: true,
      });
      return said;
    });
    await enter(page, "Seed", 2);
    await trainToEnd(page);
    assert.deepEqual(await said.evaluate((said) => [...said].filter(Boolean)), [
      "Saving",
      "Trained on",
    ]);
  },
  BRIEF,
);

pageTest(
  "a pause that comes before any of SHANN's runs has begun outlasts a reload",
  async (page) => {
    await see(page, ".status", "recorded run");
    await page.locator("wire-lab").evaluate((lab) => (lab.play(), lab.pause()));
    await see(page, ".status", "Paused, with 0 of 3 runs done");
    await assertSurvivesReload(page, ".status");
    await button(page, "Resume").click();
    await see(page, ".status", "Trained 3 networks");
  },
  { route: linkTo(BRIEF_LABS.shann) },
);

for (const name of ["connectedness", "prey", "shann"]) {
  pageTest(
    `in ${name}, a cancelled repeat leaves the finished network`,
    async (page) => {
      await trainToEnd(page);
      const [{ trained }, table] = [await workOf(page), page.locator("table").last()];
      const figures = await table.innerText();
      const begun = await lab.milestone(page, name === "shann" ? "total" : "samples", 0);
      await page
        .locator("wire-lab")
        .evaluate(
          ({ lab }, { passed }) =>
            void passed.then(() => lab.element.button.trainee.underWay().cancel()),
          begun,
        );
      await page.locator("button.train").click();
      await begun.evaluate(({ passed }) => passed);
      await see(page, ".status", /Trained on|Showing saved/);
      await assertSurvivesReload(page, ".status");
      assert.equal((await workOf(page)).trained, trained);
      await see(page, "wire-lab", figures.match(/[\d.]{4,}/g).at(-1));
    },
    { route: linkTo({ ...BRIEF_LABS[name], "train.samples": { shann: 9600 }[name] ?? 16_000 }) },
  );
}

pageTest(
  "every run and snapshot outlasts reloads, with its time, and a scrubbed one is what is said and saved",
  async (page) => {
    for (let seed = 1; seed <= 10; seed++) {
      await enter(page, "Seed", seed);
      await trainToEnd(page);
    }
    assert.equal(await button(page, "Remove this run").count(), 9);
    for (let reloads = 0; reloads < 2; reloads++)
      await assertSurvivesReload(page, ".status", ".files");
    await page.getByRole("button", { name: /seed 1:/ }).click();
    await see(page, ".files", "seed 10:");
    await slide(page, "snapshots of training", 1);
    await see(page, ".status", /shown as it was after 2,016 boards/);
    assert.doesNotMatch(await status(page), /Test error/);
    await assertSurvivesReload(page, ".status", ".chart output", ".weights");
    const early = wirelab(
      "run",
      "edge/discover",
      ...lab.asFlags({ ...BRIEF_LABS.connectedness, preset: undefined }).slice(2),
      "--stop-after",
      "2016",
    );
    assert.equal(
      wirelab("run", await lab.saveCheckpoint(page)).weights_sha256,
      early.weights_sha256,
    );
  },
  BRIEF,
);

pageTest(
  "Undo, by button and by keyboard, brings back a drawing and a run, and a reload at once keeps a stroke",
  async (page) => {
    await drag(page, ".input", 15, [
      [4, 0],
      [4, 6],
    ]);
    const drawn = (await workOf(page)).board;
    await choose(page, "Size of this board", "31×31");
    await hear(page, ".input", "31 by 31");
    await page.keyboard.press("Control+z");
    assert.deepEqual((await workOf(page)).board, drawn);
    await page.keyboard.press("Control+Shift+z");
    await hear(page, ".input", "31 by 31");

    await trainToEnd(page);
    await button(page, "Undo").click();
    await see(page, ".status", "A recorded network");
    await button(page, "Clear").click();
    await hear(page, ".tags", /\b0 pixels connected/);
    for (let steps = 0; steps < 2; steps++) await button(page, "Undo").click();
    await see(page, ".status", "Trained on");

    await drag(page, ".input", 31, [
      [9, 0],
      [9, 9],
    ]);
    const { board } = await workOf(page);
    await page.reload();
    await hear(page, ".input", "31 by 31");
    assert.deepEqual((await workOf(page)).board, board);
  },
  BRIEF,
);

pageTest(
  "a fresh start shows the way back, and My work opens, exports and deletes, and only when asked",
  async (page) => {
    await trainToEnd(page);
    const trained = await status(page);
    await page.getByRole("link", { name: "Take the loops away." }).click();
    await page.getByRole("link", { name: "Go back to it" }).click();
    await see(page, ".status", trained);
    for (let seed = 2; seed <= 10; seed++) {
      await page.goto(linkTo({ preset: "edge/discover", seed }));
      await page.waitForFunction(
        (seed) => document.querySelector("wire-lab").lab.element.work().experiment.seed === seed,
        seed,
      );
      await button(page, "Clear").click();
      await hear(page, ".tags", /\b0 pixels connected/);
    }
    await page.getByRole("link", { name: "My work" }).click();
    const rows = page.locator(".works li");
    await rows.nth(9).waitFor();
    await see(page, "main", "Safari does after seven days");
    await lab.assertAccessible(page);
    const file = await lab.downloaded(page, button(rows.last(), "Export"));
    await button(rows.last(), "Open").click();
    await see(page, ".status", trained);
    await page.getByRole("link", { name: "My work" }).click();
    const own = rows.filter({ hasText: "1 run" });
    await button(own, "Delete").click();
    await button(own, "Delete for good").click();
    await own.waitFor({ state: "detached" });
    assert.equal(await rows.count(), 9);
    await page.getByRole("link", { name: "Tags", exact: true }).click();
    await page.locator("wirelab-tags").waitFor();
    await lab.openFiles(page, file);
    await see(page, ".status", trained);
  },
  BRIEF,
);

pageTest(
  "opened files add to the work: a hand-derived network leaves the rest, and a result has its own title and run",
  async (page) => {
    await button(page, "Ring").click();
    await trainToEnd(page);
    const [{ board }, trained] = [await workOf(page), await status(page)];
    const out = join(lab.scratch, "by-hand");
    wirelab("run", "edge/tags", "--set", "net.tags.b=-0.2", "--set", "eval.test=10", "--out", out);
    await lab.openFiles(page, join(out, "model.safetensors"));
    await page.waitForFunction(
      () => document.querySelector("wire-lab").lab.element.work().hand.tags.b === -0.2,
    );
    assert.deepEqual([(await workOf(page)).board, await status(page)], [board, trained]);

    const mine = await lab.saveCheckpoint(page, "mine.safetensors");
    const theirs = wirelab(
      "run",
      "edge/discover",
      "--set",
      "seed=5",
      "--set",
      "train.samples=64",
      "--set",
      "title=Theirs",
    );
    await lab.openFiles(page, fileOf("result.json", JSON.stringify(theirs)));
    await see(page, ".title", "Theirs");
    await see(page, ".learned", "Recorded network");
    await trainToEnd(page);
    await see(page, ".status", "The same weights as the link's run.");
    await lab.openFiles(page, mine);
    await see(page, ".status", "Trained on 8,000 boards");
    await see(page, ".title", "Theirs");
  },
  BRIEF,
);

pageTest(
  "the prey lab keeps each network's settings and every table row, and undoes a new board",
  async (page) => {
    await button(page, "Add a predator").click();
    const { board } = await workOf(page);
    await button(page, "More settings").click();
    await enter(page, "Predators", 1);
    await hear(page, ".board", "with 1 predator.");
    await button(page, "Undo").click();
    assert.deepEqual((await workOf(page)).board, board);

    for (const depth of [7, 10]) {
      await button(page, `Train a range network at ${depth} steps`).dblclick();
      await see(page, ".tables", new RegExp(`${depth} steps\\s+shared`));
    }
    await slide(page, "Steps", 4);
    await see(page, ".wiring", "It trains at 1 to 4 steps");
    await choose(page, "Network", "Decision, shelter");
    await choose(page, "Ranges", "Trained");
    await slide(page, "Steps", 5);
    await see(page, ".depth", /\b5 steps/);
    const { experiment } = await workOf(page);
    await choose(page, "Network", "Range");
    await see(page, ".depth", "4 steps");
    await choose(page, "Network", "Decision, shelter");
    await see(page, ".depth", "5 steps");
    assert.deepEqual((await workOf(page)).experiment, experiment);
    await assertSurvivesReload(page, ".tables", ".files");
  },
  { route: linkTo(BRIEF_LABS.prey) },
);

pageTest(
  "SHANN keeps every seed and the whole range, on the reader's images, through a reload and in one file",
  async (page) => {
    await see(page, ".files", "MNIST");
    await lab.openFiles(page, "tests/fixtures/files/images/good.csv");
    await see(page, ".files", "good.csv:");
    await trainToEnd(page);
    await choose(page, "Seeds", "2 seeds");
    await see(page, ".error", "1 of 2 seeds");
    await button(page, "Train the whole range").click();
    await see(page, ".status", "Trained 17 networks");
    await choose(page, "Silence units of SHANN", "Layer 4, shallow");
    await see(page, ".reconstructions", "test images: error");
    const points = (host) =>
      host.locator(".sweep wirelab-chart").evaluate(({ chart }) => JSON.stringify(chart.lines));
    const range = await points(page);
    assert.equal(JSON.parse(range)[0].points.length, 9);
    await page.getByRole("link", { name: "Tags", exact: true }).click();
    await page.getByRole("link", { name: "Shallow hierarchy" }).click();
    await see(page, ".status", "Trained 17 networks");
    await assertSurvivesReload(page, ".status", "section.table", ".error h2");
    assert.equal(await points(page), range);
    const names = await page
      .locator("wire-lab")
      .evaluate(({ lab }) =>
        lab.element.downloads().flatMap(([, forms]) => forms.map(({ name }) => name)),
      );
    assert.equal(new Set(names).size, names.length);

    await button(page, "Embed").click();
    await tick(page, "By shallow units").check();
    const file = await lab.downloaded(page, button(page, "Download HTML"));
    const offline = await page.context().browser().newPage();
    await offline.goto(pathToFileURL(file).href);
    await hear(offline, ".reconstructions", /SHANN, silenced, test image 1/);
    assert.equal(await points(offline), range);
    await offline.close();
  },
  { route: linkTo({ ...BRIEF_LABS.shann, "train.samples": 320 }) },
);

pageTest(
  "SHANN's checkpoints can be opened one at a time",
  async (page) => {
    await trainToEnd(page);
    const files = [];
    for (const name of ["SHANN", "SNN", "DNN"])
      files.push(await lab.exported(page, `${name}: Checkpoint`));
    const table = await page.locator("section.table table").innerText();
    await page.goto(`${lab.site}#/shann`);
    await see(page, ".status", "Showing a recorded run");
    for (const [index, file] of files.entries()) {
      await lab.openFiles(page, file);
      await see(
        page,
        ".status",
        index < 2 ? `${index + 1} of 3 runs done` : "Showing saved networks",
      );
    }
    assert.equal(await page.locator("section.table table").innerText(), table);
  },
  { route: linkTo(BRIEF_LABS.shann) },
);

pageTest(
  "the Embed page keeps its choices, follows training, and gives the figure that it previews",
  async (page) => {
    await button(page, "Embed").click();
    assert.equal(await tick(page, "Learned network").isChecked(), false);
    await page.goBack();
    await trainToEnd(page);
    await slide(page, "steps of the hand-derived tags", 5);
    await slide(page, "Depth", 9);
    const weights = await page.locator(".weights .values tr").last().innerText();
    await button(page, "Embed").click();
    assert.equal(await tick(page, "Learned network").isChecked(), true);
    for (const name of ["What it learned", "One unit", "Hand-derived tags"])
      await tick(page, name).check();
    for (const name of ["Input", "Learned network", "Wiring"]) await tick(page, name).uncheck();
    await page.getByLabel("Colours").selectOption("dark");
    await page.getByLabel("Ask first").fill("Why?");
    await page.reload();
    await see(page, ".question", "Why?");
    const tag = await page.getByLabel("The tag's HTML").inputValue();
    assert.match(tag, /show="tags weights unit" question="Why\?" scheme="dark"/);
    const host = await page.context().browser().newPage();
    await host.goto(hosted(tag.replace(/question="[^"]*"/, "")));
    await hear(host, ".tags", /step 5\//);
    await see(host, ".weights", weights.split(/\s+/).at(-1));
    assert.equal(await host.locator(".weights .values tr").last().innerText(), weights);
    await host.close();
  },
  BRIEF,
);

pageTest(
  "a link says what it leaves out, and an offline file has each network that it offers",
  async (page) => {
    await choose(page, "Wiring", "Tied, dense");
    await lab.startAndPause(page, "samples");
    await button(page, "Cancel").click();
    await see(page, ".status", "Cancelled at");
    await see(page, "#left-out", "Share would leave out large networks' runs");
    const cancelled = await status(page);
    await button(page, "Embed").click();
    await see(page, ".from-site", "They leave out large networks' runs");
    await page.goto(pathToFileURL(await lab.downloaded(page, button(page, "Download HTML"))).href);
    await see(page, ".status", "Cancelled at");
    assert.equal(await status(page), cancelled);
    await choose(page, "Wiring", "Deep");
    await see(page, ".status", "Pretrained on");
  },
);

pageTest(
  "a finger scrolls past a board, draws sideways or after a rest, and finds a piece near it",
  async (page) => {
    const client = await page.context().newCDPSession(page);
    const swipe = async (selector, [across, down], [right, lower], rest = 0) => {
      const { x, y, width } = await page.locator(`${selector} canvas`).first().boundingBox();
      const touch = (type, share) =>
        client.send("Input.dispatchTouchEvent", {
          type,
          touchPoints:
            type === "touchEnd"
              ? []
              : [{ x: x + width * across + right * share, y: y + width * down + lower * share }],
        });
      const before = (await workOf(page)).board;
      await touch("touchStart", 0);
      await page.waitForTimeout(rest);
      for (let step = 1; step <= 6; step++) await touch("touchMove", step / 6);
      await touch("touchEnd");
      return JSON.stringify((await workOf(page)).board) !== JSON.stringify(before);
    };
    await button(page, "Clear").click();
    await page.evaluate(() => scrollTo(0, 0));
    const { prey } = (await workOf(page)).board;
    await swipe(".board", [(prey[1] + 0.5) / 20, (prey[0] - 0.6) / 20], [0, -60]);
    assert.notDeepEqual((await workOf(page)).board.prey, prey);
    assert.ok(await swipe(".board", [0.03, 0.5], [60, 0]));
    assert.ok(await swipe(".board", [0.03, 0.8], [0, -40], 400));
    assert.equal(await page.evaluate(() => scrollY), 0);
    assert.ok(!(await swipe(".board", [0.03, 0.97], [0, -120])));
    await page.waitForFunction(() => scrollY > 50);
  },
  { route: "#/prey", hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } },
);

pageTest(
  "in Tags, a stroke spares a seed, a seed is dragged, an example comes back, and a link keeps the mapped tag",
  async (page) => {
    const rows = async () => (await workOf(page)).experiment.rows;
    await hear(page, ".readout", /[1-9]\d* pixels lit/);
    const first = await rows();
    const [side, at] = [first.length, first.join("").indexOf("g")];
    const seed = [Math.floor(at / side), at % side];
    await drag(page, ".board", side, [
      [seed[0], side - 1],
      [seed[0], 0],
    ]);
    assert.equal((await rows()).join("").indexOf("g"), at);
    await button(page, "All on").click();
    await drag(page, ".board", side, [seed, [12, 12]]);
    assert.equal((await rows())[12][12], "g");
    assert.equal((await rows()).join("").match(/g/g).length, 1);
    const edited = await rows();
    await choose(page, "Example", "Two points");
    assert.deepEqual(await rows(), first);
    await button(page, "Undo").click();
    assert.deepEqual(await rows(), edited);
    await choose(page, "Tag to map", "magenta");
    await slide(page, "steps of the tags", 3);
    await page.reload();
    await hear(page, ".arrivals", "The magenta tag arrives");
    await see(page, ".board", /step 3\//);
  },
  { route: linkTo({ preset: "tags/points" }) },
);

/** Runs in the page: each cell's experiment, once the lab's study has opened. */
const cellsOf = async (page) =>
  (
    await page.waitForFunction(() => {
      const { session, settings } = document.querySelector("wire-lab")?.lab?.element ?? {};
      const { result, experiment } = session?.run ?? {};
      return (
        experiment &&
        experiment === settings.now.experiment &&
        result?.cells.map((cell) => cell.experiment)
      );
    })
  ).jsonValue();

pageTest(
  "editing one field of any recorded study changes only that field",
  async (page) => {
    const forms = new Set();
    for (const name of readdirSync("results/runs")) {
      const { experiment } = JSON.parse(readFileSync(`results/runs/${name}`, "utf8"));
      // Studies that sweep the same fields fill the form in the same way.
      const { sweep, search } = experiment.study;
      const form = JSON.stringify([[sweep].flat().map(Object.keys), !search]);
      if (forms.has(form)) continue;
      forms.add(form);
      await page.goto("about:blank");
      await page.goto(linkTo(experiment));
      await page.locator(".sweep").or(button(page, "Open it")).waitFor();
      if (await button(page, "Open it").count()) await button(page, "Open it").click();
      const before = await cellsOf(page);
      const box = page.locator(".sweep input[type=number]").first();
      if (experiment.net.kind !== "tags") {
        await box.fill("12345");
        await box.press("Enter");
        await page.waitForFunction(() =>
          document.querySelector("wire-lab").lab.element.history.can("undo"),
        );
        const after = await cellsOf(page);
        const changed = after.filter(({ train }) => train.samples === 12345);
        assert.ok(changed.length > 0, name);
        const restored = after.map((cell, index) => ({
          ...cell,
          train: {
            ...cell.train,
            samples: changed.includes(cell) ? before[index].train.samples : cell.train.samples,
          },
        }));
        assert.deepEqual(restored, before, name);
        await button(page, "Undo").click();
      }
      const list = page.locator(".sweep input[type=text]").first();
      if ((await list.count()) === 0) continue;
      await list.fill(`${await list.inputValue()}, 9`);
      await list.press("Enter");
      await page.waitForFunction(() =>
        document.querySelector("wire-lab").lab.element.history.can("undo"),
      );
      const longer = (await cellsOf(page)).map((cell) => JSON.stringify(cell));
      assert.ok(longer.length > before.length, name);
      for (const cell of before) assert.ok(longer.includes(JSON.stringify(cell)), name);
    }
  },
  { route: "about:blank" },
);

pageTest(
  "Compare's form takes quick changes in order, remembers an unticked row, adds a field, and compares fairly",
  async (page) => {
    const depths = page.getByLabel("Neighbours: depths");
    await depths.fill("2, 5, 20");
    await tick(page, "Deep").click();
    await page.getByLabel("Deep: depths").waitFor();
    assert.equal(await depths.inputValue(), "2, 5, 20");
    const cells = await cellsOf(page);
    assert.deepEqual([...new Set(cells.map(({ train }) => train.target))], ["final"]);
    await tick(page, "Neighbours").click();
    await depths.waitFor({ state: "detached" });
    await tick(page, "Neighbours").click();
    assert.equal(await depths.inputValue(), "2, 5, 20");
    await choose(page, "Swept field 1", "Learning rate");
    await page.getByLabel("Learning rate: values").waitFor();
    assert.equal((await cellsOf(page)).length, 3 * cells.length);
    await depths.fill("2-5");
    await depths.press("Enter");
    await see(page, ".setup", /depth: must be a whole number from 1 to [\d,]{3,6}, not "2-5"/);
  },
  { route: linkTo(BRIEF_LABS.compare) },
);

pageTest(
  "an opened study outlasts a reload, and its best networks can be exported and stressed",
  async (page) => {
    const [study, out] = ["study.json", "study"].map((name) => join(lab.scratch, name));
    writeFileSync(
      study,
      JSON.stringify({ ...BRIEF_LABS.compare, "net.depth": 5, "train.samples": 640 }),
    );
    const { cells } = wirelab("run", study, "--out", out);
    await lab.openFiles(
      page,
      join(out, "result.json"),
      join(out, `models/${cells[0].best}.safetensors`),
    );
    await see(page, ".status", "Showing 3 trials from a file.");
    await assertSurvivesReload(page, ".status", "section.table");
    const best = await lab.exported(page, "Best checkpoints: Neighbours");
    assert.equal(wirelab("run", best).experiment.net.depth, 5);

    await page.locator("wirelab-stress").scrollIntoViewIfNeeded();
    await button(page, "Find a board that breaks it").click();
    await button(page, "Open it in its lab").click();
    await hear(page, "dialog .learned", /step 5\/.*; [1-9]\d* called wrongly/);
    await button(page, "Close").click();
    await hear(page, "wirelab-stress", /Path/);
    const chart = readFileSync(await lab.exported(page, "Error under stress: SVG"), "utf8");
    assert.match(chart, /Neighbours, seed \d.*1,000 test samples/);
  },
  { route: "#/compare" },
);

pageTest(
  "a work that goes on after it was deleted is stored whole again",
  async (page) => {
    await trainToEnd(page);
    const trained = await status(page);
    await page.getByRole("link", { name: "My work" }).click();
    await button(page, "Delete").click();
    await button(page, "Delete for good").click();
    await see(page, "main", "Nothing yet");
    await page.getByRole("link", { name: "Connectedness" }).click();
    await button(page, "Clear").click();
    await page.locator("wire-lab").evaluate(({ lab }) => lab.element.history.save());
    await page.reload();
    await see(page, ".status", trained);
  },
  { route: linkTo({ preset: "edge/deep", ...FEW, "train.samples": 2048 }) },
);
