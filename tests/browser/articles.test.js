// The labs as a newcomer meets them, and the pictures that they can be taken away as.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { decode } from "modern-gif";
import {
  assertAccessible,
  assertAccessibleAtEachWidth,
  button,
  drag,
  enter,
  exported,
  pageTest,
  see,
  site,
  workOf,
} from "./support.js";

const sections = (page) =>
  page
    .locator("wire-lab")
    .evaluate(({ lab }) =>
      [...lab.element.shadowRoot.querySelectorAll("section")].map((it) => it.ariaLabel).sort(),
    );

for (const route of ["connectedness", "prey", "tags", "shann"]) {
  pageTest(
    `${route} reads as an article that has all of its dashboard's panels`,
    async (page) => {
      await page.getByRole("heading", { name: "Try this" }).waitFor();
      await assertAccessibleAtEachWidth(page, async () =>
        assert.ok((await page.getByRole("navigation").boundingBox()).height < 45),
      );
      const inArticle = await sections(page);
      await button(page, "Dashboard").click();
      await page.locator("main > article").getByText("Try this").waitFor();
      assert.deepEqual(await sections(page), inArticle);
    },
    { route: `#/${route}`, article: true },
  );
}

pageTest(
  "an article is the same work as its dashboard, and the choice between them lasts",
  async (page) => {
    await button(page, "Clear").click();
    await drag(page, ".input", 15, [
      [3, 0],
      [3, 4],
    ]);
    await page.locator("button.train").click();
    await see(page, ".status", "as good as tags");
    await page.reload();
    await button(page, "Dashboard").click();
    await see(page, ".status", "as good as tags");
    assert.equal((await workOf(page)).board.rows[3], "#####..........");
    await page.getByRole("contentinfo").getByRole("link", { name: /prey/ }).click();
    await page.locator("wirelab-prey").waitFor();
    await button(page, "Article").waitFor();
  },
  { article: true },
);

pageTest(
  "as an article, Compare gives each other question a place of its own",
  async (page) => {
    await page.getByRole("heading", { name: "The price" }).waitFor();
    assert.equal(await page.locator("wirelab-pyramid").count(), 0);
    for (const [name, tag] of [
      ["A hybrid", "hybrid"],
      ["Stress", "stress"],
      ["The perceptron", "perceptron"],
      ["The pyramid", "pyramid"],
    ]) {
      await button(page, name).click();
      await page.locator(`wirelab-${tag} canvas`).first().waitFor();
      assert.equal(await page.locator("section.setup").count(), 0);
    }
    await assertAccessible(page);
    await page.waitForURL(/state=/);
    await page.reload();
    await page.locator("wirelab-pyramid").waitFor();
  },
  { route: "#/compare", article: true },
);

pageTest(
  "a Try this link takes its instruction along, and Back leads to where it was",
  async (page) => {
    const link = page.getByRole("link", { name: "Break the rule." });
    await link.click();
    await see(page, ".lead", "Raise b until the wave runs again");
    await page.goBack();
    await page.waitForFunction(() => scrollY > 1000);
    await see(page, ".lead", "Draw on the first board");
  },
  { article: true },
);

pageTest(
  "on a phone, the front page's first screen has Train and the whole maze",
  async (page) => {
    await see(page, ".verdict", "Solved");
    for (const part of ["button.train", ".board .framed"]) {
      const { y, height } = await page.locator(part).boundingBox();
      assert.ok(y + height <= 740, part);
    }
  },
  { route: "#/", viewport: { width: 360, height: 740 } },
);

const sizeOfPng = (path) => [16, 20].map((at) => readFileSync(path).readUInt32BE(at));

pageTest(
  "a chart leaves bare at a chosen size, and a board as a picture and an animation",
  async (page) => {
    await page.locator("wirelab-chart svg").waitFor();
    await see(page, ".tags", "Every pixel is right");
    const gif = readFileSync(await exported(page, "Hand-derived tags: Animation"));
    const { frames, looped, width } = decode(
      gif.buffer.slice(gif.byteOffset, gif.byteOffset + gif.length),
    );
    assert.deepEqual([frames.length, looped, width], [31, true, 480]);
    assert.deepEqual(sizeOfPng(await exported(page, "Hand-derived tags: Picture")), [1020, 1020]);

    const chart = (
      await page.getByRole("button", { name: /: SVG$/ }).getAttribute("aria-label")
    ).slice(0, -5);
    const heading = new RegExp(`>${chart}</text>`);
    assert.match(readFileSync(await exported(page, `${chart}: SVG`), "utf8"), heading);
    await page.getByLabel("title and caption").uncheck();
    for (const [name, value] of Object.entries({ width: 400, height: 200, scale: 2 }))
      await enter(page, name, value);
    assert.doesNotMatch(readFileSync(await exported(page, `${chart}: SVG`), "utf8"), heading);
    assert.deepEqual(sizeOfPng(await exported(page, `${chart}: PNG`)), [2 * 432, 2 * 232]);
  },
);

pageTest(
  "the manual has every page of the docs, and its links lead to its files",
  async (page) => {
    await page.getByRole("link", { name: "Manual" }).click();
    await page.getByRole("link", { name: "Python", exact: true }).first().click();
    await page.getByRole("heading", { name: "The lab in a cell" }).waitFor();
    await assertAccessible(page);
    const files = readdirSync("dist/manual");
    for (const name of files.filter((name) => name.endsWith(".html"))) {
      await page.goto(`${site}manual/${name}`);
      const targets = await page
        .locator("article :is(a, img)")
        .evaluateAll((all) => all.map((it) => it.href ?? it.src));
      for (const target of targets.filter((target) => target.startsWith(site)))
        assert.ok(files.includes(new URL(target).pathname.split("/").at(-1)), `${name}: ${target}`);
    }
  },
  { viewport: { width: 360, height: 740 } },
);

pageTest(
  "each slide of the lesson on learning shows what it says",
  async (page) => {
    for (const [slide, text] of [
      [1, /Solved/],
      [2, /It solves 100%/],
      [3, /stays on while/],
    ]) {
      await page.evaluate(`Reveal.slide(${slide})`);
      const figure = page.locator("section.present wire-lab");
      await button(figure, "Show the answer").click();
      await figure.getByText(text).first().waitFor();
    }
  },
  { route: "lessons/learn.html" },
);
