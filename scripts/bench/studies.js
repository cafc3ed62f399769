// Times studies, in the page and natively: what a second worker gains, and what more trials cost.
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { pageMegabytes, peakDuring, processMegabytes } from "./memory.js";
import { inNewPage } from "./page.js";

export const SEEDS = 32;
const ROUNDS = 3;
const RUN = { preset: "edge/discover" };
const SEEDED = { ...RUN, study: { seeds: SEEDS } };

export const CANDIDATES = [8, 64];

/** Each waiting candidate has about 12 MB of weights and optimiser state. */
const search = (trials) => ({
  preset: "edge/input-augmented",
  recipe: "paper",
  "net.depth": 10,
  "train.samples": 1024,
  eval: { validation: 256, test: 256, points: 1 },
  study: { search: { trials, rounds: 2 } },
});

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const runInPage = (page, experiment) =>
  page.evaluate(async (given) => void (await Wirelab.run(given)), experiment);

/** `use` gets the running command. */
async function runNatively(study, workers, use = (running) => running, ...more) {
  const folder = await mkdtemp(join(tmpdir(), "wirelab-"));
  try {
    const file = join(folder, "study.json");
    await writeFile(file, JSON.stringify(study));
    const options = ["--workers", String(workers), "--out", join(folder, "out"), ...more];
    return await use(promisify(execFile)("target/release/wirelab", ["run", file, ...options]));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The seconds for the same seeds on one worker and on two, in turns. */
export async function timeWorkers(browser, url) {
  const inPage = (runs) =>
    inNewPage(browser, url, (page) =>
      seconds(async () => {
        for (const run of runs) await runInPage(page, run);
      }),
    );
  const singly = Array.from({ length: SEEDS }, (_, index) => ({ ...RUN, seed: index + 1 }));
  const places = {
    "the page": (workers) => inPage(workers === 1 ? singly : [SEEDED]),
    native: (workers) => seconds(() => runNatively(SEEDED, workers)),
  };
  const times = [];
  for (const [place, time] of Object.entries(places)) {
    const [one, two] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      one.push(await time(1));
      two.push(await time(2));
    }
    times.push({ place, one, two });
  }
  return times;
}

/** The peak megabytes of a search on two workers, for each number of candidates. */
export async function measureSearches(browser, url) {
  const [page, native] = [[], []];
  for (const study of CANDIDATES.map(search)) {
    const watchPage = (tab) => peakDuring(runInPage(tab, study), () => pageMegabytes(browser), 250);
    const watchCommand = (running) =>
      peakDuring(running, () => processMegabytes(running.child.pid), 20);
    page.push(await inNewPage(browser, url, watchPage));
    native.push(await runNatively(study, 2, watchCommand));
  }
  return Object.entries({ "the page": page, native });
}

const ESTIMATED = {
  "study/trade-off": { preset: "study/trade-off" },
  "study/search": { preset: "study/search" },
  "study/ranges": { preset: "study/ranges" },
  "eight seeds of edge/tied": {
    preset: "edge/tied",
    "train.samples": 100_000,
    study: { seeds: 8 },
  },
  "eight seeds of rule/trace": { preset: "rule/trace", study: { seeds: 8 } },
};

/** What each study's estimate said beforehand, and the seconds that it then took. */
export async function* timeEstimates(browser, url) {
  for (const [name, study] of Object.entries(ESTIMATED)) {
    const { stdout } = await runNatively(study, 2, undefined, "--estimate");
    const taken = await seconds(() => runNatively(study, 2));
    yield { name: `${name}, natively`, estimate: JSON.parse(stdout).seconds, taken };
  }
  yield inNewPage(browser, `${url}#/compare`, async (page) => {
    await page.getByText("It needs about").waitFor();
    await page.waitForTimeout(3000);
    const said = await page.getByText("It needs about").innerText();
    const [, amount, unit] = /about ([\d.]+) (s|min)/.exec(said);
    const estimate = amount * (unit === "min" ? 60 : 1);
    const taken = await seconds(async () => {
      await page.getByRole("button", { name: "Run", exact: true }).click();
      await page.getByText("Finished in").waitFor({ timeout: 0 });
    });
    return { name: "study/trade-off, in the Compare page", estimate, taken };
  });
}
