// The README and docs/ as pages of the site.
import { cp, mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

/** What the docs link to besides each other. All of it lies flat in the manual's folder. */
const ATTACHED = ["LICENSE", "python/examples/own-task.ipynb", "scripts/study.sbatch"];

const STYLE = `article { max-width: 50em; overflow-wrap: break-word; } img { max-width: 100%; }
  pre, table { display: block; overflow-x: auto; font-size: 14px; border-collapse: collapse; }
  pre { padding: 12px; border: 1px solid var(--line); border-radius: 8px; }
  th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }`;

const pageName = (path) =>
  basename(path)
    .replace("README", "index")
    .replace(/\.md(?=#|$)/, ".html");

const markdown = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.href && !/^(https?:|#)/.test(token.href)) token.href = pageName(token.href);
  },
});

export async function writeManual(folder) {
  await mkdir(folder);
  const docs = (await readdir("docs")).map((name) => `docs/${name}`);
  for (const path of ["README.md", "CHANGELOG.md", ...ATTACHED, ...docs]) {
    if (!path.endsWith(".md")) {
      await cp(path, `${folder}/${basename(path)}`);
      continue;
    }
    // What scrolls sideways must be reachable by keyboard.
    const body = markdown
      .parse(await readFile(path, "utf8"))
      .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
    const page = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/<h1[^>]*>(.*?)</.exec(body)[1]} · wirelab manual</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="../site.css"><link rel="stylesheet" href="manual.css">
<header><nav><a class="brand" href="../index.html">wirelab</a><a href="index.html#docs">Contents</a></nav></header>
<main><article>${body}</article></main>`;
    await writeFile(`${folder}/${pageName(path)}`, page);
  }
  await writeFile(`${folder}/manual.css`, STYLE);
}
