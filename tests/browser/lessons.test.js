// The example lessons, and through one of them reveal.js.
import assert from "node:assert/strict";
import { assertAccessible, button, drag, hear, pageTest, rowsOf, see } from "./support.js";

const slide = (page) => page.evaluate("Reveal.getIndices().h");

pageTest(
  "on a scaled slide, drawing hits its pixel, keys stay in the lab, and the state lasts",
  async (page) => {
    const element = page.locator("wire-lab").first();
    assert.ok((await page.evaluate("Reveal.getScale()")) > 1.5);
    await button(element, "Clear").click();
    await drag(page, "wire-lab .input", 15, [
      [12, 0],
      [12, 2],
    ]);
    await drag(page, "wire-lab .input", 15, [[1, 13]]);
    for (const key of ["ArrowRight", "ArrowDown", " "]) await page.keyboard.press(key);
    assert.equal(await slide(page), 1);
    const expected = Array(15).fill(".".repeat(15));
    [expected[1], expected[2], expected[12]] = [
      ".............#.",
      "..............#",
      "###............",
    ];
    assert.deepEqual(await rowsOf(element), expected);

    assert.equal(await element.locator(".tags canvas").isVisible(), false);
    await button(element, "Show the answer").click();
    await element.getByRole("slider").press("ArrowLeft");
    assert.equal(await slide(page), 1);
    for (const key of ["PageDown", "PageDown", "PageDown"]) await page.keyboard.press(key);
    assert.equal(await slide(page), 4);
    await page.evaluate("Reveal.slide(1)");
    await element.locator(".tags canvas").waitFor();
    assert.deepEqual(await rowsOf(element), expected);
  },
  { route: "lessons/connectedness.html#/1", viewport: { width: 1920, height: 1080 } },
);

pageTest(
  "a printed deck has every figure",
  async (page) => {
    const boards = page.locator(".pdf-page wire-lab .input wirelab-board");
    await boards.nth(2).waitFor();
    for (const board of await boards.all())
      await page.waitForFunction(({ picture }) => picture.cell, await board.elementHandle());
    await page.emulateMedia({ media: "print" });
    const colours = await boards.locator("canvas").evaluateAll((canvases) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return canvas.checkVisibility() && new Set(new Uint32Array(data.buffer)).size > 1;
      }),
    );
    assert.deepEqual(colours, [true, true, true]);
    const pdf = (await page.pdf({ preferCSSPageSize: true })).toString("latin1");
    assert.ok(pdf.match(/\/Subtype \/Image/g).length >= 1);
    assert.equal(pdf.match(/\/Type \/Page\b/g).length, 5);
  },
  { route: "lessons/connectedness.html?print-pdf" },
);

pageTest("each lesson's figures ask one question, with at most three controls", async (page) => {
  await page.getByRole("link", { name: "Embed" }).click();
  await page.getByText("Example lessons").waitFor();
  const lessons = await page.locator("li a").evaluateAll((links) => links.map(({ href }) => href));
  assert.equal(lessons.length, 4);
  for (const lesson of lessons) {
    await page.goto(lesson);
    for (const element of await page.locator("wire-lab").all()) {
      await element.locator(".question").waitFor({ state: "attached" });
      const { length } = await element.evaluate(({ lab }) => lab.element.controls);
      assert.ok(length <= 3, lesson);
    }
    if (/(connectedness|learn).html$/.test(lesson)) continue;
    // Two figures may show the same panel.
    await assertAccessible(page, "landmark-unique");
    await button(page, "Show the answer").first().click();
    if (lesson.endsWith("prey.html")) await see(page, ".circuit", /Run|Hide/);
    else await hear(page, ".error", /SHANN/);
  }
});
