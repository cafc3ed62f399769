// TensorFlow.js, on its wasm backend.
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { model } from "./model.js";

export async function start(wasm) {
  const url = URL.createObjectURL(new Blob([wasm], { type: "application/wasm" }));
  const builds = ["", "-simd", "-threaded-simd"];
  setWasmPaths(Object.fromEntries(builds.map((build) => [`tfjs-backend-wasm${build}.wasm`, url])));
  tf.enableProdMode();
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js has no wasm backend");
}

// Only untransposed products reach XNNPACK. The built-in gradient takes a much slower loop.
const matmul = tf.customGrad((a, b, save) => {
  save([a, b]);
  const gradFunc = (delta, [a, b]) => [
    tf.matMul(delta, tf.transpose(b)),
    tf.matMul(tf.transpose(a), delta),
  ];
  return { value: tf.matMul(a, b), gradFunc };
});

const along = (axis, value, other) => (axis ? [other, value] : [value, other]);

const OPS = {
  ...tf,
  matmul,
  pad: (x, axis, margin) => tf.pad(x, along(axis, [margin, margin], [0, 0])),
  slice: (x, axis, start, size) => tf.slice(x, along(axis, start, 0), along(axis, size, -1)),
  frame: (x, margins) =>
    tf.pad(
      x,
      [0, ...margins].map((margin) => [margin, margin]),
    ),
  window: (x, starts, sizes) => tf.slice(x, [0, ...starts], [-1, ...sizes]),
  meanSquare: (x) => tf.mean(tf.square(x)),
};

/** Gives a function that takes a step and returns its loss. */
export function trainer(problem, formulation) {
  const { weights, constants, loss } = model(problem, formulation, OPS);
  const variables = weights.map((values) => tf.variable(tf.tensor(values)));
  const fixed = constants.map((values) => tf.tensor(values));
  const adam = tf.train.adam(problem.rate, 0.9, 0.999, 1e-8);
  return () =>
    tf.tidy(() => adam.minimize(() => loss(variables, fixed), true, variables).dataSync()[0]);
}
