// jax-js, on its wasm device, with the whole step under one `jit`.
import { defaultDevice, init, jit, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { model } from "./model.js";

export async function start() {
  await init("wasm");
  defaultDevice("wasm");
}

const along = (axis, value, other) => (axis ? [other, value] : [value, other]);
const refs = (arrays) => arrays.map((array) => array.ref);

// Every call takes a reference. Under `jit` they are to tracers, which hold no memory.
const OPS = {
  add: (a, b) => np.add(a.ref, b.ref),
  sub: (a, b) => np.subtract(a.ref, b.ref),
  mul: (a, b) => np.multiply(a.ref, b.ref),
  matmul: (a, b) => np.matmul(a.ref, b.ref),
  tanh: (x) => np.tanh(x.ref),
  relu: (x) => nn.relu(x.ref),
  sigmoid: (x) => nn.sigmoid(x.ref),
  concat: (parts, axis) => np.concatenate(refs(parts), axis),
  pad: (x, axis, margin) => np.pad(x.ref, along(axis, [margin, margin], [0, 0])),
  slice: (x, axis, start, size) => x.ref.slice(...along(axis, [start, start + size], [])),
  reshape: (x, shape) => x.ref.reshape(shape),
  frame: (x, margins) =>
    np.pad(
      x.ref,
      [0, ...margins].map((margin) => [margin, margin]),
    ),
  window: (x, starts, sizes) =>
    x.ref.slice([], ...starts.map((start, n) => [start, start + sizes[n]])),
  meanSquare: (x) => np.square(x.ref).mean(),
};

/** Gives a function that takes a step and returns its loss. */
export function trainer(problem, formulation) {
  const { weights, constants, loss } = model(problem, formulation, OPS);
  const train = jit((state, fixed, stepSize, root) => {
    const [value, gradients] = valueAndGrad(loss)(refs(state.map(([weight]) => weight)), fixed);
    const next = state.map(([weight, oldMean, oldSquare], index) => {
      const mean = oldMean.mul(0.9).add(gradients[index].ref.mul(0.1));
      const square = oldSquare.mul(0.999).add(np.square(gradients[index]).mul(0.001));
      const change = mean.ref.mul(stepSize.ref).div(np.sqrt(square.ref).mul(root.ref).add(1e-8));
      return [weight.sub(change), mean, square];
    });
    return [value, next];
  });
  const fixed = constants.map((values) => np.array(values));
  let state = weights.map((values) => {
    const weight = np.array(values);
    return [weight, np.zeros(weight.shape), np.zeros(weight.shape)];
  });
  let steps = 0;
  return () => {
    steps++;
    const rates = [problem.rate / (1 - 0.9 ** steps), 1 / Math.sqrt(1 - 0.999 ** steps)];
    let value;
    [value, state] = train(state, refs(fixed), ...rates.map((rate) => np.array(rate)));
    // Work is lazy, so the update is forced too.
    for (const [weight] of state) weight.ref.slice(0, 0).dataSync();
    return value.dataSync()[0];
  };
}
