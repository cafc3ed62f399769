// Times a rule network's training step against its peers, and its answer to a huge maze.
import { execFileSync } from "node:child_process";
import { interleaved } from "./sides.js";
import { CHECKED_STEPS, checkLosses } from "./steps.js";

/** Squared error and plain Adam at one size, which is what the peers do. */
const PLAIN = {
  train: {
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
  },
};

export const RULES = {
  "small: rule/maze": { ...PLAIN, "train.batch": 16 },
  "wide: 8 channels, 32 hidden, 15×15": {
    ...PLAIN,
    "train.batch": 32,
    "task.size": 15,
    "net.depth": 30,
    "net.rule": { channels: 8, hidden: 32, symmetric: false },
  },
};

/** Gives each side's samples a second in each round. */
export async function timeRuleSteps(ask, python, set) {
  await ask("addStep", "simd", "rule/maze", set);
  const expected = await ask("losses", "simd", CHECKED_STEPS);
  const problem = await ask("problem", "rule/maze", set);
  const batch = set["train.batch"];
  const sides = { simd: async (ms) => batch * (await ask("time", "simd", ms)) };
  const peers = await python.ask({ problem, steps: CHECKED_STEPS });
  for (const [name, losses] of Object.entries(peers)) {
    checkLosses(name, losses, expected);
    sides[name] = async (milliseconds) => batch * (await python.ask({ name, milliseconds }));
  }
  return interleaved(sides, 11, 300);
}

/** The seconds that `wirelab predict` takes on each of five mazes, with its start. */
export function timeHugeMazes(size) {
  const wirelab = (line, input) =>
    execFileSync("target/release/wirelab", line.split(" "), { input, stdio: "pipe" });
  wirelab("run rule/maze --out .build/maze --replace");
  return [1, 2, 3, 4, 5].map((seed) => {
    const maze = wirelab(`generate maze --count 1 --size ${size} --seed ${seed}`);
    const start = performance.now();
    wirelab("predict .build/maze/model.safetensors -", maze);
    return (performance.now() - start) / 1000;
  });
}
