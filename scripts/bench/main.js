// `./build.sh bench [PART…]`: prints speeds and their ratios, all from one run of one browser.
import { cpus } from "node:os";
import { GROWTHS, denseBytes, measureGrowth, timeProducts, timeSaturated } from "./kernels.js";
import {
  RUNS,
  inNewPage,
  measureLongRun,
  measureShann,
  timeLab,
  timeResponses,
  timeRun,
} from "./page.js";
import { timeLearn } from "./learn.js";
import { RULES, timeHugeMazes, timeRuleSteps } from "./rules.js";
import { openPyTorch, openWorker } from "./sides.js";
import { WORKLOADS, timeSteps } from "./steps.js";
import { CANDIDATES, SEEDS, measureSearches, timeDefaultStudy, timeWorkers } from "./studies.js";
import { launch, serve } from "../chromium.js";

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

const BROWSER_PEERS = ["candle", "TensorFlow.js", "jax-js"];
/** For the first three workloads. */
const LAB_SAMPLES = [500_000, 200_000, 100_000];

/** Other work on a machine only ever slows a round, so the best ones say what a quiet one does. */
function compared(above, below) {
  const best = Math.max(...above) / Math.max(...below);
  return `${spread(ratios(above, below))}; best rounds ${figure(best)}`;
}

const PARTS = {
  steps: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const [ask, pytorch] = [await openWorker(page), openPyTorch()];
      const found = [];
      heading("samples a second", "simd", ...BROWSER_PEERS, "PyTorch");
      try {
        for (const { name, ...workload } of WORKLOADS) {
          const { rates, formulations } = await timeSteps(ask, pytorch, workload);
          const peer = (side) => `${spread(rates[side])}; ${formulations[side]}`;
          row(name, spread(rates.simd), ...[...BROWSER_PEERS, "PyTorch"].map(peer));
          found.push({ name, rates });
        }
      } finally {
        pytorch.close();
      }
      heading("simd's ratio", "to the fastest browser peer", "to native PyTorch");
      for (const { name, rates } of found) {
        const [fastest] = BROWSER_PEERS.toSorted((a, b) => median(rates[b]) - median(rates[a]));
        row(name, ...[fastest, "PyTorch"].map((peer) => compared(rates.simd, rates[peer])));
      }
    }),

  learn: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      heading("in the Learn lab", "measured");
      for (const [name, figures] of await timeLearn(page, url)) row(name, spread(figures));
    }),

  rules: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const [ask, python] = [await openWorker(page), openPyTorch()];
      const peers = ["JAX", "PyTorch", "PyTorch, compiled"];
      heading("samples a second", "simd", ...peers, "simd's ratio to the fastest");
      try {
        for (const [name, set] of Object.entries(RULES)) {
          const rates = await timeRuleSteps(ask, python, set);
          const [fastest] = peers.toSorted((a, b) => median(rates[b]) - median(rates[a]));
          const each = ["simd", ...peers].map((side) => spread(rates[side]));
          row(name, ...each, compared(rates.simd, rates[fastest]));
        }
      } finally {
        python.close();
      }
      heading("whole run, with its attempts and tests", "seconds");
      for (const task of ["maze", "edge", "trace", "parity", "territory", "loops"])
        row(`rule/${task}`, spread(await timeRun(page, `rule/${task}`, 5)));
      heading("wirelab predict", "seconds");
      row("a maze of 201×201", spread(timeHugeMazes(201)));
    }),

  kernels: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const ask = await openWorker(page);
      const billions = (rates) => spread(rates.map((rate) => rate / 1e9));
      heading("billion multiply-and-adds a second", "matrix product", "peak", "share");
      for (const [place, { product, peak }] of Object.entries(await timeProducts(ask))) {
        row(place, billions(product), billions(peak), compared(product, peak));
      }

      const { error, rates } = await timeSaturated(ask);
      heading("a trained network", "its error", "its speed over a fresh one's");
      row("edge/discover", figure(error), compared(rates.trained, rates.fresh));

      heading("ten times the", "network", "times the time", "times the memory");
      for (const [name, growth] of Object.entries(GROWTHS)) {
        for (const preset of ["edge/neighbours", "edge/square"]) {
          const { rates, bytes } = await measureGrowth(ask, preset, growth);
          row(name, preset, compared(rates.small, rates.large), figure(bytes.large / bytes.small));
        }
      }

      heading("input-augmented, 30 layers", "MB of wasm memory");
      for (const recipe of ["paper", "quick"])
        row(`${recipe} recipe`, figure((await denseBytes(ask, recipe)) / 1e6));
    }),

  labs: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const ask = await openWorker(page);
      heading("samples a second", "bare step", "whole run in the lab", "share");
      for (const [index, samples] of LAB_SAMPLES.entries()) {
        const workload = WORKLOADS[index];
        await ask("addStep", "bare", workload.preset, workload.set);
        const timeBare = async () => workload.batch * (await ask("time", "bare", 1500));
        const [bare, whole] = [[], []];
        for (let before = await timeBare(); whole.length < 3;) {
          whole.push(await inNewPage(browser, url, (lab) => timeLab(lab, url, workload, samples)));
          const after = await timeBare();
          bare.push((before + after) / 2);
          before = after;
        }
        row(workload.name, spread(bare), spread(whole), spread(ratios(whole, bare)));
      }
    }),

  endurance: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const megabytes = await measureLongRun(browser, page, url, 10);
      heading("after minute", ...megabytes.map((_, minute) => minute + 1));
      row("the page's MB", ...megabytes.map(figure));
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
