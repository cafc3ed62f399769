// What `./build.sh results` has written, as the page's lazy assets.
import { readFile, readdir } from "node:fs/promises";
import { parse } from "node:path";
import { gzipSync } from "node:zlib";

/** A browser reads a large value sooner as JSON than as a literal. */
const parsed = (text) => `JSON.parse(${JSON.stringify(text)})`;

async function eachIn(folder, prefix, toCode) {
  const asset = async (file) => [
    `${prefix}-${parse(file).name}`,
    [toCode(await readFile(`${folder}/${file}`))],
  ];
  return Object.fromEntries(await Promise.all((await readdir(folder)).map(asset)));
}

export async function recordedAssets() {
  const read = async (name) => JSON.parse(await readFile(`results/${name}.json`, "utf8"));
  const report = { ...(await read("report")), importance: await read("importance") };
  return {
    report: [parsed(JSON.stringify(report))],
    shipped: [parsed(JSON.stringify(await read("shipped")))],
    ...(await eachIn("results/runs", "run", (bytes) => parsed(String(bytes)))),
    ...(await eachIn(
      "results/gallery",
      "gallery",
      (bytes) => `"${gzipSync(bytes).toString("base64")}"`,
    )),
  };
}
