// `Wirelab.run`.
import assert from "node:assert/strict";
import { asFlags, pageTest, wirelab } from "./support.js";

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
    ["edge/discover", { seed: NaN }, /seed: /],
    ["edge/discover", { seed: 2 ** 53 }, /seed: must be from 0 to/],
  ]) {
    await assert.rejects(run(page, preset, set), message);
  }
});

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
