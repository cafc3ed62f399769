"""A rule network's training step in PyTorch and in JAX, each on one thread."""

import os

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
# XLA sizes its pool of threads by the cores that it may use.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

NAMES = ["hidden.weight", "hidden.bias", "output.weight", "output.bias"]


def unpack(problem):
    """Boards are [channel, row, column, sample], so that each layer is one matrix product."""
    experiment = problem["experiment"]
    side, batch = experiment["task"]["size"], experiment["train"]["batch"]

    def boards(name):
        return np.float32(problem[name]).T.reshape(-1, side, side, batch).copy()

    weights = [np.float32(problem["weights"][f"rule.{name}"]) for name in NAMES]
    weights[1::2] = [bias.reshape(-1, 1) for bias in weights[1::2]]
    rule = experiment["net"]["rule"]
    first = np.full((rule["channels"], side, side, batch), rule["start"], np.float32)
    return experiment, weights, first, boards("input"), boards("target")


def cell_in(rule, pad, join, relu, sigmoid):
    def cell(weights, state, inputs):
        side, padded = state.shape[1], pad(state)
        around = [
            padded[:, 1 + down : 1 + down + side, 1 + right : 1 + right + side]
            for down, right in rule["offsets"]
        ]
        seen = join([state, *([sum(around)] if rule["symmetric"] else around), inputs])
        hidden = relu(weights[0] @ seen.reshape(len(seen), -1) + weights[1])
        return sigmoid(2 * (weights[2] @ hidden + weights[3])).reshape(state.shape)

    return cell


def in_pytorch(problem, compiled):
    experiment, weights, *boards = unpack(problem)
    first, inputs, target = map(torch.from_numpy, boards)
    weights = [torch.tensor(weight, requires_grad=True) for weight in weights]
    adam = torch.optim.Adam(weights, lr=experiment["train"]["rate"], fused=True)
    pad = lambda state: F.pad(state, (0, 0, 1, 1, 1, 1))
    cell = cell_in(experiment["net"]["rule"], pad, torch.cat, torch.relu, torch.sigmoid)
    cell = torch.compile(cell) if compiled else cell

    def step():
        state = first.clone().requires_grad_(compiled)
        for _ in range(experiment["net"]["depth"]):
            state = cell(weights, state, inputs)
        loss = F.mse_loss(state[:1], target)
        adam.zero_grad()
        loss.backward()
        adam.step()
        return loss.item()

    return step


def in_jax(problem):
    experiment, weights, first, inputs, target = unpack(problem)
    pad = lambda state: jnp.pad(state, ((0, 0), (1, 1), (1, 1), (0, 0)))
    cell = cell_in(experiment["net"]["rule"], pad, jnp.concatenate, jax.nn.relu, jax.nn.sigmoid)

    def loss_of(weights, first, inputs, target):
        advance = lambda state, _: (cell(weights, state, inputs), None)
        state, _ = jax.lax.scan(advance, first, length=experiment["net"]["depth"])
        return jnp.mean((state[:1] - target) ** 2)

    @jax.jit
    def update(weights, means, squares, count, *boards):
        loss, gradients = jax.value_and_grad(loss_of)(weights, *boards)
        means = [0.9 * old + 0.1 * new for old, new in zip(means, gradients)]
        squares = [0.999 * old + 0.001 * new**2 for old, new in zip(squares, gradients)]
        rate = experiment["train"]["rate"] / (1 - 0.9**count)
        weights = [
            weight - rate * mean / (jnp.sqrt(square / (1 - 0.999**count)) + 1e-8)
            for weight, mean, square in zip(weights, means, squares)
        ]
        return loss, (weights, means, squares, count + 1)

    zeros = [np.zeros_like(weight) for weight in weights]
    kept = jax.device_put((weights, zeros, zeros, np.float32(1)))
    boards = jax.device_put((first, inputs, target))

    def step():
        nonlocal kept
        loss, kept = update(*kept, *boards)
        return float(loss)

    return step


def trainers(problem):
    return {
        "PyTorch": in_pytorch(problem, compiled=False),
        "PyTorch, compiled": in_pytorch(problem, compiled=True),
        "JAX": in_jax(problem),
    }
