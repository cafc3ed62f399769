// `./build.sh bench`: prints speeds and their ratios, all from one run of one browser.
import { cpus } from "node:os";
import { RUNS, measureShann, timeResponses, timeRun } from "./bench-page.js";
import { WORKLOADS, timeSteps } from "./bench-steps.js";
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

const [browser, server] = await Promise.all([launch(), serve()]);
try {
  console.log(`Chromium ${browser.version()}, ${cpus()[0].model}. Medians, with their ranges.`);
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.goto(server.url);

  heading("training step", "simd, samples/s", "candle, samples/s", "ratio");
  for (const workload of WORKLOADS) {
    const { simd, candle } = await timeSteps(page, workload);
    const ratios = simd.map((rate, round) => rate / candle[round]);
    row(workload.name, spread(simd), spread(candle), spread(ratios));
  }

  heading("whole run, with its tests", "seconds");
  for (const [preset, repeats] of RUNS) row(preset, spread(await timeRun(page, preset, repeats)));

  heading("while training 30 dense layers", "milliseconds");
  for (const [name, times] of await timeResponses(page, server.url)) row(name, spread(times));
  await page.close();

  heading("SNN, DNN and SHANN side by side", "measured");
  for (const [name, value] of await measureShann(browser, server.url)) row(name, figure(value));
} finally {
  await Promise.all([browser.close(), server.close()]);
}
