"""For each folder: runs its exported network on its inputs, trains it a little, and saves it."""

import importlib.util
import inspect
import json
import sys
from pathlib import Path

import torch

for folder in map(Path, sys.argv[1:]):
    spec = importlib.util.spec_from_file_location(f"network{folder.name}", folder / "network.py")
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    exported = vars(sys.modules[spec.name])
    net = exported["load"](folder / "model.safetensors")
    given = json.loads((folder / "inputs.json").read_text())
    inputs = {name: torch.tensor(values).view(shape) for name, shape, values in given}
    if "steps" in inspect.signature(net.forward).parameters:
        settled = net(**inputs)
        (folder / "settled.json").write_text(json.dumps(settled.flatten().tolist()))
        inputs["steps"] = exported["EXPERIMENT"]["net"]["depth"]
    before = net(**inputs)
    torch.testing.assert_close(torch.jit.script(net)(**inputs), before)
    optimiser = torch.optim.Adam(net.parameters(), 1e-3)
    if hasattr(net, "activity"):
        activity = torch.jit.script(net).activity(**inputs)
        assert activity.shape[:3] == (len(before), inputs["steps"], net.rule.channels)
        answers = activity[:, -1].flatten(1)[:, : before[0].numel()]
        torch.testing.assert_close(answers, before.flatten(1))
    before.square().mean().backward()
    optimiser.step()
    exported["save"](torch.nn.DataParallel(torch.compile(net)), folder / "trained.safetensors")
    outputs = [output.flatten().tolist() for output in (before, net(**inputs))]
    (folder / "outputs.json").write_text(json.dumps(outputs))
