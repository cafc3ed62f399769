// The npm package, installed outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { before, test } from "node:test";
import { build, preview } from "vite";
import { asFlags, pageTest, scratch, see, wirelab } from "./support.js";

const project = join(scratch, "project");
const inProject = (command, ...args) =>
  execFileSync(command, args, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);

before(() => {
  mkdirSync(project);
  write("package.json", '{ "type": "module" }');
  const packed = inProject("npm", "pack", "--silent", "--ignore-scripts", resolve("."));
  inProject("npm", "install", "--offline", "--silent", `./${packed.trim().split("\n").at(-1)}`);
});

test("the module trains under Node to the native bits, and lets the process end", () => {
  write(
    "main.js",
    `import { run } from "wirelab";
    const one = await run("edge/discover", { set: { seed: 3 } });
    const study = await run("study/seeds", { set: { "train.samples": 320, "eval.test": 100 } });
    const refusal = await run("edge/deep", { set: { "net.depth": 0 } }).catch(({ name }) => name);
    console.log(JSON.stringify([one.weights_sha256, study.trials.length, refusal]));`,
  );
  const native = wirelab("run", "edge/discover", "--set", "seed=3").weights_sha256;
  assert.deepEqual(JSON.parse(inProject("node", "main.js")), [native, 5, "InvalidInput"]);
});

test("it trains on files under Node, which loses their names when it clones them", () => {
  const path = resolve("tests/fixtures/files/images/good.csv");
  const set = { "train.samples": 64, "eval.points": 1, "eval.classifier.converging_steps": 0 };
  write(
    "images.js",
    `import { readFileSync } from "node:fs";
    import { run } from "wirelab";
    const data = [new File([readFileSync(${JSON.stringify(path)})], "good.csv")];
    console.log((await run("shann/snn", { data, set: ${JSON.stringify(set)} })).weights_sha256);`,
  );
  const native = wirelab("run", "shann/snn", "--data", path, ...asFlags(set));
  assert.equal(inProject("node", "images.js").trim(), native.weights_sha256);
});

test("it carries the licences of what it bundles, and of nothing else", () => {
  const notices = readFileSync(
    join(project, "node_modules/wirelab/dist/THIRD-PARTY-NOTICES.txt"),
    "utf8",
  );
  const named = new Set(notices.match(/^\S+(?= \S+ \((npm package|Rust crate),)/gm));
  const fromNpm = ["lit-html", "comlink", "idb-keyval", "@observablehq/plot", "d3-scale"];
  for (const name of [...fromNpm, "reveal.js", "serde_json", "candle-core", "wgpu", "png"])
    assert.ok(named.has(name), name);
  for (const name of ["vite", "clap", "proptest", "ash"]) assert.ok(!named.has(name), name);
  assert.match(notices, /Permission is hereby granted/);
});

test("its types describe it", () => {
  write(
    "typed.ts",
    `import { run } from "wirelab";
    const hash: string = (await run("edge/discover")).weights_sha256;
    const trials: number = (await run("study/seeds")).trials.length;
    document.querySelector("wire-lab")?.addEventListener("result", ({ detail }) => detail.experiment.seed);
    // @ts-expect-error There is no such option.
    await run("edge/discover", { seed: 3 });`,
  );
  const options = "--noEmit --strict --module nodenext --target es2022 typed.ts".split(" ");
  assert.equal(inProject(resolve("node_modules/.bin/tsc"), ...options), "");
});

pageTest("through a bundler, it defines the element and finds its lazy parts", async (page) => {
  write(
    "index.html",
    `<link rel="icon" href="data:,"><wire-lab show="wiring chart"></wire-lab>
    <script type="module">import "wirelab"; document.querySelector("wire-lab").play();</script>`,
  );
  const settings = { root: project, configFile: false, logLevel: "error" };
  await build({ ...settings, build: { reportCompressedSize: false } });
  const server = await preview({ ...settings, preview: { host: "127.0.0.1", port: 0 } });
  try {
    await page.goto(server.resolvedUrls.local[0]);
    await see(page, ".status", "as good as tags");
    await page.locator("wirelab-chart svg").first().waitFor();
  } finally {
    await server.close();
  }
});
