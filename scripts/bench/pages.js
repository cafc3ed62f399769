// Times each page's first picture, and the page's features against the command's.
import { FOLDER, OPEN_ONLY, prepare, settings, wirelab } from "./commands.js";
import { inNewPage } from "./page.js";
import { interleaved, openPython } from "./sides.js";

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const FIRST_PICTURES = {
  learn: "wirelab-board canvas",
  connectedness: "wirelab-board canvas",
  prey: "wirelab-board canvas",
  tags: "wirelab-board canvas",
  wiring: "svg",
  compare: "wirelab-chart svg",
  shann: "wirelab-reconstructions canvas",
  results: "wirelab-chart svg",
};

/** With nothing cached or stored, from a server on this machine. */
export async function* timeFirstPictures(browser, url) {
  const visit = (address, selector) => async () => {
    const page = await browser.newPage();
    const taken = await milliseconds(async () => {
      await page.goto(address, { waitUntil: "commit" });
      await page.locator(selector).first().waitFor();
    });
    await page.close();
    return taken;
  };
  const base = visit(`${url}THIRD-PARTY-NOTICES.txt`, "pre");
  for (const [name, selector] of Object.entries(FIRST_PICTURES))
    yield { name, ...(await interleaved({ own: visit(`${url}#/${name}`, selector), base }, 3)) };
}

/** Each is a name, a source, its changes, and perhaps a file of data. */
const RUNS = [
  ["`run`: rule/maze", "rule/maze", { seed: 77 }],
  ["`run`: edge/input-augmented", "edge/input-augmented", { "train.samples": 100_000 }],
  ["`run`: make and solve 20,000 boards of 15×15", "edge/tags", { "eval.test": 20_000 }],
  [
    "`run`: make and solve 256 boards of 127×127",
    "edge/tags",
    { "task.size": 127, eval: { test: 256, validation: 16 } },
  ],
  ["`run`: open 200 images as CSV", "shann/snn", OPEN_ONLY, "images-200.csv"],
  ["`run`: open 20,000 images as CSV", "shann/snn", OPEN_ONLY, "images-20000.csv"],
  ["`run`: study/seeds", "study/seeds", {}],
];

export async function* timePageFeatures(browser, url) {
  const python = openPython("baselines.py");
  await prepare(python).finally(python.close);
  for (const [name, source, set, file] of RUNS) {
    yield inNewPage(browser, url, async (page) => {
      await page.evaluate(() => (document.body.innerHTML = "<input type=file>"));
      if (file) await page.locator("input").setInputFiles(`${FOLDER}/${file}`);
      const run = ([source, set]) =>
        Wirelab.run(source, { set, data: document.querySelector("input").files }).then(() => {});
      const line = ["run", source, settings(set), file && `--data ${file}`]
        .filter(Boolean)
        .join(" ");
      const sides = {
        own: () => milliseconds(() => page.evaluate(run, [source, set])),
        base: () => wirelab(line),
      };
      return { name, ...(await interleaved(sides, 3)) };
    });
  }
  yield inNewPage(browser, `${url}#/learn`, async (page) => {
    const download = async () => {
      const toggle = page.getByRole("button", { name: "Export", exact: true });
      if ((await toggle.getAttribute("aria-expanded")) === "false") await toggle.click();
      return milliseconds(() =>
        Promise.all([
          page.waitForEvent("download"),
          page.getByRole("button", { name: "Recorded network: PyTorch" }).click(),
        ]),
      );
    };
    const sides = { own: download, base: () => wirelab("export maze/model.safetensors") };
    return { name: "Export: PyTorch", ...(await interleaved(sides, 3)) };
  });
}
