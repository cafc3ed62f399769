// Turns www/ and the wasm modules in .build/ into dist/. The scripts are classic ones, since only
// those load from file:// and from other origins with no server set-up. The ES module imports them.
// With --draft, the untuned simd module also stands in for the viewer, and candle is left for later.
import { cp, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { compress } from "lzma1";
import { build, minify } from "vite";
import { writeManual } from "./manual.js";
import { mnistChunks } from "./mnist.js";
import { notices } from "./notices.js";
import { recordedAssets } from "./recorded.js";
import { LEFT_OUT_OF_NOTEBOOKS, standaloneScript } from "./standalone.js";
import { tightCss } from "./tight-css.js";

const REGISTRY = `(globalThis[Symbol.for("wirelab")] ??= { entries: {} })`;
const draft = process.argv.includes("--draft");
const mnist = await mnistChunks();

const slides = JSON.parse(await readFile("node_modules/reveal.js/package.json"));
/** The npm packages that went into a script, and the one that is copied. */
const packages = [
  {
    ...slides,
    identifier: slides.license,
    text: await readFile("node_modules/reveal.js/LICENSE", "utf8"),
  },
];

/** A worker only unpacks, and the library's encoder would be most of its size. */
const onlyUnpacking = {
  name: "only-unpacking",
  load: (id) => (id.endsWith("lzma1/lib/encoder.js") ? "export class Encoder {}" : undefined),
};

/** Gives its chunks, the entry first. A classic script leaves its exports in `exported`. */
async function chunks(entry, format) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "warn",
    plugins: [tightCss, onlyUnpacking],
    define: { MNIST_CHUNKS: mnist.length },
    build: {
      write: false,
      license: { fileName: "licences.json" },
      target: "es2022",
      lib: { entry, formats: [format], name: "exported" },
      rolldownOptions: { external: [/^node:/], preserveEntrySignatures: "allow-extension" },
    },
  });
  packages.push(...JSON.parse(output.find(({ type }) => type === "asset").source));
  return output.flatMap(({ code }) => code?.replace(/\bREGISTRY\b/g, REGISTRY) ?? []);
}

const bundle = async (entry, format = "iife") => (await chunks(entry, format))[0];

/** The page, and the labs that it loads later. As CommonJS, each can require the other. */
async function pageAndLabs() {
  const [page, labs, ...others] = await chunks("www/main.ts", "cjs");
  if (!labs || others.length > 0) throw new Error("www/labs/later.ts must be the one lazy import.");
  const link = `const page={};let labs;
    const later=()=>(labs||${REGISTRY}.entries.labs.asset(labs={},()=>page),labs);`;
  const asFunction = (code) => `function(exports,require){${code}\n}`;
  return [`${link}(${asFunction(page)})(page,later);`, asFunction(labs)];
}

const [page, labs] = await pageAndLabs();
const [viewerEntry, workerEntry] = [
  await bundle("www/runtime/worker/viewer.ts"),
  await bundle("www/runtime/worker/main.ts"),
];

/** A worker's whole source, and its wasm as text. */
async function wasmModule(name) {
  const [folder, file] = draft ? ["simd", "wirelab_bg.wasm"] : [name, "module.wasm"];
  const [glue, wasm] = [`.build/${folder}/wirelab.js`, `.build/${folder}/${file}`];
  const { code } = await minify(glue, await readFile(glue, "utf8"));
  const bytes = await readFile(wasm);
  // LZMA is a fifth smaller than gzip and far slower, which is worth it only for the first picture.
  const isLzma = folder === "viewer";
  const packed = isLzma ? Buffer.from(compress(bytes, 9)) : await promisify(gzip)(bytes);
  const source = `${code}\n${name === "viewer" ? viewerEntry : workerEntry}`;
  return JSON.stringify({ source, wasm: packed.toString("base64"), isLzma });
}

/** A script that runs `code` and registers `asset`; see www/assets/registry.ts. */
const delivering = (name, asset, code = "") =>
  `(function source(){${code}\n;${REGISTRY}.entries["${name}"]??={source,asset:${asset}}})();`;

const lazy = {
  labs: [labs],
  simd: [await wasmModule("simd")],
  candle: !draft && [await wasmModule("candle")],
  embed: ["exported", await bundle("www/site/embed/page.ts")],
  prose: ["exported", await bundle("www/site/prose/index.ts")],
  work: ["exported", await bundle("www/site/my-work.ts")],
  device: ["exported", await bundle("www/site/device.ts")],
  check: ["null", await bundle("www/site/marking/page.ts")],
  results: ["null", await bundle("www/results/page.ts")],
  ...(await recordedAssets()),
  plot: ["exported", await bundle("www/views/chart-drawing.ts")],
  ...Object.fromEntries(mnist.map((chunk, index) => [`mnist-${index}`, [`"${chunk}"`]])),
};
const [site, node] = [await bundle("www/site/main.ts"), await bundle("www/node.ts", "es")];
const licences = !draft && (await notices(packages));
lazy.notices = licences && [JSON.stringify(licences)];
const viewer = delivering("viewer", await wasmModule("viewer"));
// Each name is spelt out, so that a user's bundler finds it.
const imports = Object.keys(lazy).map((name) => `"${name}": () => import("./wirelab-${name}.js")`);
const importing = `${REGISTRY}.imports ??= {\n  ${imports.join(",\n  ")},\n};\n`;

const scripts = {
  "wirelab.js": `${viewer}\n${delivering("page", "null", page)}`,
  "site.js": site,
  "module.js": `import "./wirelab.js";\n${importing}export const { run } = globalThis.Wirelab;\n`,
  "node.js": `${viewer}\n${importing}${node}`,
};
for (const [name, parts] of Object.entries(lazy)) {
  scripts[`wirelab-${name}.js`] = parts
    ? delivering(name, ...parts)
    : `${REGISTRY}.unbuilt = true;`;
}
const allLicences = `${await readFile("LICENSE", "utf8")}\n${licences || ""}`;
const forNotebooks = standaloneScript(scripts, allLicences, LEFT_OUT_OF_NOTEBOOKS);
scripts["wirelab-standalone.js"] = standaloneScript(scripts, allLicences);
await mkdir("python/wirelab/built", { recursive: true });
await writeFile("python/wirelab/built/lab.js", forNotebooks);

const copies = {
  "index.html": "index.html",
  "site.css": "www/site/site.css",
  "embed.css": "www/site/embed/embed.css",
  "types/api.d.ts": "www/runtime/api.d.ts",
  "types/core-types.d.ts": "www/runtime/core-types.ts",
  gallery: "results/gallery",
  lessons: "www/lessons",
  "lessons/smallest-rule.json": "www/site/prose/smallest-rule.json",
  "lessons/reveal.js": "node_modules/reveal.js/dist/reveal.js",
  "lessons/reveal.css": "node_modules/reveal.js/dist/reveal.css",
};

// The site may be being served, so it is replaced in one moment.
const NEXT = ".build/dist";
await rm(NEXT, { recursive: true, force: true });
await mkdir(NEXT);
for (const [name, code] of Object.entries(scripts)) {
  // A host page in another encoding would otherwise misread the Greek letters.
  await writeFile(`${NEXT}/${name}`, `\ufeff${code}`);
}
if (licences) await writeFile(`${NEXT}/THIRD-PARTY-NOTICES.txt`, licences);
for (const [name, from] of Object.entries(copies)) {
  await cp(from, `${NEXT}/${name}`, { recursive: true });
}
await writeManual(`${NEXT}/manual`);
await rm("dist", { recursive: true, force: true });
await rename(NEXT, "dist");
