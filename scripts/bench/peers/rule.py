"""A rule network's step, written once for PyTorch and JAX."""

import numpy as np


def boards(problem):
    """The first state, the inputs and the target. They are [channel, row, column, sample], so that
    each layer is one matrix product."""
    rule = problem["rule"]
    shape = (-1, rule["side"], rule["side"], len(problem["input"]))
    inputs, target = (np.float32(problem[name]).T.reshape(shape).copy() for name in ["input", "target"])
    return np.full((rule["channels"], *shape[1:]), rule["start"], np.float32), inputs, target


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
