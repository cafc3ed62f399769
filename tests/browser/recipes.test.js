// The recipes of docs/embedding.md. Each tool is stood in for by a page like those that it writes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BRIEF, PAIR, TRAINABLE, drawn, liesInside, trains } from "./figures.js";
import { hosted, script, subfolder } from "./host.js";
import { button, pageTest, scratch, see, site, stateOf } from "./support.js";

function write(name, text) {
  const path = join(scratch, name);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
  return path;
}

/** As Quarto's `embed-resources` writes it: the one script pasted in, and nothing beside it. */
const selfContained = (name, figures) =>
  pathToFileURL(
    write(
      `quarto/${name}.html`,
      `<!doctype html><meta charset="utf-8"><script>${fs.readFileSync(`dist/${name}`, "utf8")}</script>${figures}`,
    ),
  ).href;

pageTest(
  "Quarto: the standalone script holds all but MNIST, and says where that goes",
  async (page) => {
    await trains(page);
    await see(page, ".learned h2", "Pretrained network");
    await page.locator("wirelab-chart svg").first().waitFor();
    await see(
      page,
      ".reconstructions",
      /put all \d+ wirelab-mnist files from dist\/ in that folder/,
    );
    for (const name of fs.readdirSync("dist").filter((name) => name.includes("mnist")))
      fs.copyFileSync(`dist/${name}`, join(scratch, "quarto", name));
    await button(page, "Try again").click();
    await page.locator(".reconstructions canvas").first().waitFor();
    const code = await page.evaluate(() => document.scripts[0].text.slice(-400_000));
    assert.match(code, /The wirelab authors[^]*Third-party notices[^]*lit-html/);
  },
  {
    route: selfContained(
      "wirelab-standalone.js",
      `${TRAINABLE}<wire-lab preset="edge/deep" show="learned chart"></wire-lab>
      <wire-lab preset="shann/shann" show="reconstructions"></wire-lab>`,
    ),
    expected: /ERR_FILE_NOT_FOUND/,
  },
);

pageTest(
  "Quarto: wirelab.js carried alone names the script to use",
  async (page) => {
    await button(page, "Train").click();
    await see(page, ".status", "use wirelab-standalone.js");
  },
  { route: selfContained("wirelab.js", TRAINABLE), expected: /ERR_FILE_NOT_FOUND/ },
);

const DECK = hosted(`${script}<link rel="stylesheet" href="${site}lessons/reveal.css">
  <div class="reveal"><div class="slides">
    <section>${PAIR}</section>
    <section><h1>A whole lab</h1><wire-lab></wire-lab></section>
    <section>${PAIR}<p>And another</p>${PAIR}</section>
  </div></div>
  <script src="${site}lessons/reveal.js"></script><script>Reveal.initialize({ transition: "none" })</script>`);

pageTest(
  "reveal.js: bare tags fit their slides, and their printed pages",
  async (page) => {
    const figures = page.locator("wire-lab");
    for (const [index, slide] of [0, 1, 2, 2].entries()) {
      await page.evaluate(`Reveal.slide(${slide})`);
      await drawn(figures.nth(index));
      await liesInside(figures.nth(index), ".slides");
    }
    await page.goto(`${DECK}?print-pdf`);
    await page.locator(".pdf-page").first().waitFor();
    for (const figure of await figures.all()) {
      await drawn(figure);
      await liesInside(figure, ".pdf-page");
    }
  },
  { route: DECK },
);

const marpSlide = (
  content,
) => `<svg viewBox="0 0 1280 720"><foreignObject width="1280" height="720">
  <section style="box-sizing: border-box; height: 720px; padding: 78px; overflow: hidden; align-content: center">
  ${content}</section></foreignObject></svg>`;

pageTest(
  "Marp: an export finds the figures drawn once the page has loaded, and inside their slides",
  async (page) => {
    assert.equal(await page.getByText("Pretrained network", { exact: true }).count(), 1);
    await liesInside(page.locator("wire-lab"), "section");
  },
  {
    route: hosted(
      marpSlide(script) + marpSlide(`<h2>Deep</h2><wire-lab preset="edge/deep"></wire-lab>`),
    ),
  },
);

pageTest(
  "Sphinx and MkDocs: a script in the site's own folder serves a page reached without a reload",
  async (page) => {
    await page.evaluate((figure) => {
      history.pushState(null, "", "/notes/next/page/");
      document.querySelector("main").innerHTML = figure;
    }, TRAINABLE);
    await trains(page);
  },
  {
    route: hosted(
      `<script src="${new URL(subfolder).pathname.slice(1)}wirelab.js"></script><main></main>`,
    ),
  },
);

test("React: the docs' component has types, and a wrong value does not", () => {
  const [, component] = /^```tsx\n(.*?)^```/ms.exec(fs.readFileSync("docs/embedding.md", "utf8"));
  write(
    "react/node_modules/react/index.d.ts",
    `export namespace JSX { interface Element {} interface IntrinsicElements { div: { id?: string } } }`,
  );
  write("react/node_modules/react/jsx-runtime.d.ts", `export { JSX } from "./index";`);
  write("react/node_modules/wirelab/package.json", fs.readFileSync("package.json"));
  fs.cpSync("dist/types", join(scratch, "react/node_modules/wirelab/dist/types"), {
    recursive: true,
  });
  const file = write(
    "react/figure.tsx",
    `${component}
    <wire-lab id="a" onresult={({ detail }) => detail.experiment.seed} />;
    // @ts-expect-error There is no such scheme.
    <wire-lab scheme="blue" />;`,
  );
  const options = "--noEmit --strict --jsx react-jsx --module preserve --target es2022".split(" ");
  const tsc = resolve("node_modules/.bin/tsc");
  assert.equal(execFileSync(tsc, [...options, file], { cwd: dirname(file), encoding: "utf8" }), "");
});

pageTest(
  "a learning platform: the Embed page's link outlasts a cleaner, and its iframe fits a column",
  async (page) => {
    await page.getByRole("checkbox", { name: "Learned network" }).check();
    await see(page, "[role=note]", "served from your own computer");
    await button(page, "Train").waitFor();
    const snippet = (name) => page.getByLabel(`The ${name}'s HTML`).inputValue();
    const [tag, iframe, link] = [
      await snippet("tag"),
      await snippet("iframe"),
      await snippet("link"),
    ];

    await page.goto(hosted(`<div style="width: 620px">${iframe}</div>`));
    await liesInside(page.frameLocator("iframe"));

    await page.goto(hosted((tag + iframe + link).replace(/<\/?(?!\/?a\b)[^>]*>/g, "")));
    await page.getByRole("link", { name: "A wirelab figure" }).click();
    await trains(page);

    await page.goto(`${pathToFileURL("dist/index.html")}#/embed`);
    await see(page, "[role=note]", "open from your disk, so they will work for nobody else");
  },
  { route: `#/embed?state=${stateOf({ experiment: { preset: "edge/discover", ...BRIEF } })}` },
);
