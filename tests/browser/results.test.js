// The Results page, and the gallery in the labs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as lab from "./support.js";

const { button, choose, hear, pageTest, see } = lab;

const read = (name) => JSON.parse(readFileSync(`results/${name}.json`, "utf8"));
const stated = (name) => {
  const { value } = read("gallery").find((entry) => entry.name === name);
  return `${Number((100 * value).toPrecision(3))}%`;
};
const claims = read("report").sections.flatMap((section) => section.claims);
const RESULTS = { route: "#/results" };

async function unfold(page) {
  await button(page, "Export").waitFor();
  for (const fold of await page.getByText(/^Every claim on/).all())
    if (!(await fold.evaluate(({ parentElement }) => parentElement.open))) await fold.click();
}

async function follow(page, name) {
  await unfold(page);
  await page.getByRole("link", { name, exact: true }).click();
}

pageTest(
  "every claim has its row, and a row repeats its recorded run",
  async (page) => {
    await page.locator("wirelab-chart svg").nth(12).waitFor({ state: "attached" });
    assert.ok((await page.evaluate(() => document.body.scrollHeight)) < 4000);
    await page.getByRole("cell", { name: "783,504" }).waitFor();
    await unfold(page);
    const rows = await page.locator(".claims tbody tr").allTextContents();
    assert.equal(rows.length, claims.length);
    for (const [index, { claim, verdict, ours, command }] of claims.entries()) {
      for (const text of [claim, verdict, ...(command ? [command] : ours)])
        assert.ok(rows[index].includes(text), `${claim}: ${text}`);
    }
    const filter = page.getByRole("button", { name: /\d+ not reproduced/ });
    await filter.click();
    const failed = await page.locator(".claims .verdict").allInnerTexts();
    assert.deepEqual(
      failed,
      Array(Number(/\d+/.exec(await filter.innerText()))).fill("✗ not reproduced"),
    );
    await filter.click();

    await page.getByRole("link", { name: "shared weights and the quick recipe" }).click();
    await see(page, ".status", "The same weights as the link's run.");
  },
  { route: "#/results", viewport: { width: 360, height: 740 } },
);

pageTest(
  "a claim on tags or on the boards is measured again, to the same figure",
  async (page) => {
    for (const [index, panel, figure] of [
      [0, ".error", "All off 15.9%"],
      [1, ".error", "All on 8.23%"],
      [3, ".table", "13.1%"],
      [4, ".path", "63.6%"],
    ]) {
      await follow(page, claims[index].claim);
      // The first three rows share their run, which the browser then has.
      if ([0, 4].includes(index)) await button(page, "Run").click();
      await see(page, "wirelab-compare .status", "The same weights as the link's.");
      await page
        .locator(`wirelab-compare ${panel}`)
        .getByText(figure)
        .first()
        .waitFor({ state: "attached" });
      await page.goBack();
    }
  },
  RESULTS,
);

/** Each network that the lab on the page would train, and with how many seeds. */
function planOf({ lab: { element } }) {
  const { session, training, history } = element;
  if (session) {
    const { cells, experiment } = session.shown.result;
    return [cells.map((cell) => cell.experiment), experiment.study.seeds];
  }
  return [training.networks(training.family), history.now.seeds];
}

pageTest(
  "a row on several networks opens a lab that has every one, as it was recorded",
  async (page) => {
    const several = claims.filter(({ link }) => link.experiment.study ?? link.seeds);
    const distinct = new Map(several.map((row) => [JSON.stringify([row.link, row.cells]), row]));
    await unfold(page);
    const addresses = new Map();
    for (const { claim } of distinct.values()) {
      const row = page.getByRole("link", { name: claim, exact: true });
      addresses.set(claim, await row.evaluate(({ href }) => href));
    }
    for (const { claim, cells, link } of distinct.values()) {
      await page.goto("about:blank");
      await page.goto(addresses.get(claim));
      if (link.seeds) {
        await see(page, "wirelab-shann .layers", "Accuracy by layer");
        await see(page, "wirelab-shann .table", "Converged");
        await page.locator("wirelab-importance").waitFor();
      } else await page.locator("wirelab-compare section.table").waitFor();
      const [networks, seeds] = await page.locator("wire-lab").evaluate(planOf);
      for (const [name, index] of cells) {
        const study = read(`runs/${name}`);
        const isCell = (network) => isDeepStrictEqual(network, study.cells[index].experiment);
        assert.ok(networks.some(isCell), `${claim}: cell ${index} of ${name}`);
        assert.equal(seeds, study.experiment.study.seeds, claim);
      }
    }
  },
  RESULTS,
);

pageTest(
  "a hybrid's row opens that hybrid, at its deadline",
  async (page) => {
    const [early, late] = claims.filter(({ link }) => link.view?.deadline);
    for (const [{ claim }, label] of [
      [early, `At 5 steps the hybrid misses ${early.ours[0]} of path pixels`],
      [late, `Tags answer, after ${late.ours[0]} steps`],
    ]) {
      await follow(page, claim);
      await page.locator("wirelab-hybrid").scrollIntoViewIfNeeded();
      await hear(page, "wirelab-hybrid", label);
      const ticked = page.locator("wirelab-hybrid label:has(:checked)");
      assert.match(await ticked.innerText(), /^\s*Input-augmented, 2 layers\s*$/);
      await page.goBack();
    }
  },
  RESULTS,
);

pageTest(
  "every exported chart has its data, and names its networks, seeds, boards and marks",
  async (page) => {
    await button(page, "Export").click();
    const buttons = await page.getByRole("button", { name: /: SVG$/ }).all();
    assert.equal(buttons.length, await page.locator("wirelab-chart").count());
    const captions = {};
    for (const trigger of buttons) {
      const name = await trigger.getAttribute("aria-label");
      const svg = readFileSync(await lab.downloaded(page, trigger), "utf8");
      const text = (captions[name] = svg.replace(/(<[^>]*>)+/g, " "));
      assert.match(svg, /aria-label="line"[^>]*><path d="M[^"]+L/, name);
      assert.doesNotMatch(text, /nothing is trained|undefined|NaN|\d of \d+ seed/i, name);
      assert.match(text, /: (depth \d|\d layers? of \d+ units)/, name);
      assert.match(text, /\d seeds? from 101; .*\d test (boards|images)/, name);
      assert.match(text, /line: |line for each seed|Each line is/i, name);
      // Chromium drops downloads that come faster than ten a second.
      await page.waitForTimeout(120);
    }
    assert.match(captions["Dense networks: SVG"], /● the best seed.*◇ the paper's/);
    assert.match(
      captions["Dense and untied, by neurons: SVG"],
      /○.*Tied.*1 seed .*Neighbours.*3 seeds/,
    );
    assert.doesNotMatch(captions["Tags beside networks of so many layers: SVG"], /Deep|Tied/);

    await page.getByRole("button", { name: /\d+ not reproduced/ }).click();
    await button(page, "Export").waitFor({ state: "detached" });
  },
  RESULTS,
);

for (const [width, isFiltered] of [
  [1280, true],
  [360, false],
]) {
  pageTest(
    `Back and a reload return to the same place${isFiltered ? " and filter" : ""}, at ${width} px`,
    async (page) => {
      const filter = page.getByRole("button", { name: /\d+ not reproduced/ });
      await button(page, "Export").waitFor();
      await (isFiltered ? filter.click() : unfold(page));
      const link = page.getByRole("link", { name: "SHANN's shallow units weigh the border" });
      await link.evaluate((link) => link.scrollIntoView({ block: "center" }));
      const top = await page.evaluate(() => scrollY);
      assert.ok(top > 300);
      const isBack = async () => {
        await link.waitFor();
        await page.waitForFunction((top) => Math.abs(scrollY - top) <= 1, top);
        assert.equal(await filter.getAttribute("aria-pressed"), String(isFiltered));
      };
      await link.click();
      await page.locator("wirelab-importance").waitFor();
      await page.goBack();
      await isBack();
      await page.reload();
      await isBack();

      await link.click();
      await page.locator("wirelab-importance").waitFor();
      await page.getByRole("link", { name: "Results", exact: true }).click();
      await button(page, "Export").waitFor();
      assert.equal(await filter.getAttribute("aria-pressed"), "false");
      assert.equal(await page.evaluate(() => scrollY), 0);
    },
    { ...RESULTS, viewport: { width, height: 740 } },
  );
}

pageTest("a dense network is pretrained at once, until the reader trains one", async (page) => {
  const loads = [];
  page.on("request", (request) => loads.push(...(request.url().match(/gallery-.*/) ?? [])));
  await choose(page, "Wiring", "Deep");
  await see(page, ".status", `Pretrained on 5,000,000 boards: test error ${stated("deep-2")}`);
  await see(page, ".learned", "pretrained");
  assert.deepEqual(loads, ["gallery-deep-2.js"]);
  const saved = await lab.exported(page, "Pretrained network: Checkpoint");
  assert.ok(readFileSync(saved).equals(readFileSync("dist/gallery/deep-2.safetensors")));

  await page.getByRole("slider", { name: "Depth" }).fill("3");
  await see(page, ".learned", "Untrained network");
  await button(page, "depth 2").click();
  await button(page, "Train it yourself").click();
  await see(page, ".status", "a second");
  assert.equal(await page.locator(".learned").getByText("pretrained").count(), 0);
});

pageTest(
  "the decision trace and the hybrid use the gallery",
  async (page) => {
    await see(page, ".decisions", "pretrained");
    await hear(page, ".decisions", /reads the whole maps says (run|hide)/);
    await page.getByRole("link", { name: "Compare" }).click();
    await page.locator("wirelab-hybrid").scrollIntoViewIfNeeded();
    await see(page, "wirelab-hybrid", "Pretrained networks");
    await hear(page, "wirelab-hybrid", /The answer is from .*2 layers.*step 5\. \w/);
  },
  { route: "#/prey" },
);
