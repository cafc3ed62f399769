// Times what a visitor waits for: whole runs, and the page's answers while it trains.

import { pageMegabytes, peakDuring } from "./memory.js";

/** Presets, and how often each is run. */
export const RUNS = [
  ["edge/discover", 5],
  ["prey/range", 3],
  ["prey/decision-local", 3],
  ["prey/decision", 1],
  ["shann/shann", 1],
];

/** A page of its own has storage of its own, so no trial is already there. */
export async function inNewPage(browser, url, use) {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  try {
    // The pool then has two trainers, on any machine.
    await page.addInitScript(() =>
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }),
    );
    await page.goto(url);
    return await use(page);
  } finally {
    await page.close();
  }
}

export function timeRun(page, preset, repeats) {
  return page.evaluate(
    async ([preset, repeats]) => {
      const seconds = [];
      for (let seed = 1; seed <= repeats; seed++) {
        const start = performance.now();
        await Wirelab.run(preset, { set: { seed } });
        seconds.push((performance.now() - start) / 1000);
      }
      return seconds;
    },
    [preset, repeats],
  );
}

/** Runs in the page, on a lab that is training. */
async function measure(lab) {
  const find = (selector) => lab.shadowRoot.querySelector(selector);
  const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const time = async (act, isDone) => {
    const start = performance.now();
    act();
    while (!isDone()) await wait(0);
    return performance.now() - start;
  };
  const [pauses, strokes, frames] = [[], [], []];
  for (let round = 0; round < 15; round++) {
    await wait(200 + 17 * round);
    const isPaused = () => find(".status").dataset.state === "paused";
    pauses.push(await time(() => find(".train").click(), isPaused));
    find(".train").click();
  }
  const answer = find(".learned wirelab-board");
  for (let pixel = 0; pixel < 45; pixel++) {
    const { picture } = answer;
    const press = new CustomEvent("press", { detail: pixel });
    const draw = () => find(".input wirelab-board").dispatchEvent(press);
    const before = await new Promise(requestAnimationFrame);
    strokes.push(await time(draw, () => answer.picture !== picture));
    frames.push((await new Promise(requestAnimationFrame)) - before);
  }
  return [
    ["Pause, until the worker has stopped", pauses],
    ["a drawn pixel, until the network's answer", strokes],
    ["a frame, while drawing", frames],
  ];
}

/** Gives the time at which Train was pressed. */
async function trainInLab(page, url, preset, set) {
  await page.goto(`${url}#/connectedness`);
  const lab = page.locator("wirelab-connectedness");
  const first = await lab.elementHandle();
  const experiment = { preset, ...set };
  await page.locator("wire-lab").evaluate((lab, given) => (lab.experiment = given), experiment);
  await page.waitForFunction((old) => !old.isConnected, first);
  await lab.getByRole("button", { name: /^Train( it yourself)?$/ }).click();
  return performance.now();
}

/** Samples a second from Train until the result, with the boards and curves drawn all along. */
export async function timeLab(page, url, { preset, set }, samples) {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const start = await trainInLab(page, url, preset, { ...set, "train.samples": samples });
  const ended = (lab) => !!lab.shadowRoot.querySelector(".status[data-state=ended]");
  const lab = await page.locator("wirelab-connectedness").elementHandle();
  await page.waitForFunction(ended, lab, { polling: 20, timeout: 0 });
  return (1000 * samples) / (performance.now() - start);
}

/** The page's memory after each minute of one long run. */
export async function measureLongRun(browser, page, url, minutes) {
  await trainInLab(page, url, "edge/neighbours", { "train.samples": 1e8 });
  const megabytes = [];
  while (megabytes.length < minutes) {
    await page.waitForTimeout(60_000);
    megabytes.push(await pageMegabytes(browser));
  }
  await page.getByText("a second").waitFor();
  return megabytes;
}

export async function timeResponses(page, url) {
  await trainInLab(page, url, "edge/input-augmented", { "net.depth": 30 });
  await page.getByText("a second").waitFor();
  return page.locator("wirelab-connectedness").evaluate(measure);
}

/** Trains the three autoencoders side by side, in a page of its own, to the end. */
export async function measureShann(browser, url) {
  const page = await browser.newPage();
  await page.goto(`${url}#/shann`);
  await page.getByLabel("SNN, test image 1").waitFor();
  const start = performance.now();
  await page.getByRole("button", { name: "Train", exact: true }).click();
  // Digits can be read once the error is under 0.04; the mean image alone has about 0.067.
  const errors = () =>
    page
      .locator("wirelab-reconstructions")
      .evaluate(({ players }) => players.get("shann").shown.overview.errors.slice(1));
  while ((await errors()).reduce((sum, error) => sum + error) / 7 > 0.04)
    await page.waitForTimeout(100);
  const legible = (performance.now() - start) / 1000;
  const finished = page.getByText("Trained 3 networks").waitFor({ timeout: 0 });
  const peak = await peakDuring(finished, () => pageMegabytes(browser), 1000);
  const whole = (performance.now() - start) / 1000;
  await page.close();
  return [
    ["seconds until SHANN's digits can be read", legible],
    ["seconds until all three have finished", whole],
    ["peak memory of the page and its workers, MB", peak],
  ];
}
