// The README and docs/: their snippets, their links, and what they say of imports.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, normalize, resolve } from "node:path";
import { test } from "node:test";
import { hosted } from "./host.js";
import { pageTest, scratch, site } from "./support.js";

const read = (path) => fs.readFileSync(path, "utf8");
const PAGES = ["README.md", ...fs.readdirSync("docs").map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md"),
);
const snippets = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({
    page,
    language,
    code,
  })),
);

/** Gives every run a small budget, which is the one change to what the docs say. */
const BRIEF_WIRELAB = `#!/usr/bin/env bash
if [[ $1 == run && $2 != *.safetensors ]]; then
  set -- "$@" --set train.samples=640 --set eval.points=1 --set eval.validation=9 --set eval.test=9
  [[ $2 == study/* || $2 == *.json ]] && set -- "$@" --set task.size=5
  [[ $2 == study/paper ]] && set -- "$@" --set study.search=null --set study.seeds=1
  [[ $2 == rule/* ]] && set -- "$@" --set train.attempts=1
  [[ $2 == shann/* ]] && set -- "$@" --set eval.classifier.converging_steps=9
fi
exec ${resolve("target/release/wirelab")} "$@"`;

/** Stands in for Slurm, and runs each task of a job at once. */
const SBATCH = `#!/usr/bin/env bash
set -e
while [[ $1 == --* ]]; do
  [[ $1 == --array=* ]] && tasks=\${1#*=}
  [[ $1 == --wrap ]] && exec bash -c "$2"
  shift
done
for task in $(seq \${tasks/-/ }); do SLURM_ARRAY_TASK_ID=$task bash "$@"; done`;

const folder = join(scratch, "docs");
const write = (name, text) => {
  fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
  fs.writeFileSync(join(folder, name), text, { mode: 0o755 });
};
write("target/release/wirelab", BRIEF_WIRELAB);
write("target/release/sbatch", SBATCH);
write("my-images/bars.csv", `label,a,b,c,d\n${"left,9,0,99,0\nright,0,9,0,99\n".repeat(6)}`);
fs.symlinkSync(resolve("scripts"), join(folder, "scripts"));
fs.mkdirSync(join(folder, "node_modules"));
fs.symlinkSync(resolve("."), join(folder, "node_modules/wirelab"));

const env = { ...process.env, PATH: `${folder}/target/release:${process.env.PATH}` };
const execute = (command, ...args) =>
  execFileSync(command, args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });

const CHECKS = {
  sh(code) {
    // The build script is what runs this test, and package.test.js packs and installs.
    const isBuild = (line) => /^(\.\/build\.sh|npm|pip) /.test(line);
    const usage = execFileSync("./build.sh", ["--help"], { encoding: "utf8" });
    for (const [, action] of code.matchAll(/^\.\/build\.sh (\w+)/gm))
      assert.match(usage, new RegExp(`\\b${action}\\b`));
    const lines = code.split("\n").filter((line) => !isBuild(line));
    execute("bash", "-euo", "pipefail", "-c", lines.join("\n"));
  },
  json(code) {
    write("snippet.json", code);
    const command = code.includes('"rows"')
      ? ["solve", "snippet.json"]
      : ["run", "snippet.json", "--estimate"];
    assert.match(execute("wirelab", ...command), /^\{/);
  },
  js(code) {
    write("snippet.mjs", code);
    assert.match(execute("node", "snippet.mjs"), /[\da-f]{64}\n$/);
  },
  python(code) {
    if (code.includes("import wirelab"))
      return void execute(resolve(".tools/python/bin/python"), "-c", code);
    execute(process.env.PYTHON, "-c", code);
    assert.match(execute("wirelab", "run", "trained.safetensors"), /"samples": 0/);
  },
};

for (const { page, language, code } of snippets) {
  const name = `${page}: ${code.split("\n")[0]}`;
  // loading.test.js reads the one policy from the docs, and trains under it.
  if (language === "http") continue;
  // grid_tasks.rs holds the one piece of Rust to its source.
  if (language === "rust") continue;
  // This is a formula.
  if (language === "text") continue;
  // These are other tools' files. recipes.test.js stands in for those tools.
  if (["yaml", "tsx"].includes(language)) continue;
  if (language !== "html") test(name, () => CHECKS[language](code));
  else {
    pageTest(name, async (browser) => {
      const script =
        code.includes("<script") || code.includes("<iframe")
          ? ""
          : '<script src="dist/wirelab.js"></script>';
      await browser.goto(
        hosted(`${script}${code}`.replace(/"(dist|https:\/\/example\.org)\//g, `"${site}`)),
      );
      const frame = code.includes("<iframe") ? browser.frameLocator("iframe") : browser;
      const drawn = 'wirelab-board:not([label$="not loaded yet."])';
      const board = await frame.locator(drawn).first().elementHandle();
      await (await board.ownerFrame()).waitForFunction(({ picture }) => picture, board);
    });
  }
}

test("every link leads to a file, and to a heading in it", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const [link, file, part] of read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const text = read(file ? join(dirname(page), file) : page);
      const headings = [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
      assert.ok(!part || headings.includes(part), `${page}: ${link}`);
    }
  }
});

test("imports point up the tables in docs/architecture.md", () => {
  const ranks = (root) => {
    const [, table] = read("docs/architecture.md").split(`| in \`${root}/\` |`);
    const rows = table.split("\n\n")[0].split("\n").slice(2);
    const names = (row) => [...row.split("|")[1].matchAll(/`(\w+)`/g)].map(([, name]) => name);
    return new Map(rows.flatMap((row, rank) => names(row).map((name) => [name, rank])));
  };
  const IMPORTS = {
    src: (code) => [...code.matchAll(/\bcrate::(\w+)/g)].map(([, name]) => name),
    www: (code, file) =>
      [...code.matchAll(/^import (?!type )[^;]*?"(\.[^"]*)"/gm)].map(
        ([, path]) => normalize(join(dirname(file), path)).split("/")[0],
      ),
  };
  for (const [root, importsOf] of Object.entries(IMPORTS)) {
    const rank = ranks(root);
    for (const file of fs
      .readdirSync(root, { recursive: true })
      .filter((name) => /\/.*\.(rs|ts)$/.test(name))) {
      const own = rank.get(file.split("/")[0]);
      assert.ok(own >= 0, `${file} is in no row`);
      for (const name of importsOf(read(join(root, file)), file))
        assert.ok((rank.get(name) ?? 0) <= own, `${file} imports ${name}`);
    }
  }
});
