"""Each workload's training step in JAX: the whole of it under `jit`, with repeated steps in a `scan`."""

import jax
import jax.numpy as jnp
import numpy as np

import rule

ACTIVATIONS = {"tanh": jnp.tanh, "relu": jax.nn.relu, "sigmoid": jax.nn.sigmoid}


def repeated(advance, state, steps):
    return jax.lax.scan(lambda state, _: (advance(state), None), state, length=steps)[0]


def dense(problem, _link):
    layers = problem["layers"]
    load = lambda part: (np.float32(part["bias"]), [np.float32(path["weight"]).T for path in part["paths"]])

    def forward(weights, image):
        below = image
        for parts, own in zip(layers, weights):
            outputs = []
            for part, (total, matrices) in zip(parts, own):
                for path, matrix in zip(part["paths"], matrices):
                    total = total + (image if path["from_image"] else below) @ matrix
                outputs.append(ACTIVATIONS[part["activation"]](total))
            below = jnp.concatenate(outputs, 1)
        return below

    return [[load(part) for part in parts] for parts in layers], np.float32(problem["input"]), forward


def recurrent(problem, link):
    """Its arrays are [pixel, sample]."""
    local, form = problem["local"], "matrix" if link == "masked matrix" else "taps"
    weights = [np.float32(local[name]) for name in [form, "bias", "own", "gain"]]
    margin = max(local["shifts"])

    def forward(weights, fixed):
        (lateral, bias, own, gain), (image, mask) = weights, fixed
        wired, steady = lateral * mask, bias[:, None] + own[:, None] * image

        def advance(state):
            if form == "matrix":
                return jnp.tanh(gain * (steady + wired @ state))
            total, padded = steady, jnp.pad(state, ((margin, margin), (0, 0)))
            for weight, shift in zip(wired, local["shifts"]):
                total = total + weight[:, None] * padded[margin + shift :][: len(state)]
            return jnp.tanh(gain * total)

        return repeated(advance, jnp.full_like(image, -1), local["steps"]).T

    return weights, (np.float32(problem["input"]).T, np.float32(local[f"{form}_mask"])), forward


def ruled(problem, _link):
    pad = lambda state: jnp.pad(state, ((0, 0), (1, 1), (1, 1), (0, 0)))
    cell = rule.cell_in(problem["rule"], pad, jnp.concatenate, jax.nn.relu, jax.nn.sigmoid)

    def forward(weights, fixed):
        first, inputs = fixed
        state = repeated(lambda state: cell(weights, state, inputs), first, problem["rule"]["steps"])
        return state[0].reshape(-1, state.shape[-1]).T

    return [np.float32(weight) for weight in problem["rule"]["weights"]], rule.boards(problem)[:2], forward


def trainer(problem, link, precision):
    network = ruled if problem["rule"] else recurrent if problem["local"] else dense
    weights, fixed, forward = network(problem, link)
    each = jax.tree.map
    narrow = lambda arrays: each(lambda array: array.astype(precision), arrays)

    def loss_of(weights, fixed, target):
        return jnp.mean((forward(narrow(weights), fixed) - target) ** 2)

    def update(kept, fixed, target):
        weights, means, squares, count = kept
        loss, gradients = jax.value_and_grad(loss_of)(weights, fixed, target)
        means = each(lambda old, new: 0.9 * old + 0.1 * new, means, gradients)
        squares = each(lambda old, new: 0.999 * old + 0.001 * new**2, squares, gradients)
        rate, root = problem["rate"] / (1 - 0.9**count), (1 - 0.999**count) ** -0.5
        moved = lambda weight, mean, square: weight - rate * mean / (jnp.sqrt(square) * root + 1e-8)
        return loss, (each(moved, weights, means, squares), means, squares, count + 1)

    update = jax.jit(update, donate_argnums=0)
    zeros = each(np.zeros_like, weights)
    kept = each(jnp.array, (weights, zeros, zeros, np.float32(1)))
    given = jax.device_put((narrow(fixed), np.float32(problem["target"])))

    def step():
        nonlocal kept
        loss, kept = update(kept, *given)
        return float(loss)

    return step


def trainers(problem):
    links = ["masked matrix", "shifts"] if problem["local"] else ["shifts" if problem["rule"] else "dense"]
    precisions = {"f32": jnp.float32, "bf16": jnp.bfloat16}
    return {
        f"{link}, {name}": trainer(problem, link, precision)
        for link in links
        for name, precision in precisions.items()
    }
