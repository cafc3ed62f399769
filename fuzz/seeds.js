// Writes sound inputs for the fuzzer to start from, in the folder that it is given.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { crc32, deflateSync, gzipSync } from "node:zlib";

const [folder] = process.argv.slice(2);
const CUT = Buffer.from("\n--\n");

const wirelab = (line) =>
  execFileSync("target/release/wirelab", line.split(" "), { stdio: "pipe" });
const json = (line) => JSON.parse(wirelab(line));

function write(reader, inputs) {
  mkdirSync(`${folder}/${reader}`, { recursive: true });
  for (const [index, input] of inputs.entries()) {
    const isPlain = typeof input === "string" || Buffer.isBuffer(input);
    writeFileSync(`${folder}/${reader}/seed-${index}`, isPlain ? input : JSON.stringify(input));
  }
}

const presets = json("presets").map(({ name }) => json(`presets ${name}`));
const small = presets.map((whole) =>
  whole.task.size ? { ...whole, task: { ...whole.task, size: 5 } } : whole,
);
write("experiment", [...small, { preset: "edge/deep", recipe: "paper", "net.depth": 3 }]);

const [edge, prey] = ["edge", "prey"].map((task) => json(`generate ${task} --count 1 --size 5`));
const hand = (kind) => json(`presets ${kind}/tags`).net;
write("link", [
  ...small
    .filter(({ study, task }) => !study && ["edge", "prey"].includes(task.kind))
    .map((experiment) => {
      const { kind } = experiment.task;
      return { experiment, board: { edge, prey }[kind], hand: hand(kind) };
    }),
  ...JSON.parse(readFileSync("src/tags/sandbox/presets.json")).map(({ sandbox }) => ({
    experiment: sandbox,
  })),
]);

const brief = "--set task.size=4 --set eval.points=2 --set eval.validation=2 --set eval.test=2";
const run = (preset, flags) => {
  const out = `${folder}/runs/${preset}`;
  wirelab(`run ${preset} ${brief} ${flags} --out ${out} --replace`);
  return out;
};
write(
  "checkpoint",
  ["edge/discover", "edge/deep", "prey/range"].map((preset) => {
    const file = readFileSync(`${run(preset, "--stop-after 64")}/model.safetensors`);
    const end = 8 + file.readUInt32LE(0);
    return Buffer.concat([file.subarray(8, end), CUT, file.subarray(end)]);
  }),
);
const STUDIES = {
  "study/seeds": "--set study.seeds=2",
  "study/search": "--set study.seeds=1 --set study.search.trials=2",
};
write(
  "result",
  Object.entries(STUDIES).map(([preset, flags]) =>
    JSON.parse(readFileSync(`${run(preset, `--set train.samples=640 ${flags}`)}/result.json`)),
  ),
);

const big = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer).swap32();
const chunk = (type, ...parts) => {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([big(body.length - 4), body, big(crc32(body))]);
};
const png = Buffer.concat([
  Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
  chunk("IHDR", big(2, 2), Buffer.from([8, 0, 0, 0, 0])),
  chunk("IDAT", deflateSync(Buffer.from([0, 0, 255, 0, 255, 0]), { level: 0 })),
  chunk("IEND"),
]);
const saved = (kind) =>
  readdirSync(`tests/fixtures/files/${kind}`, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(`tests/fixtures/files/${kind}/${name}`));
write("boards", [
  edge,
  prey,
  png,
  "A maze\n,a,b,c\n0,1,0,1\n1,0,0,1\n2,1,1,0\n",
  "P.#\n.H.\n#.S\n",
  "array([[1, 0],\n       [0, 1]])",
  ...saved("boards").filter((file) => file.length < 1000),
]);

const idx = (type, lengths, values) =>
  Buffer.concat([Buffer.from([0, 0, type, lengths.length]), big(...lengths), Buffer.from(values)]);
const labels = idx(8, [6], [0, 1, 2, 0, 1, 2]);
const table = `label,p1,p2,p3,p4\n${"1,0,9,99,0\ncat,0,0,1,0\n".repeat(3)}`;
write("images", [
  Buffer.concat([idx(8, [6, 2, 2], Array(24).fill(7)), CUT, labels]),
  Buffer.concat([idx(0x0d, [6, 1, 1], Array(24).fill(0x3f)), CUT, gzipSync(labels, { level: 0 })]),
  table,
  `${table}${CUT}3;0;0,5;1;0\n`,
  `train.csv:\n${table}${CUT}test.csv:\n${table}${CUT}labels.txt:\n1\n2\n`,
  Buffer.concat(["a/x/1.png:\n", png, CUT, "a/y/2.png:\n", png].map((part) => Buffer.from(part))),
  ...saved("images"),
]);

const npy = (shape, values) =>
  Buffer.concat([
    Buffer.from("\x93NUMPY\x01\0\x46\0", "latin1"),
    Buffer.from(`{'descr': '|u1', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(70)),
    Buffer.from(values),
  ]);
const bits = Array.from({ length: 24 }, (_, at) => +(at % 5 < 2));
const arrays = (shape) => [
  "inputs.npy:\n",
  npy(shape, bits),
  CUT,
  "targets.npy:\n",
  npy(shape, bits),
];
write("examples", [
  wirelab("generate territory --count 4 --size 3"),
  ...["4,2,3", "3,2,2,2"].map((shape) =>
    Buffer.concat(arrays(shape).map((part) => Buffer.from(part))),
  ),
]);

const spelled = (preset) => json(`presets ${preset} --wiring`).net.wiring;
const withTwoAnswers = (wiring) =>
  JSON.stringify(wiring).replaceAll('"channels":1', '"channels":2');
write(
  "wiring",
  ["edge/discover", "edge/deep", "edge/tied", "edge/square", "rule/territory"]
    .map(spelled)
    .map(withTwoAnswers),
);

const result = json(`run edge/discover ${brief} --set train.samples=64`);
const homework = { question: "Why?", name: "Ada", may_change: ["seed", "net"] };
const trained = result.weights_sha256.slice(0, 16);
write("submission", [result, { experiment: result.experiment, homework, trained, result }]);
