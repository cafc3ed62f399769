// Turns the core's account of a training step into plain arrays that any library can load.

const FOUR_WAY = [
  [-1, 0],
  [0, 1],
  [1, 0],
  [0, -1],
];
const SPAN = [-2, -1, 0, 1, 2];
const SQUARE = SPAN.flatMap((down) => SPAN.map((right) => [down, right])).filter(
  ([down, right]) => down || right,
);

export const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
const isWired = (rows) => rows.map((row) => row.map((weight) => Number(weight !== 0)));

/** A masked network, both as `[tap][pixel]` weights and as a matrix. Unwired weights are zero. */
function local({ task, net }, weights) {
  const named = (end) => Object.entries(weights).find(([name]) => name.endsWith(end))[1];
  const offsets = net.kind === "square" ? SQUARE : FOUR_WAY;
  const shifts = offsets.map(([down, right]) => down * task.size + right);
  const byPixel = named("previous.weight");
  const matrix = byPixel.map((taps, to) =>
    byPixel.map((_, from) => taps[shifts.indexOf(from - to)] ?? 0),
  );
  const taps = transposed(byPixel);
  return {
    steps: net.depth,
    shifts,
    taps,
    taps_mask: isWired(taps),
    matrix,
    matrix_mask: isWired(matrix),
    bias: named("previous.bias").flat(),
    own: named("image.weight").flat(),
    gain: named("gain")[0][0],
  };
}

/** Layers of parts, each with its activation, its bias and its `[to][from]` paths. */
function layers({ net }, weights) {
  const inOrder = Object.keys(weights).sort(new Intl.Collator("en", { numeric: true }).compare);
  const before = (end) => (name) => name.split(".").slice(0, end).join(".");
  const last = before(1)(inOrder.at(-1));
  const part = ([prefix, names]) => ({
    activation: net.kind !== "shann" ? "tanh" : prefix === last ? "sigmoid" : "relu",
    bias: weights[names.find((name) => name.endsWith("bias"))].flat(),
    paths: names
      // The first layer's previous is all zeros, and no side multiplies it out.
      .filter((name) => name.endsWith("weight") && !name.startsWith("layer0.previous"))
      .map((name) => ({ from_image: name.includes(".image."), weight: weights[name] })),
  });
  return Object.values(Object.groupBy(inOrder, before(1))).map((names) =>
    Object.entries(Object.groupBy(names, before(-2))).map(part),
  );
}

/** A rule network: its settings, and each layer's weights and then its biases as a column. */
function rule({ task, net }, weights) {
  const layer = (name) => [
    weights[`rule.${name}.weight`],
    transposed([weights[`rule.${name}.bias`].flat()]),
  ];
  return {
    ...net.rule,
    side: task.size,
    steps: net.depth,
    weights: ["hidden", "output"].flatMap(layer),
  };
}

export function plainProblem({ experiment, weights, input, target }) {
  const masked = ["neighbours", "square"].includes(experiment.net.kind);
  const isRule = experiment.net.kind === "rule";
  return {
    rate: experiment.train.rate,
    input,
    target,
    local: masked ? local(experiment, weights) : null,
    rule: isRule ? rule(experiment, weights) : null,
    layers: masked || isRule ? [] : layers(experiment, weights),
  };
}
