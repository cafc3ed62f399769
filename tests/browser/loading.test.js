// Wherever a figure is put it trains, or says what stops it. It loads little, and late.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { hosted, script, subfolder } from "./host.js";
import { button, hear, openFiles, pageTest, see, site } from "./support.js";

const SHOW = "learned wiring chart";
const FIGURE = `<wire-lab show="${SHOW}"></wire-lab>`;

const [, POLICY] = /^Content-Security-Policy: (.*)$/m.exec(
  readFileSync("docs/embedding.md", "utf8"),
);
const policy = (edit = (text) => text) => ({
  "content-security-policy": edit(POLICY.replace("https://example.org", new URL(site).origin)),
});

async function trains(page) {
  await button(page, "Train").click();
  await see(page, ".status", "as good as tags");
  await page.locator("wirelab-chart svg").first().waitFor();
}

pageTest("it trains from a server with no CORS and the wrong types", trains, {
  route: hosted(`<script src="${subfolder}wirelab.js"></script>${FIGURE}`),
});

pageTest("the site trains in a subfolder", trains, {
  route: `${subfolder}index.html#/connectedness`,
});

pageTest("it trains under the documented policy", trains, {
  route: hosted(`<link rel="icon" href="data:,">${script}${FIGURE}`, policy()),
  expected: /data:,/,
});

pageTest("the iframe route trains in a sandbox", (page) => trains(page.frameLocator("iframe")), {
  route: hosted(
    `<iframe sandbox="allow-scripts" width="1000" height="700" src="${site}#/figure?show=${SHOW}"></iframe>`,
  ),
});

const BLOCKS = {
  workers: [
    /needs worker-src blob:/,
    { headers: policy((text) => text.replace("blob:", "'none'")) },
  ],
  "wasm by a policy": [
    /needs script-src 'wasm-unsafe-eval'/,
    { headers: policy((text) => text.replace("'wasm-unsafe-eval'", "")) },
  ],
  "wasm by the browser": [
    /WebAssembly is switched off/,
    { inWorkers: () => delete self.WebAssembly },
  ],
  SIMD: [
    /no WebAssembly SIMD/,
    {
      inWorkers: () => {
        WebAssembly.instantiate = () =>
          Promise.reject(new WebAssembly.CompileError("invalid value type 'Simd128'"));
      },
    },
  ],
};
for (const [what, [message, { headers, inWorkers }]] of Object.entries(BLOCKS)) {
  pageTest(`blocking ${what} is named`, (page) => see(page, "[role=alert]", message), {
    route: hosted(script + FIGURE, headers),
    expected: /Content Security Policy/,
    inWorkers,
  });
}

pageTest(
  "the site's first picture needs at most 300 KB, and heavy parts wait for their use",
  async (page) => {
    const [asked, FIRST] = [[], /\/(|site\.\w+|embed\.css|wirelab\.js)$/];
    const { promise: pictured, resolve } = withResolvers();
    await page.route(`${site}**`, async (route) => {
      const url = route.request().url();
      asked.push(url.replace(site, "") || "index.html");
      if (!FIRST.test(url)) await pictured;
      await route.continue();
    });
    await page.goto(site);
    await hear(page, ".board", /59 by 59.*Solved/);
    resolve();
    const first = asked.filter((name) => name === "index.html" || FIRST.test(`/${name}`));
    const bytes = first.reduce(
      (sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length,
      0,
    );
    assert.ok(first.includes("wirelab.js") && bytes <= 300_000, `${bytes} bytes in ${first}`);

    await button(page, "Train from noise").click();
    await see(page, ".status", "It solves 100%");
    const later = asked.filter((name) => !first.includes(name));
    assert.deepEqual(later.sort(), ["wirelab-plot.js", "wirelab-prose.js", "wirelab-simd.js"]);
  },
  { route: "about:blank" },
);

pageTest("a board and a file of images open without candle", async (page) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await openFiles(page, { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("#.\n..") });
  await hear(page, ".tags", /\b1 pixel connected/);
  await page.evaluate(async () => {
    const rows = Array.from({ length: 12 }, (_, row) => `${row % 2},0,${row},255,0\n`);
    const data = [new File(["label,a,b,c,d\n", ...rows], "own.csv")];
    await Wirelab.run("shann/snn", { data, set: { "train.samples": 64, "eval.points": 1 } });
  });
  assert.ok(!asked.some((url) => url.includes("candle")), String(asked));
});

pageTest("a part that a first build has yet to make says so, and then loads", async (page) => {
  const run = () =>
    page.evaluate(() =>
      Wirelab.run("edge/tags", {
        set: { engine: "candle", "eval.test": 1, "eval.validation": 1 },
      }).then(
        ({ engine }) => engine,
        ({ message }) => message,
      ),
    );
  const body = `globalThis[Symbol.for("wirelab")].unbuilt = true;`;
  await page.route("**/wirelab-candle.js", (route) => route.fulfill({ body }), { times: 1 });
  assert.match(await run(), /wirelab-candle.js is still being built/);
  assert.equal(await run(), "candle");
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}
