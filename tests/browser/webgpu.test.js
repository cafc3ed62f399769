// The webgpu engine, on SwiftShader, and the ways in which a run does without it.
import assert from "node:assert/strict";
import {
  asFlags,
  assertAccessible,
  button,
  pageTest,
  saveCheckpoint,
  see,
  setAttributes,
  wirelab,
} from "./support.js";

const BRIEF = { "train.samples": 640, "eval.points": 2, "eval.validation": 64, "eval.test": 64 };
const exact = wirelab("run", "edge/discover", ...asFlags(BRIEF));
const onSoftware = [
  "The WebGPU adapter is a program on the CPU, not a GPU; simd is faster.",
  ...exact.notes,
];
const webgpu = true;

const run = (page, engine, set = BRIEF, preset = "edge/discover") =>
  page.evaluate(([preset, set]) => Wirelab.run(preset, { set }), [preset, { ...set, engine }]);

pageTest(
  "the device check passes every case, and times both engines",
  async (page) => {
    await button(page, "Check this device").click();
    await page.locator(".status[data-state=finished]").waitFor({ timeout: 300_000 });
    await see(page, ".agreement", /Yes\. In \d{2,} cases/);
    await see(page, ".status", "no real GPU");
    assert.equal(await page.locator(".speeds tbody tr").count(), 2);
    await assertAccessible(page);
  },
  { webgpu, route: "#/device" },
);

function passForAnOlderBrowser() {
  const newer = "maxStorageBuffersInVertexStage";
  delete GPUSupportedLimits.prototype[newer];
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (wanted) {
    if (newer in wanted.requiredLimits) throw new DOMException(newer, "OperationError");
    return request.call(this, wanted);
  };
}

pageTest(
  "auto stays off a software adapter, and webgpu follows simd on one",
  async (page) => {
    assert.deepEqual({ ...(await run(page, "auto")), seconds: 0 }, { ...exact, seconds: 0 });
    const result = await run(page, "webgpu");
    assert.deepEqual([result.engine, result.experiment.engine], ["webgpu", "webgpu"]);
    assert.deepEqual(result.notes, onSoftware);
    assert.ok(Math.abs(result.metrics.error - exact.metrics.error) < 1e-3);
  },
  { webgpu, inWorkers: passForAnOlderBrowser },
);

function passForHardware() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  const submit = GPUQueue.prototype.submit;
  GPUQueue.prototype.submit = function (commands) {
    new BroadcastChannel("submitted").postMessage(null);
    return submit.call(this, commands);
  };
}

pageTest(
  "auto times a real adapter, and keeps simd's bits when that is slower",
  async (page) => {
    await page.evaluate(`(${passForHardware})()`);
    await page.evaluate(() => {
      window.channel = new BroadcastChannel("submitted");
      window.channel.onmessage = () => (window.timed = true);
    });
    const set = { ...BRIEF, "train.samples": 400_000, "train.grow": null, "net.depth": 20 };
    const result = await run(page, "auto", set);
    assert.ok(await page.evaluate(() => window.timed));
    assert.equal(result.engine, "simd");
    assert.equal(
      result.weights_sha256,
      wirelab("run", "edge/discover", ...asFlags(set)).weights_sha256,
    );
  },
  { webgpu, inWorkers: passForHardware },
);

function loseFirstDeviceWhenTold() {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (...options) {
    const device = await request.apply(this, options);
    self.channel ??= new BroadcastChannel("lose");
    self.channel.onmessage ??= () => device.destroy();
    return device;
  };
}

pageTest(
  "a run whose device is lost goes on from its snapshot, and the next run finds another",
  async (page) => {
    const set = { ...BRIEF, "train.samples": 12_800, "eval.points": 8 };
    const { result, curve } = await page.evaluate(async (set) => {
      let curve;
      const onProgress = (progress) => {
        curve = progress.curve;
        if (curve.length > 1) new BroadcastChannel("lose").postMessage(null);
      };
      const options = { set: { ...set, engine: "webgpu" }, onProgress };
      return { result: await Wirelab.run("edge/discover", options), curve };
    }, set);
    assert.deepEqual(
      [result.status, result.samples, result.engine],
      ["finished", 12_800, "webgpu"],
    );
    assert.match(
      result.notes.at(-1),
      /the device was lost\. It went on from [1-9]\d* samples on simd/,
    );
    assert.equal(new Set(curve.map(({ samples }) => samples)).size, 9);
    const simd = wirelab("run", "edge/discover", ...asFlags(set));
    assert.ok(Math.abs(result.metrics.error - simd.metrics.error) < 0.01);
    assert.deepEqual((await run(page, "webgpu")).notes, onSoftware);
  },
  { webgpu, inWorkers: loseFirstDeviceWhenTold },
);

pageTest(
  "a lab names its engine, and a run on the GPU pauses and saves",
  async (page) => {
    const experiment = { ...BRIEF, "train.samples": 1e7, "eval.points": 1000, engine: "webgpu" };
    await setAttributes(page, { experiment: { ...experiment, "net.depth": 29 } });
    await see(page, ".depth", "29 steps");
    await button(page, "Train").click();
    await see(page, ".status", /^\s*[\d,]{3,} of .* a second on WebGPU/);
    await button(page, "Pause").click();
    await see(page, ".status", "Paused");
    const saved = await saveCheckpoint(page, "gpu.safetensors");
    assert.equal(wirelab("run", saved, "--stop-after", "1").engine, "webgpu");
    await button(page, "Resume").click();
    await see(page, ".status", "a second on WebGPU");
  },
  { webgpu },
);

pageTest("with no adapter, a run is simd's and everything says so", async (page) => {
  const result = await run(page, "webgpu");
  assert.deepEqual([result.engine, result.weights_sha256], ["simd", exact.weights_sha256]);
  assert.match(result.notes.at(-1), /because there is no WebGPU adapter/);

  await setAttributes(page, { experiment: { ...BRIEF, engine: "webgpu", "net.depth": 29 } });
  await see(page, ".depth", "29 steps");
  await button(page, "Train").click();
  await see(page, ".status", /on SIMD\./);
  await see(page, ".status", "there is no WebGPU adapter");

  await page.getByRole("link", { name: "Check this device" }).click();
  await button(page, "Check this device").click();
  await see(page, ".status", "there is no WebGPU adapter. Every lab still trains on SIMD");
});
