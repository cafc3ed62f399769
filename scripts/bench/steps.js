// Times the bare training step against its peers, each in its fastest formulation.
import { interleaved } from "./sides.js";

const workload = (name, preset, depth, batch) => ({
  name,
  preset,
  batch,
  set: { recipe: "paper", "net.depth": depth, "train.batch": batch, "train.weight_decay": 0 },
});

export const WORKLOADS = [
  workload("neighbours, 30 steps, batch 32", "edge/neighbours", 30, 32),
  workload("square, 30 steps, batch 32", "edge/square", 30, 32),
  workload("input-augmented, 10 layers, batch 128", "edge/input-augmented", 10, 128),
  workload("SHANN-16 autoencoder, batch 64", "shann/shann", 4, 64),
];

/** Later losses depend on the gradients and on the optimiser. */
export const CHECKED_STEPS = 3;

export function checkLosses(name, losses, expected) {
  if (!expected.every((loss, step) => Math.abs(losses[step] / loss - 1) < 1e-4))
    throw new Error(`${name} computes the losses ${losses}, and simd ${expected}`);
}

/** Gives each side's samples a second in each round, and each peer's fastest formulation. */
export async function timeSteps(ask, pytorch, { preset, set, batch }) {
  await ask("addStep", "simd", preset, set);
  const expected = await ask("losses", "simd", CHECKED_STEPS);
  const { problem, peers } = await ask("addPeers", preset, set);
  const candidates = {};
  for (const [peer, names] of Object.entries(peers)) {
    candidates[peer] = {};
    for (const name of names) {
      const key = `${peer}: ${name}`;
      checkLosses(key, await ask("losses", key, CHECKED_STEPS), expected);
      candidates[peer][name] = async (ms) => batch * (await ask("time", key, ms));
    }
  }
  candidates.PyTorch = {};
  for (const [name, losses] of Object.entries(
    await pytorch.ask({ problem, steps: CHECKED_STEPS }),
  )) {
    checkLosses(`PyTorch: ${name}`, losses, expected);
    candidates.PyTorch[name] = async (ms) =>
      batch * (await pytorch.ask({ name, milliseconds: ms }));
  }

  const sides = { simd: async (ms) => batch * (await ask("time", "simd", ms)) };
  const formulations = {};
  for (const [peer, ways] of Object.entries(candidates)) {
    const heats = await interleaved(ways, 3, 150);
    const best = (name) => Math.max(...heats[name]);
    [formulations[peer]] = Object.keys(ways).sort((a, b) => best(b) - best(a));
    sides[peer] = ways[formulations[peer]];
  }
  return { rates: await interleaved(sides), formulations };
}
