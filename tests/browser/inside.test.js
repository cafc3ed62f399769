// Reading a rule, rewiring a network, and experimenting on it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hosted, script } from "./host.js";
import * as lab from "./support.js";

const { button, choose, drag, hear, pageTest, see, trainToEnd, wirelab, workOf } = lab;
const FEW = { "eval.points": 2, "eval.validation": 100, "eval.test": 200 };

/** Checks after a reload, from the link in a fresh profile, and in a tag. The last step must undo it. */
async function assertTravels(page, check, show) {
  await check(page);
  const state = await page.locator("wire-lab").evaluate((element) => element.link());
  const other = await page.context().browser().newPage();
  for (const url of [
    `${lab.site}#/?state=${state}`,
    hosted(`${script}<wire-lab state="${state}" show="${show}"></wire-lab>`),
  ]) {
    await other.goto(url);
    await other.locator("wire-lab section").last().scrollIntoViewIfNeeded();
    await check(other);
  }
  await other.close();
  await button(page, "Undo").click();
  await assert.rejects(async () => {
    page.setDefaultTimeout(1500);
    await page.waitForTimeout(300);
    await check(page);
  });
  page.setDefaultTimeout(60_000);
  await button(page, "Redo").click();
  await page.reload();
  await page.locator("wire-lab section").last().scrollIntoViewIfNeeded();
  await check(page);
}

pageTest(
  "the maze's rule is read, a pixel shows its row, and a changed row changes the board and travels",
  async (page) => {
    await button(page, "Read its rule").click();
    const part = "wirelab-rule-table";
    await see(page, part, "An open pixel stays on while at least two neighbours are on");
    await see(page, part, "on 100% of 1000 held-out boards");
    await see(page, part, "Solved");
    await lab.assertAccessible(page);
    await page.locator(`${part} canvas`).focus();
    await page.keyboard.press("ArrowRight");
    const fired = await page.locator("button.fires").getAttribute("aria-label");
    await see(page, ".fired", `Row 1, column 2. ${fired.split(":")[0]}`);
    assert.equal(
      await button(page, "An open pixel, off, with 4 neighbours on, never seen: on").count(),
      1,
    );

    await trainToEnd(page);
    await see(page, part, "Recorded network: the same rule");
    await button(page, "An open pixel, on, with 1 neighbour on: off").press("Space");
    const check = async (page) => {
      await see(page, part, "An open pixel stays on, and never turns on");
      await see(page, part, /✗ [\d,]+ pixels wrong/);
    };
    await assertTravels(page, check, "table");
  },
  { route: "" },
);

pageTest("of an untrained network the page claims no rule", async (page) => {
  await button(page, "Read its rule").click();
  await see(page, "wirelab-rule-table", "A filled pixel turns on when at least one neighbour");
  await button(page, "Compare wirings").click();
  await see(page, "[aria-label='Longer connections']", "the longest reach is no faster");
  await button(page, "Read its rule").click();
  await choose(page, "Wiring", "5×5 square");
  await choose(page, "Network to look inside", "Untrained network");
  await see(page, "wirelab-rule-table", "it has learned no rule to read");
  assert.equal(await page.locator("wirelab-rule-table").locator("li, table").count(), 0);
});

pageTest(
  "a silenced unit stops the wave, by keyboard too, and the activity is saved",
  async (page) => {
    await button(page, "Record and silence its units").click();
    const part = "wirelab-population";
    await hear(page, `${part} [aria-label=Latency]`, "6 units flip, the last pixel at step 6");
    await lab.assertAccessible(page);
    await page.locator(`${part} canvas`).first().focus();
    for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "Space"])
      await page.keyboard.press(key);
    const check = async (page) => {
      await hear(page, `${part} [aria-label=Latency]`, "2 units flip, the last pixel at step 2");
      await see(page, part, "4 pixels wrong");
    };
    await check(page);
    const saved = (form) => lab.downloaded(page, button(page, `Save activity.${form}`));
    assert.match(readFileSync(await saved("npy"), "latin1"), /'shape': \(31, 1, 3, 7,? ?\)/);
    assert.match(
      readFileSync(await saved("csv"), "utf8"),
      /^channel,row,column,latency,step_0,.*\n0,1,1,2,-1.0,/s,
    );
    await assertTravels(page, check, "population");
  },
  {
    route: `#/?state=${lab.stateOf({ experiment: { preset: "edge/discover" }, board: { rows: [".......", "######.", "......."] } })}`,
  },
);

pageTest(
  "a tag's plain-text board goes through a feedforward and a recurrent network",
  async (page) => {
    const rows = Array(15).fill(".".repeat(15));
    for (let row = 1; row < 14; row++)
      rows[row] = row % 2 ? ".#############." : row % 4 ? ".............#." : ".#.............";
    [rows[1], rows[8]] = [`#${rows[1].slice(1)}`, rows[0]];
    await page.goto(
      hosted(`${script}<wire-lab show="pair" board="\n  ${rows.join("\n  ")}\n"></wire-lab>`),
    );
    await hear(page, "[aria-label='The left network']", /Deep, 2 layers.*pixels wrong/);
    await hear(page, "[aria-label='The right network']", /Hand-derived tags. ✓ Solved/);
    assert.deepEqual(await lab.rowsOf(page.locator("wire-lab")), rows);
    await lab.setAttributes(page, { board: "#.# ##" });
    await see(page, "[role=alert]", /board.*row 2/);
  },
);

/** Boards in which a mark spreads from S to open pixels, diagonal ones too. */
function diagonalBoards(count, side, random) {
  const board = () => {
    const rows = Array.from({ length: side }, () =>
      Array.from({ length: side }, () => (random() < 0.45 ? "." : "#")),
    );
    const answer = rows.map((row) => row.map(() => "."));
    const spread = (row, column) => {
      if ((rows[row]?.[column] ?? "#") === "#" || answer[row][column] === "o") return;
      answer[row][column] = "o";
      for (const down of [-1, 0, 1])
        for (const right of [-1, 0, 1]) spread(row + down, column + right);
    };
    const [row, column] = [random(), random()].map((at) => Math.floor(at * side));
    rows[row][column] = "S";
    spread(row, column);
    return JSON.stringify({
      rows: rows.map((it) => it.join("")),
      answer: answer.map((it) => it.join("")),
    });
  };
  return Array.from({ length: count }, board).join("\n");
}

pageTest(
  "four more taps let diagonal spreading be learned, and carried to large boards",
  async (page) => {
    const random = lab.seededRandom(7);
    await lab.openFiles(
      page,
      lab.fileOf("train.jsonl", diagonalBoards(1500, 9, random)),
      lab.fileOf("test.jsonl", diagonalBoards(20, 45, random)),
    );
    await see(page, ".examples", "Trains on 9×9");
    assert.ok((await trainToEnd(page)).metrics.solved < 0.5);

    for (const [taps, tap] of [
      [2, 2],
      [2, 4],
      [4, 2],
      [4, 4],
    ].entries()) {
      await drag(page, ".editor-of-rule", 7, [tap]);
      await see(page, ".editor-of-rule", `${5 + taps} neighbours`);
    }
    await assertTravels(page, (page) => see(page, ".editor-of-rule", "8 neighbours"), "wiring");
    assert.equal((await trainToEnd(page)).metrics.solved, 1);

    await button(page, "Compare wirings").click();
    await button(page, "Compare with the last wiring").click();
    const cells = page.getByRole("row", { name: "This wiring" }).getByRole("cell");
    await cells.first().waitFor();
    assert.match((await cells.allInnerTexts()).join("|"), /^\d+\|0%.*\|100%.*\|[\d.]+/);
    await lab.assertAccessible(page);
  },
  {
    route: lab.linkTo({
      preset: "rule/own",
      ...FEW,
      "net.rule": { channels: 1, hidden: 8, symmetric: true, start: 0 },
      train: { attempts: 2, samples: 16_000 },
    }),
  },
);

const BRIEF_IMAGES = {
  ...FEW,
  "train.samples": 6400,
  "eval.classifier.steps": 20,
  "eval.classifier.converging_steps": 0,
};

pageTest(
  "a DNN, edited into a SHANN, trains to the preset's very weights, and a bad edit says why",
  async (page) => {
    await button(page, "Edit it layer by layer").click();
    await page.getByRole("group", { name: "Layer 2" }).getByRole("checkbox").click();
    await see(page, "[aria-label='Layer 2']", /Not changed: .*none of them tied/);
    for (const layer of [2, 3, 4]) {
      const before = await page.locator(".wiring .hint").first().innerText();
      await choose(page, `Layer ${layer}: reads`, "Half each");
      await page.locator(".wiring").getByText(before).waitFor({ state: "detached" });
    }
    const { weights_sha256: hash, metrics } = await trainToEnd(page);
    const native = wirelab("run", "shann/shann", ...lab.asFlags(BRIEF_IMAGES));
    assert.deepEqual([hash, metrics], [native.weights_sha256, native.metrics]);
    await lab.assertAccessible(page);
  },
  { route: lab.linkTo({ preset: "shann/dnn", ...BRIEF_IMAGES }) },
);

pageTest(
  "a deep network is made tied and local, layer by layer",
  async (page) => {
    await button(page, "Add a layer").click();
    await see(page, ".diagram", "3 layers");
    for (const layer of [3, 2]) {
      await button(page, `Remove layer ${layer}`).click();
      await see(page, ".diagram", `${layer - 1} layer`);
    }
    await page.getByRole("checkbox", { name: "Tied" }).click();
    await page.getByLabel("Steps", { exact: true }).waitFor();
    await choose(page, "Layer 1: links", "Nearby");
    await hear(page, "[aria-label='Layer 1']", "5 taps");
    await drag(page, "[aria-label='Layer 1']", 7, [[3, 5]]);
    await assertTravels(page, (page) => hear(page, "[aria-label='Layer 1']", "6 taps"), "layers");
    const [block] = (await workOf(page)).experiment.net.wiring.blocks;
    assert.deepEqual([block.kind, block.parts[0].paths[0].offsets.at(-1)], ["tied", [0, 2]]);
  },
  { route: "#/wiring" },
);

for (const preset of ["edge/square", "prey/range", "prey/decision-local", "rule/maze"]) {
  pageTest(
    `${preset}, as a document, opens, is drawn and trains to the command's bits`,
    async (page) => {
      const spelled = wirelab("presets", preset, "--wiring");
      Object.assign(spelled.train, { samples: 640, attempts: undefined });
      Object.assign(spelled.eval, { points: 1, validation: 20, test: 20, larger: undefined });
      await lab.openFiles(page, lab.fileOf("wiring.json", JSON.stringify(spelled)));
      await page.locator(".layers :is(.card, .editor-of-rule)").first().waitFor();
      const { weights_sha256: hash } = await trainToEnd(page);
      assert.equal(
        hash,
        wirelab("run", await lab.exported(page, "Experiment: JSON")).weights_sha256,
      );
      if (!preset.includes("decision")) await see(page, ".answer", /wrong|Solved|does not settle/);
    },
  );
}
