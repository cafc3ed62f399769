// How near the kernels come to the machine's peak, and how their cost grows.
import { interleaved } from "./sides.js";

const timers = (ask, amounts) =>
  Object.fromEntries(
    Object.entries(amounts).map(([name, amount]) => [
      name,
      async (ms) => amount * (await ask("time", name, ms)),
    ]),
  );

/** Multiply-and-adds a second, in a dense layer's three products and at the peak. */
export async function timeProducts(ask) {
  await ask("addProducts", 225, 128);
  const amounts = {};
  for (const name of ["f32", "int16", "peak"]) [amounts[name]] = await ask("losses", name, 1);
  return interleaved(timers(ask, amounts), 41, 40);
}

/** Steps a second on one network, fresh and after it has learned its task. */
export async function timeSaturated(ask) {
  // So low a rate keeps it fresh while it is timed.
  await ask("addStep", "fresh", "edge/discover", { "train.rate": 1e-9 });
  const error = await ask("addTrainedStep", "trained", "edge/discover", {});
  return { error, rates: await interleaved(timers(ask, { fresh: 1, trained: 1 }), 21, 60) };
}

const SMALL = { recipe: "paper", "task.size": 15, "net.depth": 30, "train.batch": 32 };
/** 47×47 is 9.8 times the pixels. */
export const GROWTHS = {
  pixels: { "task.size": 47 },
  depth: { "net.depth": 300 },
  batch: { "train.batch": 320 },
};

const BRIEF = { "train.samples": 640, "eval.points": 1, "eval.validation": 64, "eval.test": 64 };

/** Steps a second and a run's bytes, at the paper's size and with one thing ten times as large. */
export async function measureGrowth(ask, preset, growth) {
  const sizes = { small: SMALL, large: { ...SMALL, ...growth } };
  const bytes = {};
  for (const [name, set] of Object.entries(sizes)) {
    await ask("addStep", name, preset, set);
    bytes[name] = await ask("memory", preset, { ...set, ...BRIEF });
  }
  return { bytes, rates: await interleaved(timers(ask, { small: 1, large: 1 }), 11, 100) };
}

export const denseBytes = (ask, recipe) =>
  ask("memory", "edge/input-augmented", { recipe, "net.depth": 30, ...BRIEF });
