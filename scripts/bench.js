// `./build.sh bench [PART…]`: prints speeds and their ratios, all from one run of one browser.
import { cpus } from "node:os";
import { RUNS, inNewPage, measureShann, timeResponses, timeRun } from "./bench-page.js";
import { WORKLOADS, timeSteps } from "./bench-steps.js";
import {
  CANDIDATES,
  SEEDS,
  measureSearches,
  timeDefaultStudy,
  timeWorkers,
} from "./bench-studies.js";
import { launch, serve } from "./chromium.js";

const sorted = (values) => [...values].sort((a, b) => a - b);
const median = (values) => sorted(values)[values.length >> 1];
const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const spread = (values) =>
  values.length === 1
    ? figure(values[0])
    : `${figure(median(values))} (${figure(Math.min(...values))}–${figure(Math.max(...values))})`;

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function heading(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

const ratios = (above, below) => above.map((value, round) => value / below[round]);

const PARTS = {
  steps: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      heading("training step", "simd, samples/s", "candle, samples/s", "ratio");
      for (const workload of WORKLOADS) {
        const { simd, candle } = await timeSteps(page, workload);
        row(workload.name, spread(simd), spread(candle), spread(ratios(simd, candle)));
      }
    }),

  runs: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      heading("whole run, with its tests", "seconds");
      for (const [preset, repeats] of RUNS)
        row(preset, spread(await timeRun(page, preset, repeats)));

      heading("while training 30 dense layers", "milliseconds");
      for (const [name, times] of await timeResponses(page, url)) row(name, spread(times));
    }),

  async shann(browser, url) {
    heading("SNN, DNN and SHANN side by side", "measured");
    for (const [name, value] of await measureShann(browser, url)) row(name, figure(value));
  },

  async studies(browser, url) {
    heading(`${SEEDS} seeds of edge/discover`, "one worker, s", "two workers, s", "ratio");
    for (const { place, one, two } of await timeWorkers(browser, url))
      row(place, spread(one), spread(two), spread(ratios(one, two)));

    heading("peak memory of a search", ...CANDIDATES.map((count) => `${count} candidates, MB`));
    for (const [place, peaks] of await measureSearches(browser, url))
      row(place, ...peaks.map(figure));

    heading("in the Compare page", "estimate", "seconds");
    const { estimate, taken } = await timeDefaultStudy(browser, url);
    row("study/trade-off", estimate, figure(taken));
  },
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`bench: no part is named ${unknown}; there are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const [browser, server] = await Promise.all([launch(), serve()]);
try {
  console.log(`Chromium ${browser.version()}, ${cpus()[0].model}. Medians, with their ranges.`);
  for (const name of asked.length ? asked : Object.keys(PARTS))
    await PARTS[name](browser, server.url);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
