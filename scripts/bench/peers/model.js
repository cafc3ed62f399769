// The benchmark's networks, written once for both JavaScript libraries.
import { transposed } from "./problem.js";

/** A convolution cannot hold these networks, whose weights differ from pixel to pixel. */
export function formulations({ local, rule }) {
  if (rule) return [{ name: "shifts, samples last", link: "shifts", axis: 0 }];
  const links = local ? ["masked matrix", "shifts"] : ["dense"];
  return links.flatMap((link) =>
    [0, 1].map((axis) => ({ name: `${link}, samples ${axis ? "first" : "last"}`, link, axis })),
  );
}

/**
 * Gives the weights and the constants as nested arrays, and the loss as a function of the library's
 * tensors of them. Units lie along `axis`.
 */
export function model(problem, { link, axis }, ops) {
  const [weights, constants] = [[], []];
  const keeper = (list, side) => (values) => {
    const index = list.push(values) - 1;
    return (tensors) => tensors[side][index];
  };
  const [weight, constant] = [keeper(weights, 0), keeper(constants, 1)];
  const vector = (values) => (axis ? [values] : transposed([values]));
  const matrix = (rows) => (axis ? transposed(rows) : rows);
  const samples = (rows) => constant(axis ? rows : transposed(rows));
  const linear = (w, x) => (axis ? ops.matmul(x, w) : ops.matmul(w, x));
  const [image, target] = [samples(problem.input), samples(problem.target)];

  function dense() {
    const part = ({ activation, bias, paths }) => {
      const start = weight(vector(bias));
      const links = paths.map((path) => [path.from_image, weight(matrix(path.weight))]);
      return (t, below) =>
        ops[activation](
          links.reduce(
            (sum, [fromImage, w]) => ops.add(sum, linear(w(t), fromImage ? image(t) : below)),
            start(t),
          ),
        );
    };
    const layers = problem.layers.map((parts) => parts.map(part));
    const join = (parts) => (parts.length > 1 ? ops.concat(parts, axis) : parts[0]);
    return (t) => layers.reduce((below, parts) => join(parts.map((p) => p(t, below))), image(t));
  }

  function masked({ matrix: values, matrix_mask }) {
    const [w, mask] = [weight(matrix(values)), constant(matrix(matrix_mask))];
    return (t) => {
      const wired = ops.mul(w(t), mask(t));
      return (sum, state) => ops.add(sum, linear(wired, state));
    };
  }

  function shifted({ shifts, taps, taps_mask }) {
    const [margin, units] = [Math.max(...shifts), taps[0].length];
    const pairs = taps.map((tap, n) => [weight(vector(tap)), constant(vector(taps_mask[n]))]);
    return (t) => {
      const wired = pairs.map(([w, mask]) => ops.mul(w(t), mask(t)));
      return (steady, state) => {
        const padded = ops.pad(state, axis, margin);
        const tap = (shift, n) => ops.mul(wired[n], ops.slice(padded, axis, margin + shift, units));
        return shifts.reduce((sum, shift, n) => ops.add(sum, tap(shift, n)), steady);
      };
    };
  }

  function recurrent(local) {
    const lateral = link === "shifts" ? shifted(local) : masked(local);
    const [bias, own, gain] = [local.bias, local.own, [local.gain]].map((v) => weight(vector(v)));
    const start = samples(problem.input.map((row) => row.map(() => -1)));
    return (t) => {
      const [addLateral, steady] = [lateral(t), ops.add(bias(t), ops.mul(own(t), image(t)))];
      let state = start(t);
      for (let step = 0; step < local.steps; step++)
        state = ops.tanh(ops.mul(gain(t), addLateral(steady, state)));
      return state;
    };
  }

  /** Its tensors are `[channel, row, column × sample]`, or flat after the channel. */
  function ruled({ side, channels, offsets, symmetric, start, steps, ...given }) {
    const [own, batch] = [given.weights.map(weight), problem.input.length];
    const first = constant(Array(channels).fill(Array(side * side * batch).fill(start)));
    const flat = (x) => ops.reshape(x, [-1, side * side * batch]);
    return (t) => {
      const [hidden, hiddenBias, output, outputBias] = own.map((values) => values(t));
      const inputs = flat(image(t));
      let state = first(t);
      for (let step = 0; step < steps; step++) {
        const padded = ops.frame(ops.reshape(state, [channels, side, side * batch]), [1, batch]);
        const around = offsets.map(([down, right]) =>
          flat(ops.window(padded, [1 + down, (1 + right) * batch], [side, side * batch])),
        );
        const read = symmetric ? [around.reduce((sum, next) => ops.add(sum, next))] : around;
        const seen = ops.concat([state, ...read, inputs], 0);
        const units = ops.relu(ops.add(ops.matmul(hidden, seen), hiddenBias));
        const sum = ops.add(ops.matmul(output, units), outputBias);
        state = ops.sigmoid(ops.add(sum, sum));
      }
      return ops.reshape(ops.slice(state, 0, 0, 1), [side * side, batch]);
    };
  }

  const forward = problem.rule
    ? ruled(problem.rule)
    : problem.local
      ? recurrent(problem.local)
      : dense();
  const loss = (...t) => ops.meanSquare(ops.sub(forward(t), target(t)));
  return { weights, constants, loss };
}
