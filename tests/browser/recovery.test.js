// Workers that crash, and storage that refuses.
import assert from "node:assert/strict";
import * as lab from "./support.js";

const { BRIEF_LABS, asFlags, button, hear, pageTest, see, setAttributes, wirelab } = lab;

const LONG = { "train.samples": 240_000, "eval.test": 500, "eval.validation": 100 };

const CRASHES = ["throws", "ends silently"];

function crashWhenTold() {
  new BroadcastChannel("crash").onmessage = ({ data }) =>
    data === "throws" ? null.crash : close();
}

/** Crashes every worker: at the milestone `when`, or else at once. */
const crashAll = (page, how, when) =>
  page.evaluate(
    ([how, when]) =>
      void Promise.resolve(when?.passed).then(() => new BroadcastChannel("crash").postMessage(how)),
    [how, when],
  );

/** The workers that start from now on. */
function newWorkers(page) {
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  return workers;
}

const nextResult = (page) =>
  page.evaluate(
    () => new Promise((done) => addEventListener("result", ({ detail }) => done(detail))),
  );

for (const how of CRASHES) {
  pageTest(
    `when a worker ${how}, the run goes on from its checkpoint to the same bits`,
    async (page) => {
      await setAttributes(page, { experiment: { ...LONG, seed: 4 } });
      await page.waitForURL(/state=/);
      await lab.startAndPause(page, "samples");
      await see(page, ".status", /Paused at [1-9]/);
      const run = await page.evaluateHandle(
        "document.querySelector('wire-lab').lab.element.training.runs.shown",
      );
      const remote = await run.getProperty("remote");
      await run.evaluate((run) => run.checkpoint());
      const before = await run.evaluate(({ progress }) => progress.samples);
      await crashAll(page, how);
      await see(page, ".status", "A worker crashed, and the run went on");
      assert.ok(
        await run.evaluate((run, before) => run.paused && run.progress.samples >= before, before),
      );

      const result = nextResult(page);
      await crashAll(page, how, await lab.milestone(page, "samples", before));
      await button(page, "Resume").click();
      const native = wirelab("run", "edge/discover", ...asFlags({ ...LONG, seed: 4 }));
      assert.equal((await result).weights_sha256, native.weights_sha256);
      assert.equal(await remote.evaluate(({ crashes }) => crashes), 2);
      const points = await run.evaluate(({ curve }) => curve.map(({ samples }) => samples));
      assert.deepEqual(
        points,
        [...new Set(points)].sort((a, b) => a - b),
      );
      assert.equal(points.length, native.experiment.eval.points + 1);
      await button(page, "Clear").click();
      await hear(page, ".learned", /\b0 pixels connected/);
    },
    { inWorkers: crashWhenTold },
  );
}

pageTest(
  "a study outlives its planner and its trainers",
  async (page) => {
    const set = { "train.samples": 96_000, "eval.test": 500, "eval.validation": 100 };
    // With more workers, the trials would all end together.
    await page.evaluate(() =>
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }),
    );
    await setAttributes(page, { preset: "study/seeds", experiment: set, show: "setup" });
    await see(page, ".status", "0 of 5 runs done");
    const result = nextResult(page);
    const started = newWorkers(page);
    await crashAll(page, "throws", await lab.milestone(page, "done", 0));
    await button(page, "Run").click();
    const native = wirelab("run", "study/seeds", ...asFlags(set));
    assert.equal((await result).weights_sha256, native.weights_sha256);
    assert.ok(started.length >= 5, "two trainers, two more, and a new planner");
  },
  { route: "#/compare", inWorkers: crashWhenTold },
);

pageTest(
  "a run that crashes every worker fails, and says so",
  async (page) => {
    await button(page, "Train").click();
    await see(page, ".status", /The run failed\. A worker crashed: .*doomed/);
    await button(page, "Train").waitFor();
  },
  {
    inWorkers: () =>
      addEventListener("message", ({ data }) => {
        if (data.path?.[0] !== "openRun") return;
        throw new Error("doomed");
      }),
  },
);

const REFUSALS = {
  full: () => {
    const refuse = () => {
      throw new DOMException("", "QuotaExceededError");
    };
    IDBObjectStore.prototype.put = Storage.prototype.setItem = refuse;
  },
  blocked: () => {
    const get = () => {
      throw new DOMException("", "SecurityError");
    };
    for (const name of ["indexedDB", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  },
};

for (const [how, refuse] of Object.entries(REFUSALS)) {
  pageTest(
    `with storage ${how}, every lab trains, and says what a reload will lose`,
    async (page) => {
      await page.addInitScript(refuse);
      for (const [route, experiment] of Object.entries(BRIEF_LABS)) {
        await page.goto("about:blank");
        await page.goto(lab.linkTo(experiment));
        await page.locator("button.train").click();
        await see(page, ".status", /Trained|Finished/);
        await see(page, "main", /Storage is full or blocked/);
        if (route !== "connectedness") continue;
        await page.getByRole("link", { name: "Tags", exact: true }).click();
        await page.locator("wirelab-tags").waitFor();
        await see(page, ".banner", /Storage is full or blocked/);
      }
    },
  );
}
