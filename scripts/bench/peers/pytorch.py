"""The native peers, on one thread. Each line of input is a JSON request, and gets a line in answer."""

import json
import sys
import time

import torch
import torch.nn.functional as F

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


def trainer(problem, link, compiled):
    weights, forward = (recurrent if problem["local"] else dense)(problem, link, compiled)
    adam = torch.optim.Adam(weights, lr=problem["rate"], fused=True)
    target = constant(problem["target"])

    def step():
        adam.zero_grad()
        loss = F.mse_loss(forward(), target)
        loss.backward()
        adam.step()
        return loss.item()

    return step


def trainers(problem):
    if "experiment" in problem:
        import rule

        return rule.trainers(problem)
    ways = [("dense", False), ("dense", True)]
    if problem["local"]:
        ways = [(link, False) for link in ["masked matrix", "gather", "shifts"]]
        ways.append(("shifts", True))
    return {
        link + (", compiled" if compiled else ""): trainer(problem, link, compiled)
        for link, compiled in ways
    }


def main():
    steps = {}
    for line in sys.stdin:
        request = json.loads(line)
        if "problem" in request:
            problem = request["problem"]
            torch.compiler.reset()
            steps = trainers(problem)
            answer = {name: [step() for _ in range(request["steps"])] for name, step in steps.items()}
        else:
            count, start = 0, time.perf_counter()
            while time.perf_counter() - start < request["milliseconds"] / 1000:
                steps[request["name"]]()
                count += 1
            answer = count / (time.perf_counter() - start)
        print(json.dumps(answer), flush=True)


main()
