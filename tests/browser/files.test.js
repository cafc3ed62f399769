// Opening and exporting files, and the Embed page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { hosted } from "./host.js";
import * as lab from "./support.js";

const { button, exported, openFiles, pageTest, rowsOf, see, wirelab } = lab;

const TITLE = `=1+1 </script><img src=x onerror="console.error(1)"> """ & β`;
const text = (path) => readFileSync(path, "utf8");

async function trainTitled(page) {
  await button(page, "Train").click();
  await see(page, ".status", "as good as tags");
  await button(page, "Export").click();
  await page.getByLabel("Title", { exact: true }).fill(TITLE);
  await see(page, ".title", TITLE);
}

function drop(page, name, content) {
  return page.locator("wire-lab .panels").evaluate(
    (target, [name, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], name));
      target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true }));
    },
    [name, content],
  );
}

pageTest("everything exports, and a title stays text in it", async (page) => {
  await trainTitled(page);
  const result = JSON.parse(text(await exported(page, "Learned network: Result JSON")));
  const out = join(lab.scratch, "native");
  const native = wirelab("run", await exported(page, "Experiment: JSON"), "--out", out);
  assert.deepEqual(
    [native.weights_sha256, native.experiment.title],
    [result.weights_sha256, TITLE],
  );
  assert.equal(
    text(await exported(page, "Learned network: Curves CSV")),
    text(join(out, "curves.csv")),
  );
  const python = execFileSync("target/release/wirelab", ["export", join(out, "model.safetensors")]);
  assert.equal(text(await exported(page, "Learned network: PyTorch")), String(python));

  const board = await exported(page, "Board: JSON Lines");
  const predicted = wirelab("predict", await lab.saveCheckpoint(page), board);
  assert.deepEqual(predicted, wirelab("solve", board));
  assert.deepEqual(predicted.rows, await rowsOf(page.locator("wire-lab")));

  const chart = (form) => lab.downloaded(page, page.getByLabel(RegExp(`^Error while.*: ${form}$`)));
  assert.equal(readFileSync(await chart("PNG")).readUInt32BE(16), 4 * 592);
  const svg = await chart("SVG");
  assert.doesNotMatch(text(svg), /var\(/);
  await page.goto(pathToFileURL(svg).href);
  assert.equal(await page.locator("img, script, parsererror").count(), 0);
  assert.equal(await page.locator("svg > text").first().textContent(), TITLE);
  assert.ok((await page.locator("svg path").count()) > 2);
});

pageTest(
  "boards and experiments open by picker and by drop, and bad files lose nothing",
  async (page) => {
    const element = page.locator("wire-lab");
    await lab.hear(page, ".tags", /step \d+\/[1-9]/);
    await drop(page, "board.csv", "My board;;\n1;1;0\n0;1;0\n");
    await lab.hear(page, ".input", "Input board, 2 by 3");
    assert.deepEqual(await rowsOf(element), ["##.", ".#."]);

    const png = await page.evaluate(() => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 4, height: 3 });
      canvas.getContext("2d").fillRect(0, 1, 3, 1);
      return canvas.toDataURL().split(",")[1];
    });
    const picture = join(lab.scratch, "board.png");
    writeFileSync(picture, png, "base64");
    await openFiles(page, picture);
    await lab.hear(page, ".input", "Input board, 3 by 4");
    assert.deepEqual(await rowsOf(element), wirelab("solve", picture).rows);

    const good = readFileSync("tests/fixtures/format-1/checkpoint.safetensors");
    const newer = good.toString("latin1").replace('format":"1"', 'format":"2"');
    for (const [name, content, message] of [
      ["cut.safetensors", good.subarray(0, -5), "cut.safetensors: it is damaged, cut off"],
      ["new.safetensors", Buffer.from(newer, "latin1"), "open it with a newer wirelab"],
      ["ragged.txt", "##.\n#.\n...", "ragged.txt: line 2: has 2 pixels"],
      ["deep.json", '{"preset": "edge/deep", "net": {"depth": 0}}', "deep.json: net.depth"],
    ]) {
      await openFiles(page, {
        name,
        mimeType: "application/octet-stream",
        buffer: Buffer.from(content),
      });
      await see(page, ".message", message);
      assert.deepEqual(await rowsOf(element), ["....", "###.", "...."]);
    }

    await drop(page, "chase.json", JSON.stringify(wirelab("presets", "prey/decision-local")));
    await page.getByRole("heading", { level: 1, name: /hide/i }).waitFor();
    await page.waitForURL(/#\/prey\?state=/);
  },
);

pageTest(
  "a figure from the Embed page works as a tag, an iframe and one offline file",
  async (page) => {
    await button(page, "Spiral").click();
    await trainTitled(page);
    const rows = await rowsOf(page.locator("wire-lab"));
    const status = await page.locator(".status").innerText();
    await button(page, "Embed").click();
    for (const name of ["Board size", "Error while training"])
      await page.getByRole("checkbox", { name, exact: true }).click();
    await page.getByLabel("Ask first").fill(TITLE);
    await see(page, ".question", TITLE);
    await lab.assertAccessible(page);
    const snippet = (name) => page.getByLabel(`The ${name}'s HTML`).inputValue();
    const [tag, iframe] = [await snippet("tag"), await snippet("iframe")];
    const file = await lab.downloaded(page, button(page, "Download HTML"));
    assert.match(readFileSync(file, "utf8"), /Third-party notices[^]*lit-html[^]*fearless_simd/);

    const isTheFigure = async (host) => {
      await see(host, ".question", TITLE);
      await see(host, ".title", TITLE);
      assert.deepEqual(await rowsOf(host.locator("wire-lab")), rows);
      assert.equal(
        await host.locator("section.tags").or(host.getByLabel("Size of this")).count(),
        0,
      );
      await button(host, "Show the answer").click();
      await see(host, ".status", "as good as tags");
      await host.locator("wirelab-chart svg").first().waitFor();
      return host.locator(".status").innerText();
    };
    await page.goto(hosted(`<meta charset="utf-8">${tag}`));
    assert.equal(await isTheFigure(page), status);
    await page.goto(hosted(iframe));
    await isTheFigure(page.frameLocator("iframe"));

    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    assert.equal(await isTheFigure(page), status);
    assert.deepEqual(
      requests.filter((url) => !/^(blob|data):/.test(url)),
      [pathToFileURL(file).href],
    );
    await page.setViewportSize({ width: 1920, height: 1080 });
    await page.waitForFunction(() => {
      const { top, bottom, left, right, width, height } = document
        .querySelector("wire-lab")
        .getBoundingClientRect();
      const fits = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
      return fits && Math.max(width / innerWidth, height / innerHeight) > 0.9;
    });
  },
);

pageTest(
  "the Embed page offers every panel and control of every lab",
  async (page) => {
    for (const name of ["connectedness", "prey", "tags", "shann", "compare", "learn"]) {
      await page.locator("select").first().selectOption(name);
      await page.locator(`wirelab-${name} section`).first().waitFor();
      const [panels, controls] = ["Panels", "Controls"].map((name) =>
        page.getByRole("group", { name }).getByRole("checkbox"),
      );
      for (const box of await panels.all()) await box.check();
      const own = await page
        .locator("wire-lab")
        .evaluate(({ lab: { element } }) => [
          Object.keys(element.panels),
          [...element.controlNames, "undo"],
        ]);
      assert.equal(await page.locator("wire-lab").evaluate(({ show }) => show), own[0].join(" "));
      assert.equal(await controls.count(), own[1].length);
      await controls.first().uncheck();
      assert.equal(await page.getByText("could not start").count(), 0);
    }
  },
  { route: "#/embed" },
);
