"""Each workload's training step in PyTorch."""

import torch
import torch.nn.functional as F

import rule

torch.set_num_threads(1)
torch.set_flush_denormal(True)


def parameter(values):
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)


def constant(values):
    return torch.tensor(values, dtype=torch.float32)


def dense(problem, _link, compiled):
    weights = []

    def kept(values):
        weights.append(parameter(values))
        return weights[-1]

    def load(part):
        paths = [(path["from_image"], kept(path["weight"])) for path in part["paths"]]
        return getattr(torch, part["activation"]), kept(part["bias"]), paths

    layers = [[load(part) for part in parts] for parts in problem["layers"]]
    image = constant(problem["input"])

    def forward():
        below = image
        for parts in layers:
            outputs = []
            for activation, total, paths in parts:
                for from_image, weight in paths:
                    total = torch.addmm(total, image if from_image else below, weight.T)
                outputs.append(activation(total))
            below = torch.cat(outputs, 1) if len(outputs) > 1 else outputs[0]
        return below

    return weights, torch.compile(forward) if compiled else forward


def recurrent(problem, link, compiled):
    """Its tensors are [pixel, sample]."""
    local = problem["local"]
    image = constant(problem["input"]).T.contiguous()
    form = "matrix" if link == "masked matrix" else "taps"
    lateral, mask = parameter(local[form]), constant(local[f"{form}_mask"])
    bias, own, gain = (parameter(local[name]) for name in ["bias", "own", "gain"])
    shifts, units = local["shifts"], len(image)
    margin = max(shifts)
    sources = (torch.tensor(shifts)[:, None] + torch.arange(units)).clamp(0, units - 1).flatten()

    def cell(state, wired, steady):
        if link == "masked matrix":
            total = torch.addmm(steady, wired, state)
        elif link == "gather":
            taps = state.index_select(0, sources).view(len(shifts), units, -1)
            total = steady + (wired[:, :, None] * taps).sum(0)
        else:
            total, padded = steady, F.pad(state, (0, 0, margin, margin))
            for weight, shift in zip(wired, shifts):
                total = torch.addcmul(total, weight[:, None], padded[margin + shift :][:units])
        return torch.tanh(gain * total)

    def cells(state, wired, steady):
        # Longer stretches take minutes to compile.
        for _ in range(stretch):
            state = cell(state, wired, steady)
        return state

    stretch = 5 if compiled and len(shifts) <= 4 else 1
    advance = torch.compile(cells) if compiled else cells

    def forward():
        wired, steady = lateral * mask, bias[:, None] + own[:, None] * image
        state = torch.full_like(image, -1).requires_grad_(compiled)
        for _ in range(local["steps"] // stretch):
            state = advance(state, wired, steady)
        return state.T

    return [lateral, bias, own, gain], forward


def ruled(problem, _link, compiled):
    first, inputs, _ = map(torch.from_numpy, rule.boards(problem))
    weights = [parameter(weight) for weight in problem["rule"]["weights"]]
    pad = lambda state: F.pad(state, (0, 0, 1, 1, 1, 1))
    cell = rule.cell_in(problem["rule"], pad, torch.cat, torch.relu, torch.sigmoid)
    cell = torch.compile(cell) if compiled else cell

    def forward():
        state = first.clone().requires_grad_(compiled)
        for _ in range(problem["rule"]["steps"]):
            state = cell(weights, state, inputs)
        return state[0].flatten(0, 1).T

    return weights, forward


def trainer(problem, link, compiled, precision):
    network = ruled if problem["rule"] else recurrent if problem["local"] else dense
    weights, forward = network(problem, link, compiled)
    adam = torch.optim.Adam(weights, lr=problem["rate"], fused=True)
    target = constant(problem["target"])

    def step():
        adam.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bf16"):
            output = forward()
        loss = F.mse_loss(output.float(), target)
        loss.backward()
        adam.step()
        return loss.item()

    return step


def trainers(problem):
    torch.compiler.reset()
    link = "shifts" if problem["rule"] else "dense"
    ways = [(link, compiled, precision) for compiled in [False, True] for precision in ["f32", "bf16"]]
    if problem["local"]:
        ways = [(link, False, "f32") for link in ["masked matrix", "gather", "shifts"]]
        ways += [("masked matrix", False, "bf16"), ("shifts", True, "f32")]
    return {
        f"{link}, {'compiled, ' if compiled else ''}{precision}": trainer(problem, link, compiled, precision)
        for link, compiled, precision in ways
    }
