// Setting homework, handing it in, and checking it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  BRIEF_LABS,
  assertAccessible,
  button,
  downloaded,
  linkTo,
  openFiles,
  pageTest,
  scratch,
  see,
  site,
  workOf,
} from "./support.js";

const check = (...given) =>
  spawnSync(resolve("target/release/wirelab"), ["check", ...given.map((path) => basename(path))], {
    cwd: scratch,
    encoding: "utf8",
  }).stdout;

async function trainAndHandIn(page, file) {
  await page.locator("button.train").click();
  await see(page, "wirelab-homework", "Saves your answers");
  return downloaded(page, button(page, "Hand in"), file);
}

async function choose(page, name, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, name).click();
  await (await chooser).setFiles(files);
}

pageTest(
  "an assignment is set, done, handed in and checked, to the command's table",
  async (page) => {
    await page.goto(linkTo(BRIEF_LABS.connectedness));
    await button(page, "Export").click();
    await button(page, "Add a question").click();
    await page.getByLabel("Question", { exact: true }).fill("Does it <i>learn</i>?");
    // Trying it as a student must not give the whole class the teacher's seed.
    await button(page, "See it as a student").click();
    await page.getByLabel("Your name").fill("Teacher");
    await button(page, "Edit the assignment").click();
    const assignment = await downloaded(page, button(page, "Save the assignment"));

    const files = [];
    for (const name of ["=1+1", "<b>Ada</b>"]) {
      await page.goto(`${site}#/learn`);
      await page.locator("wirelab-learn").waitFor();
      await openFiles(page, assignment);
      await see(page, "wirelab-homework", "Does it <i>learn</i>?");
      await button(page, "Hand in").click();
      await see(page, "wirelab-homework", "Write your name first");
      await page.getByLabel("Your name").fill(name);
      await page.getByLabel("Your prediction").fill("Yes,\nsurely");
      await button(page, "Hand in").click();
      await see(page, "wirelab-homework", "let the run finish");
      await page.getByLabel("Your answer").fill("It did");
      files.push(await trainAndHandIn(page, `${files.length}.json`));
    }
    assert.ok(statSync(files[0]).size < 30_000);
    await assertAccessible(page);
    await page.reload();
    assert.equal(await page.getByLabel("Your prediction").inputValue(), "Yes,\nsurely");

    const edited = JSON.parse(readFileSync(files[0]));
    edited.result.metrics.error = 0;
    const more = { "2.json": JSON.stringify(edited), "3.json": "{ oops", "4.txt": page.url() };
    for (const [name, text] of Object.entries(more)) writeFileSync(join(scratch, name), text);
    files.push(...Object.keys(more).map((name) => join(scratch, name)));
    const rows = check(...files, "--assignment", assignment)
      .trim()
      .split("\n")
      .map(JSON.parse);
    assert.deepEqual(
      rows.map(({ same }) => same),
      [true, true, false, false, true],
    );
    assert.deepEqual(
      rows.flatMap(({ departures }) => departures),
      [],
    );
    assert.deepEqual(
      rows.map(({ same_run_as }) => same_run_as.join()),
      ["2.json", "4.txt", "0.json", "", "1.json"],
    );

    await page.getByRole("link", { name: "Check homework" }).click();
    await choose(page, "Choose files", files);
    await choose(page, "Choose the assignment", join(scratch, "3.json"));
    await page.getByText(/^the assignment: /).waitFor();
    await choose(page, "Choose the assignment", assignment);
    await page.getByText("3 of 5 repeat as stated").waitFor();
    await page.getByRole("rowheader", { name: "<b>Ada</b> 1.json" }).waitFor();
    const table = await downloaded(page, button(page, "Download CSV"));
    assert.equal(readFileSync(table, "utf8"), check(...files, "--assignment", assignment, "--csv"));
    await assertAccessible(page);

    await page.goto(`${site}#/learn`);
    await openFiles(page, files[0]);
    await see(page, "wirelab-homework", "Saves your answers");
    assert.equal((await workOf(page)).homework.name, "=1+1");
  },
);

pageTest(
  "the ready-made assignment leaves the wiring to the student",
  async (page) => {
    await page.getByLabel("Your name").fill("Grace");
    await page.getByLabel("Your prediction").fill("20");
    await button(page, "Fewer units").click();
    await page.getByText("8 units").waitFor();
    await button(page, "Fewer units").click();
    await page
      .getByText(/29 weights/)
      .first()
      .waitFor();
    const file = await trainAndHandIn(page);
    writeFileSync(join(scratch, "set.json"), readFileSync("dist/lessons/smallest-rule.json"));
    const { same, departures, choices, checked, seed } = JSON.parse(
      check(file, "--assignment", "set.json"),
    );
    assert.deepEqual(
      [same, departures, choices, checked.parameters],
      [true, [], ["net.rule.hidden=4"], 29],
    );
    assert.notEqual(seed, 1);
    await see(page, "wirelab-homework", "Saved as");
    await button(page, "Fewer units").click();
    await see(page, "wirelab-homework", "no finished run yet");
  },
  { route: "#/learn/homework" },
);

pageTest("run's model predicts, and gives its activity and its weights", async (page) => {
  const lines = spawnSync(
    "target/release/wirelab",
    "generate maze --count 2 --size 21".split(" "),
    { encoding: "utf8" },
  ).stdout;
  const mazes = lines.trim().split("\n").map(JSON.parse);
  const found = await page.evaluate(async (mazes) => {
    const result = await Wirelab.run("rule/maze");
    const { model } = result;
    const boards = mazes.map(({ rows }) => ({ rows }));
    const data = boards.flatMap(({ rows }) =>
      [".SG", "S", "G"].flatMap((on) => [...rows.join("")].map((cell) => on.includes(cell))),
    );
    const [array, activity] = [
      await model.predict({ shape: [2, 3, 21, 21], data }),
      await model.activity(boards, { steps: 5 }),
    ];
    const refused = [{ shape: [2, 3, 9, 9], data }, [{ rows: ["?"] }], "maze"].map((given) =>
      model.predict(given).catch(String),
    );
    return {
      keys: Object.keys(result),
      answers: (await model.predict(boards)).map(({ answer }) => answer),
      array: [array.shape, [...array.data].map((on) => ".o"[on]).join("")],
      activity: [activity.shape, activity.data.length],
      weights: (await model.weights())["rule.hidden.weight"].shape,
      refused: await Promise.all(refused),
    };
  }, mazes);
  const answers = mazes.map(({ answer }) => answer);
  assert.ok(!found.keys.includes("model"));
  assert.deepEqual(found.answers, answers);
  assert.deepEqual(found.array, [[2, 21, 21], answers.flat().join("")]);
  assert.deepEqual(
    [found.activity, found.weights],
    [
      [[2, 5, 1, 21, 21], 4410],
      [8, 5],
    ],
  );
  assert.match(
    found.refused.join("\n"),
    /boards.data: has 2646 values.*\n.*boards\[0\]: rows.*\n.*boards: must be/,
  );
});
