// Times the bare training step against its peers, each in its fastest formulation.
import { interleaved } from "./sides.js";

const workload = (name, preset, depth, batch) => ({
  name,
  preset,
  batch,
  set: { recipe: "paper", "net.depth": depth, "train.batch": batch, "train.weight_decay": 0 },
});

/** Squared error and plain Adam at one size, which is what the peers do. */
const PLAIN = {
  loss: "mse",
  rate: 0.001,
  clip: 0,
  warmup: 0,
  schedule: "constant",
  beta2: null,
  normalise: null,
  first_size: null,
  last_steps: null,
  head_start: null,
};

const rule = (name, batch, set) => ({
  name,
  preset: "rule/maze",
  batch,
  set: { train: { ...PLAIN, batch }, ...set },
});

export const WORKLOADS = [
  workload("neighbours, 30 steps, batch 32", "edge/neighbours", 30, 32),
  workload("square, 30 steps, batch 32", "edge/square", 30, 32),
  {
    ...workload("input-augmented, 10 layers, batch 128", "edge/input-augmented", 10, 128),
    isDense: true,
  },
  { ...workload("SHANN-16 autoencoder, batch 64", "shann/shann", 4, 64), isDense: true },
  rule("rule, small: 9×9, 40 steps, batch 16", 16),
  rule("rule, wide: 8 channels, 32 hidden, 15×15, 30 steps, batch 32", 32, {
    "task.size": 15,
    "net.depth": 30,
    "net.rule": { channels: 8, hidden: 32, symmetric: false },
  }),
];

/** Later losses depend on the gradients and on the optimiser. */
const CHECKED_STEPS = 3;

function checkLosses(name, losses, expected) {
  const tolerance = name.includes("bf16") ? 0.05 : name.includes("int16") ? 2e-3 : 1e-4;
  if (!expected.every((loss, step) => Math.abs(losses[step] / loss - 1) < tolerance))
    throw new Error(`${name} computes the losses ${losses}, and simd ${expected}`);
}

/** Gives each side's samples a second in each round, and each peer's fastest formulation. */
export async function timeSteps({ browser, native, python }, { preset, set, batch, isDense }) {
  let expected;
  const checked = async (ask, key) => {
    const losses = await ask("losses", key, CHECKED_STEPS);
    checkLosses(key, losses, (expected ??= losses));
    return async (milliseconds) => batch * (await ask("time", key, milliseconds));
  };
  const [sides, formulations] = [{}, {}];
  for (const precision of isDense ? ["f32", "int16"] : ["f32"]) {
    for (const [place, ask] of Object.entries({ browser, native })) {
      await ask("addStep", precision, preset, { ...set, "train.precision": precision });
      sides[`${place} ${precision}`] = await checked(ask, precision);
    }
  }
  const { problem, peers } = await browser("addPeers", preset, set);
  const places = [
    [browser, peers],
    [python, await python("addPeers", problem)],
  ];
  for (const [ask, peers] of places) {
    for (const [peer, names] of Object.entries(peers)) {
      const ways = {};
      for (const name of names) ways[name] = await checked(ask, `${peer}: ${name}`);
      const heats = await interleaved(ways, 3, 150);
      const best = (name) => Math.max(...heats[name]);
      [formulations[peer]] = names.toSorted((a, b) => best(b) - best(a));
      sides[peer] = ways[formulations[peer]];
    }
  }
  return { rates: await interleaved(sides, 11), formulations };
}
