import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  assertAccessible,
  button,
  choose,
  drag,
  enter,
  exported,
  openFiles,
  hear,
  pageTest,
  scratch,
  see,
  setAttributes,
  startAndPause,
  wirelab,
} from "./support.js";

const route = "#/compare";
const small = { "eval.test": 1000, "eval.validation": 500, "eval.points": 2 };
const SWEEP = {
  preset: "edge/deep",
  ...small,
  "train.samples": 8000,
  study: {
    seeds: 2,
    sweep: [
      { "net.kind": "deep", "net.depth": [2] },
      { "net.kind": "neighbours", "net.depth": [3, 10] },
    ],
  },
};
const SEARCH = {
  preset: "edge/deep",
  recipe: "paper",
  ...small,
  "net.depth": 2,
  "train.samples": 12000,
  study: { seeds: 2, search: { trials: 6, rounds: 3 } },
};

const timeless = (result) =>
  JSON.parse(JSON.stringify(result, (name, value) => (name === "seconds" ? undefined : value)));

function native(study, ...flags) {
  const file = join(scratch, "study.json");
  writeFileSync(file, JSON.stringify(study));
  return wirelab("run", file, ...flags);
}

async function show(page, experiment, panels = null) {
  await setAttributes(page, { preset: null, experiment, show: panels });
  await see(page, ".status", /^\s*0 of (?!5 )\d+ .* It needs about .* of memory/s);
}

async function run(page) {
  await button(page, "Run").click();
  await see(page, ".status", "Finished");
}

const saved = async (page, form) => readFileSync(await exported(page, `Result: ${form}`), "utf8");

pageTest("Wirelab.run gives a search the native result, though it is aborted", async (page) => {
  const { result, stoppedAt, resumedAt } = await page.evaluate(async (study) => {
    const abort = new AbortController();
    let stoppedAt, resumedAt;
    const stop = ({ done }) => (stoppedAt = done) >= 4 && abort.abort();
    await Wirelab.run(study, { signal: abort.signal, onProgress: stop }).catch(() => {});
    const note = ({ done }) => (resumedAt ??= done);
    return { result: await Wirelab.run(study, { onProgress: note }), stoppedAt, resumedAt };
  }, SEARCH);
  assert.ok(stoppedAt < 13 && resumedAt >= 4, `stopped at ${stoppedAt}, resumed at ${resumedAt}`);
  assert.deepEqual(timeless(result), timeless(native(SEARCH, "--workers", "1")));
});

pageTest(
  "a study pauses, is cancelled and reloaded, and ends with the native result",
  async (page) => {
    const study = { ...SWEEP, study: { ...SWEEP.study, seeds: 6 } };
    await show(page, study, "setup error table files");
    await startAndPause(page, "done");
    await see(page, ".status", /Paused, with [1-9] of 18 runs done/);
    await button(page, "Cancel").click();
    await see(page, ".status", "It needs about");
    const done = (await page.locator(".status").textContent()).match(/\d+ of 18/)[0];

    await page.reload();
    await setAttributes(page, { preset: null, experiment: study, show: "setup error table files" });
    await see(page, ".status", `${done} runs done`);
    await button(page, "Resume").click();
    await see(page, ".status", "Finished in");
    const result = JSON.parse(await saved(page, "JSON"));
    assert.deepEqual(timeless(result), timeless(native(study)));
    assert.equal((await saved(page, "Trials CSV")).trim().split("\n").length, 19);

    await enter(page, "Seeds", 7);
    await see(page, ".status", "18 of 21 runs done");
  },
  { route },
);

pageTest(
  "the form edits the sweep, and refuses a bad depth by name",
  async (page) => {
    await show(page, SWEEP, "setup");
    const depths = page.getByLabel("Deep: depths");
    await depths.fill("2; 3 4");
    await depths.press("Enter");
    await see(page, ".status", "0 of 10 runs done");
    await depths.fill("2, 0");
    await depths.press("Enter");
    await see(page, ".setup", /net\.depth/);
    assert.equal(await depths.inputValue(), "2, 3, 4");
    await choose(page, "Search", "Halving first");
    await see(page, ".status", /0 of \d+ jobs done/);
  },
  { route },
);

pageTest(
  "a finished study draws its figures, opens a network, and feeds the hybrid",
  async (page) => {
    const sweep = SWEEP.study.sweep.map((grid) => ({ ...grid, with: { recipe: "quick" } }));
    await show(page, { ...SWEEP, study: { ...SWEEP.study, sweep } });
    await run(page);
    for (const panel of ["error", "path", "distractor", "neurons", "parameters", "length"]) {
      await hear(page, `section.${panel}`, /neighbours/i);
    }
    await see(page, "section.table", "more than the paper's networks were told");

    await page.locator("section.error .pick circle").first().click();
    const dialog = page.getByRole("dialog");
    await dialog.locator("wirelab-connectedness .learned wirelab-board").waitFor();
    assert.doesNotMatch(await dialog.locator("header").first().textContent(), /not in this/);
    await button(page, "Close").click();

    const result = JSON.parse(await saved(page, "JSON"));
    const missed = (100 * result.cells[0].metrics.path_error.best).toPrecision(3);
    const deadline = page.getByRole("slider", { name: "Deadline" });
    await deadline.scrollIntoViewIfNeeded();
    await deadline.fill("2");
    await see(page, "wirelab-hybrid", "The answer is from Deep, 2 layers");
    await hear(page, "wirelab-hybrid", `At 2 steps the hybrid misses ${missed}%`);
    for (const steps of [1, 30]) {
      await deadline.fill(String(steps));
      await see(page, "wirelab-hybrid", `Tags answer, after ${steps} step`);
    }
    await deadline.fill("2");
    await page.getByRole("slider", { name: "Neuron budget" }).fill("1");
    await see(page, "wirelab-hybrid", "Tags answer, after 2 steps");
    await assertAccessible(page);
  },
  { route },
);

pageTest(
  "shards and their merged result open, and a missing shard is named",
  async (page) => {
    const folders = [1, 2].map((shard) => join(scratch, `shard-${shard}`));
    folders.forEach((out, index) => native(SWEEP, "--shard", `${index + 1}/2`, "--out", out));
    const all = join(scratch, "all");
    const { cells } = wirelab("merge", ...folders, "--out", all);

    await openFiles(page, join(folders[0], "result.json"));
    await see(page, ".message", "shard 2 of 2 is missing");
    await openFiles(
      page,
      join(all, "result.json"),
      join(all, `models/${cells[0].best}.safetensors`),
    );
    await see(page, ".status", "Showing 6 trials from a file.");
    await page.locator("section.table tbody button").last().click();
    await see(page, "dialog", "Its weights are not in this browser.");
    await button(page, "Close").click();

    await page.locator("wirelab-stress").scrollIntoViewIfNeeded();
    await choose(page, "Stress", "Silenced units");
    await hear(page, "wirelab-stress", /share of hidden units silenced: .*Path/s);
    await button(page, "Find a board that breaks it").click();
    await see(page, "wirelab-stress", /\d+ on pixels?\./);
  },
  { route },
);

pageTest(
  "the perceptron answers until it is too large, and the pyramid beats plain tags",
  async (page) => {
    await setAttributes(page, { show: "perceptron pyramid" });
    await choose(page, "Size of the perceptron's board", "3×3");
    await see(page, "wirelab-perceptron", "12 units");
    await choose(page, "Size of the perceptron's board", "15×15");
    await see(page, "wirelab-perceptron", /15×15.*10\^?38/);

    await choose(page, "Size of the pyramid's board", "81×81");
    await hear(page, "wirelab-pyramid", /Plain tags.*needs 158 steps/);
    await hear(page, "wirelab-pyramid", /The pyramid.*needs 9 steps/);
    await choose(page, "Size of the pyramid's board", "9×9");
    await button(page, "Clear").click();
    await hear(page, "wirelab-pyramid", /Plain tags.*needs 1 step\./);
    await drag(page, "wirelab-pyramid", 9, [
      [0, 4],
      [3, 4],
    ]);
    await hear(page, "wirelab-pyramid", /Plain tags.*needs 4 steps/);
  },
  { route, viewport: { width: 390, height: 800 } },
);
