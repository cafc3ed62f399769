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
import { timeCommands, timePython, timeThreads } from "./commands.js";
import { timeFirstPictures, timePageFeatures } from "./pages.js";
import { openNative, openPython, openWorker } from "./sides.js";
import { WORKLOADS, timeSteps } from "./steps.js";
import { CANDIDATES, SEEDS, measureSearches, timeEstimates, timeWorkers } from "./studies.js";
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
const NATIVE_PEERS = ["PyTorch", "JAX"];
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
      const [native, python] = [openNative(), openPython("native.py")];
      const [places, found] = [{ browser: await openWorker(page), native, python }, []];
      const peers = [...BROWSER_PEERS, ...NATIVE_PEERS];
      heading("samples a second", ...peers);
      try {
        for (const { name, ...workload } of WORKLOADS) {
          const { rates, formulations } = await timeSteps(places, workload);
          row(
            name,
            ...peers.map((peer) => `${figure(median(rates[peer]))}, ${formulations[peer]}`),
          );
          found.push({ name, rates });
        }
      } finally {
        native.close();
        python.close();
      }
      heading(
        "wirelab",
        "in the browser",
        "natively",
        "browser ÷ browser peer",
        "browser ÷ native peer",
        "native ÷ native peer",
      );
      for (const { name, rates } of found) {
        const fastest = (peers) =>
          peers.map((peer) => rates[peer]).sort((a, b) => median(b) - median(a))[0];
        const [web, desk] = [BROWSER_PEERS, NATIVE_PEERS].map(fastest);
        for (const precision of ["f32", "int16"].filter(
          (precision) => rates[`native ${precision}`],
        )) {
          const [tab, own] = ["browser", "native"].map((place) => rates[`${place} ${precision}`]);
          const each = [ratios(tab, web), ratios(tab, desk), ratios(own, desk)];
          row(
            `${name}, ${precision}`,
            figure(median(tab)),
            figure(median(own)),
            ...each.map(spread),
          );
        }
      }
    }),

  async commands() {
    heading("command", "ms", "peak MB", "baseline", "its ms", "ratio");
    for await (const { name, own, megabytes, baseline, base } of timeCommands())
      row(
        name,
        figure(median(own)),
        figure(megabytes),
        baseline,
        figure(median(base)),
        spread(ratios(own, base)),
      );
  },

  async python() {
    heading("from Python", "ms", "the command's ms", "ratio");
    for await (const { name, own, base } of timePython())
      row(name, figure(median(own)), figure(median(base)), spread(ratios(own, base)));
  },

  async threads() {
    heading("wirelab run", "one thread, s", "--workers 2, s", "ratio");
    for await (const { name, one, two } of timeThreads())
      row(name, figure(median(one)), figure(median(two)), spread(ratios(one, two)));
  },

  async pages(browser, url) {
    heading("first picture", "ms", "÷ a page of plain text");
    for await (const { name, own, base } of timeFirstPictures(browser, url))
      row(name, spread(own), figure(median(own) / median(base)));
    heading("in the page", "ms", "the command's ms", "ratio");
    for await (const { name, own, base } of timePageFeatures(browser, url))
      row(name, figure(median(own)), figure(median(base)), spread(ratios(own, base)));
  },

  learn: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      heading("in the Learn lab", "measured");
      for (const [name, figures] of await timeLearn(page, url)) row(name, spread(figures));
    }),

  rules: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      heading("whole run, with its attempts and tests", "seconds");
      for (const task of ["maze", "edge", "trace", "parity", "territory", "loops"])
        row(`rule/${task}`, spread(await timeRun(page, `rule/${task}`, 5)));
    }),

  kernels: (browser, url) =>
    inNewPage(browser, url, async (page) => {
      const ask = await openWorker(page);
      const [native, billions] = [openNative(), (rates) => figure(median(rates) / 1e9)];
      heading("billion multiply-and-adds a second", "f32 peak", "f32", "int16", "int16 ÷ f32");
      for (const [place, side] of Object.entries({ "in the browser": ask, natively: native })) {
        const { peak, f32, int16 } = await timeProducts(side);
        row(place, ...[peak, f32, int16].map(billions), spread(ratios(int16, f32)));
      }
      native.close();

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
  },

  async estimates(browser, url) {
    heading("study", "estimate, s", "taken, s", "ratio");
    for await (const { name, estimate, taken } of timeEstimates(browser, url))
      row(name, figure(estimate), figure(taken), figure(estimate / taken));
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
