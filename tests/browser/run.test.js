// `Wirelab.run`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hosted, script } from "./host.js";
import { asFlags, pageTest, scratch, wirelab } from "./support.js";

const run = (page, preset, set) =>
  page.evaluate(([preset, set]) => Wirelab.run(preset, { set }), [preset, set]);

const BRIEF = { "eval.points": 2, "eval.validation": 100, "eval.test": 200 };

pageTest("runs give the same bits as the command line", async (page) => {
  for (const [preset, changes] of [
    ["edge/discover", { seed: 3 }],
    ["edge/square", { "train.samples": 1000, "train.schedule": "cosine" }],
    ["edge/deep", { "train.samples": 3000, "net.depth": 5, "net.skips": true }],
    ["edge/input-augmented", { recipe: "paper", "train.samples": 1000 }],
    ["edge/tied", { "train.samples": 2100 }],
    ["prey/tags", {}],
    ["prey/range", { "train.samples": 2000 }],
    [
      "prey/decision-trained-ranges",
      { "train.samples": 600, "net.decision.ranges.train.samples": 600 },
    ],
    [
      "shann/shann",
      {
        "train.samples": 6400,
        "task.limit": 3000,
        "eval.classifier.steps": 50,
        "eval.classifier.converging_steps": 50,
      },
    ],
  ]) {
    const set = { ...BRIEF, ...changes };
    const [here, native] = [await run(page, preset, set), wirelab("run", preset, ...asFlags(set))];
    assert.deepEqual({ ...here, seconds: 0 }, { ...native, seconds: 0 }, preset);
  }
});

pageTest("candle loads on first use and agrees with simd", async (page) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const loaded = () => requests.some((url) => url.endsWith("wirelab-candle.js"));
  const set = { ...BRIEF, "train.samples": 640, "net.depth": 5 };
  const simd = await run(page, "edge/neighbours", set);
  assert.ok(!loaded());
  const candle = await run(page, "edge/neighbours", { ...set, engine: "candle" });
  assert.ok(loaded());
  assert.equal(candle.engine, "candle");
  assert.ok(Math.abs(candle.metrics.error - simd.metrics.error) < 1e-3);
});

pageTest("bad input is refused with its field and limit", async (page) => {
  for (const [preset, set, message] of [
    ["edge/nothing", {}, /preset: none is named "edge\/nothing"/],
    ["edge/deep", { "task.size": 200 }, /task\.size: .* the limit is 1 GiB/],
    ["edge/discover", { "net.depth": 0 }, /net\.depth: must be from 1 to 10000/],
    ["edge/discover", { "train.rat": 1 }, /train\.rat: unknown field/],
    ["edge/discover", { seed: NaN }, /seed: must be a finite number, not NaN/],
    ["edge/discover", { seed: 2 ** 53 }, /seed: must be from 0 to/],
  ]) {
    await assert.rejects(run(page, preset, set), message);
  }
});

pageTest("a wrong option is refused with its name and the cause", async (page) => {
  for (const [options, message] of [
    ["{ seed: 3 }", /^seed: unknown option; there are set, .*goes in set/],
    ["3", /^options: must be an object, not 3/],
    ["{ set: new Map([['seed', 3]]) }", /^set: must be a plain object.*not a Map/],
    ["{ set: ['seed=3'] }", /^set: must be a plain object.*not an Array/],
    ["{ set: { train: { grow: NaN } } }", /^set: train\.grow: must be a finite number, not NaN/],
    ["{ set: { seed: () => 3 } }", /^set: seed: must be plain data.*not a Function/],
    ["{ data: 'own.csv' }", /^data: must be a list of Files.*not the text "own.csv"/],
    ["{ data: ['own.csv'] }", /^data: must be a list of Files.*not the text "own.csv"/],
    ["{ data: new File([], 'own.csv') }", /^data: must be a list of Files.*not a File/],
    ["{ signal: new AbortController() }", /^signal: must be an AbortSignal, not an AbortC/],
    ["{ onProgress: 'log' }", /^onProgress: must be a function/],
  ]) {
    const refusal = await page.evaluate(
      `Wirelab.run("edge/tags", ${options}).catch(({ name, message }) => ({ name, message }))`,
    );
    assert.equal(refusal.name, "InvalidInput", options);
    assert.match(refusal.message, message);
  }
});

pageTest("an experiment and its options may be proxies, as Vue makes them", async (page) => {
  const { samples, experiment } = await page.evaluate((brief) => {
    const reactive = (value) =>
      typeof value === "object" ? new Proxy(value, { get: (it, key) => reactive(it[key]) }) : value;
    const source = { preset: "edge/discover", train: { samples: 640 } };
    return Wirelab.run(reactive(source), reactive({ set: { ...brief, seed: 3 } }));
  }, BRIEF);
  assert.deepEqual([samples, experiment.seed], [640, 3]);
});

pageTest(
  "a study takes only the workers that the device has memory for",
  async (page) => {
    const trainers = async (deviceMemory, set) => {
      await page.reload();
      return page.evaluate(
        async ([deviceMemory, set]) => {
          for (const [name, value] of Object.entries({ deviceMemory, hardwareConcurrency: 5 }))
            Object.defineProperty(navigator, name, { value });
          let started = 0;
          window.Worker = new Proxy(Worker, {
            construct: (Real, given) => (started++, new Real(...given)),
          });
          await Wirelab.run("study/seeds", { set });
          // The viewer hands the study on to a worker that checks it, and a third plans it.
          return started - 3;
        },
        [
          deviceMemory,
          { "eval.points": 1, "eval.validation": 9, "eval.test": 9, "train.samples": 320, ...set },
        ],
      );
    };
    assert.deepEqual([await trainers(8), await trainers(1)], [4, 2]);
    const large = {
      "net.kind": "deep",
      "net.shared": false,
      recipe: "paper",
      "task.size": 34,
      "net.depth": 2,
      "train.samples": 1,
      "study.seeds": 2,
    };
    assert.deepEqual([await trainers(8, large), await trainers(1, large)], [2, 1]);
  },
  { route: hosted(script) },
);

pageTest("a run reports progress and can be aborted", async (page) => {
  const { reason, samples } = await page.evaluate(async () => {
    const controller = new AbortController();
    const samples = [];
    const onProgress = (progress) => {
      samples.push(progress.samples);
      if (progress.samples > 2000) controller.abort();
    };
    const options = { set: { "train.samples": 1e9 }, signal: controller.signal, onProgress };
    const reason = await Wirelab.run("edge/neighbours", options).catch((error) => error.name);
    return { reason, samples };
  });
  assert.equal(reason, "AbortError");
  assert.equal(samples.filter((seen) => seen > 2000).length, 1);
});

pageTest("runs that share workers give the bits that they give alone", async (page) => {
  const set = { ...BRIEF, "train.samples": 4000 };
  const together = await page.evaluate(
    (set) =>
      Promise.all([1, 2, 3].map((seed) => Wirelab.run("edge/discover", { set: { ...set, seed } }))),
    set,
  );
  for (const { experiment, weights_sha256 } of together) {
    const alone = wirelab("run", "edge/discover", ...asFlags({ ...set, seed: experiment.seed }));
    assert.equal(weights_sha256, alone.weights_sha256);
  }
});

pageTest(
  "a rule learns mazes in a page, to the native bits, and takes the user's own task",
  async (page) => {
    const text = execFileSync("target/release/wirelab", ["generate", "trace", "--count", "60"], {
      encoding: "utf8",
    });
    const set = { "train.samples": 640, "train.attempts": 2 };
    const [maze, own] = await page.evaluate(
      async ([text, set]) => [
        await Wirelab.run("rule/maze"),
        await Wirelab.run("rule/own", { set, data: [new File([text], "own.jsonl")] }),
      ],
      [text, set],
    );
    assert.equal(maze.metrics.solved_larger, 1);
    assert.equal(maze.weights_sha256, wirelab("run", "rule/maze").weights_sha256);
    const path = join(scratch, "own.jsonl");
    writeFileSync(path, text);
    assert.equal(
      own.weights_sha256,
      wirelab("run", "rule/own", "--data", path, ...asFlags(set)).weights_sha256,
    );
  },
);
