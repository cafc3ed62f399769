// Times each command on a small and a large input, in turns with a baseline.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, closeSync } from "node:fs";
import { peakDuring, processMegabytes } from "./memory.js";
import { interleaved, openProgram, openPython } from "./sides.js";

export const FOLDER = ".build/bench";

/** Runs a command line in that folder, with its output in a file. Gives its milliseconds. */
export async function wirelab(line, output = "output", watch = (ended) => ended) {
  mkdirSync(FOLDER, { recursive: true });
  const [file, start] = [openSync(`${FOLDER}/${output}`, "w"), performance.now()];
  const command = spawn("../../target/release/wirelab", line.split(" "), {
    cwd: FOLDER,
    stdio: ["ignore", file, "ignore"],
  });
  const ended = once(command, "exit");
  await watch(ended, command.pid);
  const [[code], taken] = [await ended, performance.now() - start];
  closeSync(file);
  if (code !== 0) throw new Error(`wirelab ${line} exited with ${code}`);
  return taken;
}

async function peakMegabytes(line) {
  let peak;
  await wirelab(line, "output", async (ended, id) => {
    peak = await peakDuring(ended, () => processMegabytes(id), 1);
  });
  return peak;
}

/** Reads the files, and then does as little as a run can. */
export const OPEN_ONLY = {
  "train.samples": 64,
  eval: { points: 1, validation: 1, test: 1, classifier: { steps: 1, converging_steps: 0 } },
};
export const settings = (set) =>
  Object.entries(set)
    .map(([field, value]) => `--set ${field}=${JSON.stringify(value)}`)
    .join(" ");

export async function prepare(python) {
  await wirelab("run rule/maze --out maze --replace --set seed=77");
  await wirelab("run edge/deep --out deep --replace --set train.samples=20000");
  await wirelab("export deep/model.safetensors", "deep.py");
  await wirelab("generate edge --count 20000 --seed 77", "edge-15.jsonl");
  await wirelab("generate edge --count 100 --size 255 --seed 77", "edge-255.jsonl");
  await wirelab("generate maze --count 10000 --size 9 --seed 77", "maze-9.jsonl");
  await wirelab("generate maze --count 20 --size 201 --seed 77", "maze-201.jsonl");
  await python("prepare", FOLDER);
}

/** Each is a name, a command line, and a baseline: its name, and a request to Python or a line. */
const CASES = [
  [
    "generate 20,000 edge boards of 15×15",
    "generate edge --count 20000",
    "NumPy's noise, SciPy's labels, as JSON",
    ["generate", 20000, 15],
  ],
  [
    "generate 1,000 edge boards of 255×255",
    "generate edge --count 1000 --size 255",
    "the same",
    ["generate", 1000, 255],
  ],
  [
    "generate 200 mazes of 201×201",
    "generate maze --count 200 --size 201",
    "the same",
    ["generate", 200, 201],
  ],
  [
    "solve 20,000 edge boards of 15×15",
    "solve edge-15.jsonl",
    "`scipy.ndimage.label`, in memory",
    ["label", "edge-15.jsonl"],
  ],
  [
    "solve 100 edge boards of 255×255",
    "solve edge-255.jsonl",
    "the same",
    ["label", "edge-255.jsonl"],
  ],
  ["solve 100 of noise, half on", "solve noise-50.jsonl", "the same", ["label", "noise-50.jsonl"]],
  ["solve 100 of noise, 60% on", "solve noise-60.jsonl", "the same", ["label", "noise-60.jsonl"]],
  [
    "predict 20,000 boards, dense",
    "predict deep/model.safetensors edge-15.jsonl",
    "its PyTorch export, in memory",
    ["predict", "edge-15.jsonl"],
  ],
  [
    "predict 10,000 mazes of 9×9",
    "predict maze/model.safetensors maze-9.jsonl",
    "dead-end filling in NumPy, in memory",
    ["fill", "maze-9.jsonl"],
  ],
  [
    "predict 20 mazes of 201×201",
    "predict maze/model.safetensors maze-201.jsonl",
    "the same",
    ["fill", "maze-201.jsonl"],
  ],
  [
    "explain a maze rule",
    "explain maze/model.safetensors",
    "training it",
    "run rule/maze --set seed=77",
  ],
  [
    "open 200 images as CSV",
    `run shann/snn --data images-200.csv ${settings(OPEN_ONLY)}`,
    "`numpy.loadtxt`",
    ["load", "images-200.csv"],
  ],
  [
    "open 20,000 images as CSV",
    `run shann/snn --data images-20000.csv ${settings(OPEN_ONLY)}`,
    "the same",
    ["load", "images-20000.csv"],
  ],
  [
    "all classifiers of a run, on 12 images of 128×128",
    "run shann/shann --data large.npz --set train.samples=640",
    "the same run on MNIST",
    "run shann/shann --set train.samples=640",
  ],
  ["export a rule", "export maze/model.safetensors", "starting the command", "--version"],
  [
    "export 30 dense layers",
    "export edge/input-augmented --set net.depth=30",
    "the same",
    "--version",
  ],
  ["plan a study of 5 runs", "run study/seeds --estimate", "the same", "--version"],
  ["plan the paper's study", "run study/paper --estimate", "the same", "--version"],
];

export async function* timeCommands() {
  const python = openPython("baselines.py");
  try {
    await prepare(python);
    for (const [name, line, baseline, other] of CASES) {
      const base = () => (Array.isArray(other) ? python(...other) : wirelab(other));
      const times = await interleaved({ own: () => wirelab(line), base }, 3);
      yield { name, baseline, megabytes: await peakMegabytes(line), ...times };
    }
  } finally {
    python.close();
  }
}

const DEEP = "edge/input-augmented --set net.depth=10 --set eval.points=1 --set eval.test=1000";
const THREADED = {
  "input-augmented, 10 layers, quick recipe": `${DEEP} --set train.samples=40000`,
  "input-augmented, 10 layers, the paper's recipe": `${DEEP} --set recipe=paper --set train.samples=40000`,
  "edge/deep": "edge/deep --set train.samples=200000",
  "edge/discover": "edge/discover",
  "rule/maze": "rule/maze",
};

export async function* timeThreads() {
  for (const [name, line] of Object.entries(THREADED)) {
    const on = (workers) => async () => (await wirelab(`run ${line} --workers ${workers}`)) / 1000;
    yield { name, ...(await interleaved({ one: on(1), two: on(2) }, 5)) };
  }
}

/** Each is a name, a statement of Python, and the command that does the same. */
const CALLS = [
  [
    "run edge/deep",
    'wirelab.run("edge/deep", set={"train.samples": 200000}, progress=False)',
    "run edge/deep --set train.samples=200000",
  ],
  ["run rule/maze", 'wirelab.run("rule/maze", progress=False)', "run rule/maze"],
  [
    "run a study of 16 seeds",
    'wirelab.run("edge/discover", set={"study.seeds": 16}, progress=False)',
    "run edge/discover --set study.seeds=16",
  ],
  [
    "predict 100 mazes of 201×201",
    "model.predict(mazes)",
    "predict maze/model.safetensors mazes.npy --out answers.npy",
  ],
  [
    "generate 500 mazes of 201×201",
    'wirelab.generate("maze", 500, size=201)',
    "generate maze --count 500 --size 201",
  ],
];

export async function* timePython() {
  await wirelab("run rule/maze --out maze --replace --set seed=77");
  const python = openProgram(".tools/python/bin/python", "scripts/bench/calls.py", FOLDER);
  try {
    for (const [name, statement, line] of CALLS)
      yield {
        name,
        ...(await interleaved({ own: () => python(statement), base: () => wirelab(line) }, 5)),
      };
  } finally {
    python.close();
  }
}
