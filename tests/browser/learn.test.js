// The Learn lab, which is the front page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hosted, script } from "./host.js";
import * as lab from "./support.js";

const { button, drag, enter, hear, pageTest, see, trainToEnd, wirelab, workOf } = lab;

const route = "";
const solved = (page) => see(page, ".verdict", "Solved: every pixel is right");
const rowsOf = async (page) => (await workOf(page)).board.rows;
const find = (rows, symbol) => [
  rows.findIndex((row) => row.includes(symbol)),
  rows.join("").indexOf(symbol) % rows[0].length,
];

pageTest(
  "it opens on a recorded network at work, fits 1280×720, and learns the maze from noise",
  async (page) => {
    await see(page, ".verdict", "Still working");
    await see(page, ".status", "A recorded network");
    const { y, height } = await button(page, "Read its rule").boundingBox();
    assert.ok(y + height <= 720, `it ends at ${y + height} px`);
    const verdicts = await page.locator(".verdict").evaluateHandle((verdict) => {
      const seen = new Set();
      new MutationObserver(() => seen.add(verdict.innerText)).observe(verdict, {
        subtree: true,
        characterData: true,
      });
      return seen;
    });
    const { weights_sha256 } = await trainToEnd(page);
    assert.equal(weights_sha256, wirelab("run", "rule/maze").weights_sha256);
    await see(page, ".status", "It solves 100% of the test boards");
    await solved(page);
    assert.match(
      await verdicts.evaluate((seen) => [...seen].join()),
      /Your network: ✗ [\d,]+ pixels wrong/,
    );
    assert.equal(await page.locator(".examples .framed.good").count(), 4);
  },
  { route, reducedMotion: "no-preference", viewport: { width: 1280, height: 720 } },
);

pageTest(
  "the goal can be dragged, a loop breaks the rule, and the loops task solves that board",
  async (page) => {
    await solved(page);
    const before = await rowsOf(page);
    await drag(page, ".board", 59, [find(before, "G"), [30, 30]]);
    assert.deepEqual(find(await rowsOf(page), "G"), [30, 30]);
    await solved(page);
    const wall = before[2].search(/\.#\./) + 1;
    await drag(page, ".board", 59, [[2, wall]]);
    await see(page, ".verdict", "This board has a loop");
    const looped = await rowsOf(page);
    await button(page, "Try it with the loops task").click();
    await see(page, ".status", "taught each step");
    await solved(page);
    assert.deepEqual(await rowsOf(page), looped);
    await enter(page, "Size of this board", 256);
    await see(page, ".verdict", "from 3 to 255");
    await enter(page, "Size of this board", 255);
    await hear(page, ".board", /255 by 255.*Solved/);
    await page.getByRole("button", { name: /^maze$/i }).click();
    await hear(page, ".board", /59 by 59.*wrong/);
  },
  { route },
);

pageTest(
  "every task opens with a recorded network that solves its large board",
  async (page) => {
    for (const task of ["trace", "territory", "parity", "edge"]) {
      await page.getByRole("button", { name: new RegExp(`^${task}$`, "i") }).click();
      await page.waitForFunction(
        (task) =>
          document.querySelector("wire-lab").lab.element.work().experiment.task.kind === task,
        task,
      );
      await page.waitForFunction(() => {
        const { large, drawing } = document.querySelector("wire-lab").lab.element;
        return large.shown?.board === drawing.board && large.shown.rest !== undefined;
      });
      assert.match(await page.locator(".verdict").innerText(), /Recorded network: ✓ Solved/, task);
    }
  },
  { route },
);

pageTest(
  "drawn examples train a rule for any size, and too few are called so",
  async (page) => {
    await button(page, "Your own").click();
    await see(page, ".verdict", "Train it, and its answer shows here");
    await trainToEnd(page);
    await see(page, ".status", "It solves 100% of the test boards");
    await button(page, "Clear").click();
    await drag(page, ".board", 31, [[3, 20]]);
    await page.waitForFunction(() => {
      const { marks } = document.querySelector("wire-lab").lab.element.large.shown.frame;
      return marks.filter(Boolean).length === 61 && marks[3 * 31] && marks[30 * 31 + 20];
    });

    await button(page, "Start blank").click();
    await see(page, ".status", "The examples have changed");
    await button(page, "Train from noise").click();
    await see(page, ".status", "no answer has a mark in it yet");
    for (const [index, [row, column]] of [
      [1, 1],
      [2, 6],
      [4, 4],
      [7, 3],
    ].entries()) {
      await button(page, `Example ${index + 1}`).click();
      await drag(page, ".small > :first-child", 9, [[row, column]]);
      await drag(page, ".small > :last-child", 9, [[8 - column, (row + 3) % 9]]);
    }
    await page.getByLabel("Turn and mirror").uncheck();
    await button(page, "More settings").click();
    await enter(page, "Attempts", 1);
    await trainToEnd(page);
    await see(page, ".status", /It did not learn the task.*(too few|not local)/);
  },
  { route },
);

pageTest(
  "a dropped file becomes the task, trains to the command's bits, and stays out of links",
  async (page) => {
    const path = `${lab.scratch}/mine.jsonl`;
    const boards = execFileSync(
      "target/release/wirelab",
      "generate trace --count 300 --size 7".split(" "),
    );
    writeFileSync(path, boards);
    await button(page, "Your own").click();
    await see(page, ".examples", "Your examples");
    await lab.openFiles(page, path);
    await see(page, ".examples", /300 boards/);
    await see(page, "#left-out", "the data of mine.jsonl");
    await button(page, "More settings").click();
    await enter(page, "Attempts", 2);
    await enter(page, "Training boards", 8000);
    const { weights_sha256 } = await trainToEnd(page);
    const flags = lab.asFlags({ "train.attempts": 2, "train.samples": 8000 });
    assert.equal(
      weights_sha256,
      wirelab("run", "rule/own", "--data", path, ...flags).weights_sha256,
    );
    await enter(page, "Size of this board", 41);
    await hear(page, ".board", /41 by 41/);
    await page.reload();
    await see(page, ".examples", /300 boards/);

    const colleague = await page.context().browser().newPage();
    await colleague.goto(page.url());
    await see(colleague, ".status", "open the files of mine.jsonl");
    await hear(colleague, ".board", /41 by 41\. \w/);
    await colleague.close();
  },
  { route },
);

pageTest(
  "attempts run side by side, to the result of one worker",
  async (page) => {
    const set = {
      "train.samples": 3200,
      "train.attempts": 6,
      "train.rate": 1e-4,
      "eval.test": 50,
      "eval.points": 2,
    };
    await page.evaluate(() =>
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }),
    );
    const result = await page.evaluate((set) => Wirelab.run("rule/maze", { set }), set);
    const native = wirelab("run", "rule/maze", ...lab.asFlags(set));
    assert.equal(result.attempts.length, 6);
    assert.deepEqual(
      [result.weights_sha256, result.samples],
      [native.weights_sha256, native.samples],
    );
    assert.deepEqual(
      result.attempts.map(({ metrics }) => metrics),
      native.attempts.map(({ metrics }) => metrics),
    );
    assert.ok(page.workers().length >= 4, "the viewer, the run and two helpers");
  },
  { route },
);

pageTest(
  "a tag shows the panels that it names, and Train without the wiring",
  async (page) => {
    await solved(page);
    await trainToEnd(page);
    assert.equal(await page.locator(".wiring, .examples, .tasks").count(), 0);
  },
  { route: hosted(`${script}<wire-lab preset="rule/trace" show="board train"></wire-lab>`) },
);

pageTest(
  "Five seeds… takes a rule to Compare",
  async (page) => {
    await button(page, "Five seeds…").click();
    await button(page, "Run").click();
    await see(page, ".status", "Finished in");
    await hear(page, "section.error", /Boards solved by seed/);
  },
  { route: lab.linkTo(lab.BRIEF_LABS.learn) },
);

pageTest(
  "Five seeds… takes the reader's own task to Compare, and elsewhere its study asks for the file",
  async (page) => {
    const generate = (count) =>
      execFileSync("target/release/wirelab", ["generate", "trace", "--count", count]);
    const [path, boards] = [join(lab.scratch, "mine.jsonl"), generate("60")];
    writeFileSync(path, boards);
    await see(page, ".examples", "Your examples");
    await lab.openFiles(page, path);
    await see(page, ".examples", "Trains on 9×9");
    await button(page, "Five seeds…").click();
    await see(page, ".status", "0 of 5 runs done");
    const { weights_sha256: hash, experiment } = await lab.trainToEnd(page);
    const study = join(lab.scratch, "own-study.json");
    writeFileSync(study, JSON.stringify(experiment));
    const out = join(lab.scratch, "own-study");
    assert.equal(lab.wirelab("run", study, "--data", path, "--out", out).weights_sha256, hash);

    await page.locator("wirelab-stress").scrollIntoViewIfNeeded();
    await hear(page, "wirelab-stress", /Network/);
    await page.locator("section.table").getByRole("button").first().click();
    await see(page, "dialog .examples", "Trains on 9×9");
    await see(page, "dialog .status", "Trained on");

    const other = await page.context().browser().newPage();
    await other.goto(lab.linkTo(experiment));
    await see(other, ".status", "To run it, open the files of mine.jsonl");
    assert.ok(await button(other, "Run").isDisabled());
    await lab.openFiles(other, lab.fileOf("mine.jsonl", generate("66")));
    await see(other, ".message", "these hold other data");
    await lab.openFiles(other, path);
    await other.locator("button.train:enabled").waitFor();
    assert.equal((await lab.trainToEnd(other)).weights_sha256, hash);
    await other.goto(`${lab.site}#/tags`);
    await see(other, "h1", /tags/);
    await lab.openFiles(other, study, path);
    await see(other, ".message", "60 ");
    await other.locator(".setup button.train:enabled").waitFor();
    await other.close();
  },
  { route: lab.linkTo({ preset: "rule/own", "train.samples": 640, "train.attempts": 1 }) },
);

pageTest(
  "Five seeds… takes examples that were drawn and never trained on",
  async (page) => {
    await see(page, ".examples", "Your examples");
    await drag(page, ".examples", 9, [[0, 0]]);
    const { examples } = await workOf(page);
    await button(page, "Five seeds…").click();
    await see(page, ".status", "0 of 5 runs done");
    await lab.trainToEnd(page);
    await page.locator("section.table").getByRole("button").first().click();
    await see(page, "dialog .status", "Trained on");
    const shown = page.locator("dialog wirelab-learn");
    assert.deepEqual(await shown.evaluate((it) => it.work().examples), examples);
  },
  { route: lab.linkTo({ preset: "rule/own", "train.samples": 640, "train.attempts": 1 }) },
);

pageTest(
  "drawn examples outlast a file and a reload",
  async (page) => {
    await see(page, ".examples", "Your examples");
    await drag(page, ".examples", (await workOf(page)).examples[0].rows.length, [[0, 0]]);
    const { examples } = await workOf(page);
    const boards = execFileSync("target/release/wirelab", ["generate", "trace", "--count", "60"]);
    await lab.openFiles(page, lab.fileOf("trace.jsonl", boards));
    await see(page, ".examples", "Trains on 9×9");
    await page.reload();
    await button(page, "Draw examples").click();
    await see(page, ".examples", "Your examples");
    assert.deepEqual((await workOf(page)).examples, examples);
  },
  { route: "#/learn/your-own" },
);

pageTest(
  "another task, chosen during a run, has its own network, and the run can be gone on with",
  async (page) => {
    await lab.startAndPause(page, "samples");
    await button(page, "territory").click();
    await see(page, ".verdict", /Recorded network:\s+✓ Solved/);
    await button(page, "Train from noise").waitFor();
    assert.equal(await page.locator(".overlay").count(), 0);
    await button(page, "maze").click();
    await button(page, "Go on with it").click();
    await see(page, ".status", "It solves 100%");
  },
  { route },
);

pageTest(
  "examples that an earlier run did not learn from are called changed, and a stray piece outlasts a reload",
  async (page) => {
    await trainToEnd(page);
    await drag(page, ".small > :first-child", 9, [[8, 8]]);
    await trainToEnd(page);
    await page.getByRole("button", { name: /^own, \d+ weights/ }).click();
    await see(page, ".status", "The examples have changed");

    await lab.choose(page, "What drawing paints", "a seed");
    await drag(page, ".board", (await workOf(page)).board.rows.length, [[0, 0]]);
    await see(page, ".board", "none of its examples had");
    await page.reload();
    await see(page, ".board", "none of its examples had");
  },
  { route: lab.linkTo({ preset: "rule/own", "train.samples": 320, "train.attempts": 1 }) },
);

pageTest(
  "a network opens together with its arrays, and its board goes out and comes in as an array",
  async (page) => {
    const npy = (shape, values) => {
      const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(117);
      return Buffer.from([...Buffer.from(`\x93NUMPY\x01\0v\0${header}\n`, "latin1"), ...values]);
    };
    const kinds = (count) => Array.from({ length: count }, (_, at) => (at * at + (at >> 2)) % 3);
    const [x, y, one, out] = ["x.npy", "y.npy", "one.npy", "own"].map(
      (it) => `${lab.scratch}/${it}`,
    );
    writeFileSync(x, npy([12, 5, 6], kinds(360)));
    writeFileSync(
      y,
      npy(
        [12, 5, 6],
        kinds(360).map((kind) => kind >> 1),
      ),
    );
    writeFileSync(one, npy([7, 11], kinds(77)));
    const flags = lab.asFlags({ "train.samples": 320, "train.attempts": 1 });
    wirelab("run", "rule/own", ...flags, "--out", out, "--data", x, y);

    await lab.openFiles(page, `${out}/model.safetensors`, x, y);
    await see(page, ".examples", /Read 12 boards/);
    await see(page, ".status", "It solves");
    await lab.openFiles(page, one);
    await hear(page, ".board", /7 by 11/);
    const saved = readFileSync(await lab.exported(page, "Board: NumPy"));
    assert.deepEqual(
      [...new Float64Array(new Uint8Array(saved.subarray(-8 * 77)).buffer)],
      kinds(77),
    );
    await lab.openFiles(page, lab.fileOf("three.csv", "2,0,1\n1,2,0\n0,0,2\n"));
    await hear(page, ".board", /3 by 3/);
    assert.deepEqual(await rowsOf(page), ["A.#", "#A.", "..A"]);
    await lab.openFiles(page, lab.fileOf("four.csv", "2,0,1\n1,3,0\n"));
    await see(page, ".message", /pixel 2 is "3"; this task's pixels are \[0.0, 1.0, 2.0\]/);
  },
  { route },
);
