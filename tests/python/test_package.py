"""The installed wheel, from outside the checkout, against the command that Cargo built."""

import _thread
import json
import pickle
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wirelab

RELEASE = Path(__file__).parents[2] / "target" / "release"
FEW = {"eval.points": 1, "eval.validation": 32, "eval.test": 64}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("WIRELAB_MNIST", str(RELEASE / "mnist"))


def command(line, program=RELEASE / "wirelab"):
    printed = subprocess.run([program, *line.split()], capture_output=True, check=True).stdout
    return printed.decode()


@pytest.fixture(scope="module")
def maze():
    return wirelab.run("rule/maze", set={"seed": np.int64(3)})


def test_it_trains_to_the_commands_hash_and_brings_the_command(maze):
    assert "site-packages" in wirelab.__file__
    for program in [RELEASE / "wirelab", Path(sys.executable).with_name("wirelab")]:
        printed = json.loads(command("run rule/maze --set seed=3", program))
        assert (printed["weights_sha256"], printed["metrics"]) == (
            maze.weights_sha256,
            maze.metrics,
        )
    assert maze.curve[0]["samples"] == 0 and maze.curve[-1]["metrics"]["solved"] == 1


def test_a_model_answers_records_explains_and_comes_back_from_its_file(maze):
    inputs, targets = wirelab.generate("maze", count=8, size=59, seed=1)
    assert (inputs.shape, targets.shape) == ((8, 3, 59, 59), (8, 59, 59))
    for given in [
        inputs,
        inputs.astype(bool),
        np.asfortranarray(inputs, np.float32),
        inputs.tolist(),
    ]:
        assert np.array_equal(maze.model.predict(given), targets)
    assert np.array_equal(maze.model.predict(inputs[0]), targets[0])

    activity = maze.model.activity(inputs, steps=200)
    assert activity.shape == (8, 200, 1, 59, 59) and activity.flags.writeable
    assert np.array_equal(activity[:, 6, 0] > 0.5, maze.model.predict(inputs, steps=7))
    assert np.array_equal(maze.model.activity(inputs[:2])[:, -1, 0] > 0.5, targets[:2])

    maze.model.save("maze.safetensors")
    assert maze.model.explain() == json.loads(command("explain maze.safetensors"))
    for copy in [wirelab.load("maze.safetensors"), pickle.loads(pickle.dumps(maze)).model]:
        assert copy.weights()["rule.hidden.weight"].shape == (8, 5)
        np.testing.assert_equal(copy.weights(), maze.model.weights())


@pytest.mark.parametrize("task", ["edge", "maze", "loops", "trace", "territory", "parity"])
def test_generated_arrays_are_the_commands_boards(task):
    _, targets = wirelab.generate(task, 5, size=9, seed=4)
    lines = map(json.loads, command(f"generate {task} --count 5 --size 9 --seed 4").splitlines())
    answers = np.array(
        [[list(row) for row in line.get("answer") or line["connected"]] for line in lines]
    )
    assert np.array_equal(targets.any(1) if targets.ndim == 4 else targets, answers != ".")


def test_hand_derived_networks_give_the_targets():
    for task in ["edge", "prey"]:
        inputs, targets = wirelab.generate(task, 20, seed=2)
        model = wirelab.run(f"{task}/tags", set=FEW).model
        assert np.array_equal(model.predict(inputs), targets)


@pytest.mark.parametrize(
    ("preset", "task", "answers", "units"),
    [
        ("edge/square", "edge", (15, 15), (1, 15, 15)),
        ("edge/input-augmented", "edge", (15, 15), (1, 15, 15)),
        ("edge/tied", "edge", (15, 15), (1, 15, 15)),
        ("prey/range", "prey", (2, 20, 20), (2, 20, 20)),
        ("prey/decision-local", "prey", (), None),
        ("shann/shann", None, (28, 28), (32,)),
    ],
)
def test_every_network_predicts_and_gives_its_activity(preset, task, answers, units):
    few = {"eval.classifier": {"steps": 2, "converging_steps": 0}} if task is None else {}
    model = wirelab.run(preset, set={**FEW, **few, "train.samples": 128}).model
    inputs = wirelab.generate(task, 3)[0] if task else np.random.default_rng(1).random((3, 28, 28))
    assert model.predict(inputs).shape == (3, *answers)
    activity = model.activity(inputs)
    assert len(activity) == 3 and activity.std() > 0 and units in (None, activity.shape[2:])
    if preset in ["edge/square", "edge/input-augmented"]:
        assert np.array_equal(activity[:, -1, 0] > 0, model.predict(inputs))


def test_a_study_of_ones_own_task_comes_as_records():
    data = wirelab.generate("trace", 80, size=5)
    sweep = {"study": {"seeds": 2, "sweep": {"eval.lesion": np.array([0, 0.5])}}}
    study = wirelab.run(
        "rule/own", data=data, set={**sweep, "train.samples": 640, "train.attempts": 1}
    )
    trials = pd.DataFrame(study.trials)
    assert list(trials["eval.lesion"]) == [0, 0, 0.5, 0.5] and trials.solved.between(0, 1).all()
    assert study.model(trials.key[0]).predict(data[0]).shape == data[1].shape


def test_planes_stay_last_on_boards_as_high_as_their_number():
    boards = np.random.default_rng(0).integers(0, 2, (120, 8, 8, 3))
    both = boards[..., 0] & boards[..., 1]
    model = wirelab.run("rule/own", data=(boards, both)).model
    assert np.array_equal(model.predict(boards[:, :3, :3]), both[:, :3, :3])


def test_images_just_over_one_are_not_read_as_dark():
    few = {"train.samples": 64, "eval.classifier": {"steps": 1, "converging_steps": 0}}
    model = wirelab.run("shann/snn", set=FEW | few).model
    with pytest.raises(ValueError, match="from 0 to 1, or to 255"):
        model.predict(np.full((28, 28), 1.0004))


def test_ctrl_c_keeps_the_run_while_other_threads_go_on(capsys, monkeypatch):
    long = {"train.samples": 400_000, "train.grow": None, "net.depth": 20, **FEW}
    monkeypatch.setattr(wirelab._progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(wirelab._progress, "REDRAW_SECONDS", 0)
    shown = []

    # This thread needs the interpreter's lock to look.
    def interrupt_once_under_way():
        while not re.search(r"[1-9]\d*% \|", "".join(shown)):
            time.sleep(0.005)
        _thread.interrupt_main()

    monkeypatch.setattr(wirelab._progress.Line, "write", lambda _, text: shown.append(text))
    threading.Thread(target=interrupt_once_under_way, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        wirelab.run("edge/discover", set=long)
    capsys.readouterr()
    resumed = wirelab.run("edge/discover", set=long)
    assert "Going on from" in capsys.readouterr().err
    flags = " ".join(f"--set {field}={json.dumps(value)}" for field, value in long.items())
    assert (
        resumed.weights_sha256
        == json.loads(command(f"run edge/discover {flags}"))["weights_sha256"]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: wirelab.run("rule/maize"), "preset"),
        (lambda _: wirelab.run("rule/maze", set={"train.rate": -1}), "^train.rate: "),
        (lambda _: wirelab.run("rule/maze", set={"train.rate": float("nan")}), "^set: "),
        (lambda _: wirelab.run("rule/maze", set="seed=3"), "^set: "),
        (lambda _: wirelab.run("rule/maze", workers=0), "^workers: "),
        (lambda _: wirelab.run("rule/own"), "^task.data: "),
        (lambda _: wirelab.run("rule/own", data=np.zeros((4, 5, 5))), "^data: "),
        (lambda _: wirelab.run("rule/own", data=(np.ones((9, 5, 5)), np.ones((8, 5, 5)))), "^data"),
        (lambda _: wirelab.generate("maize", 1), "^task: "),
        (lambda _: wirelab.generate("maze", -1), "^count: "),
        (lambda _: wirelab.generate("maze", 1, size=999), "^task.size: "),
        (lambda model: model.predict(np.zeros((2, 9, 9))), "^inputs: .* 3 planes"),
        (lambda model: model.predict(np.full((1, 3, 9, 9), 2)), "^inputs: board 0"),
        (lambda model: model.predict([[1], [1, 2]]), "^inputs: "),
        (lambda model: model.predict(np.ma.masked_all((1, 3, 9, 9))), "^inputs: is a masked"),
        (lambda model: model.predict(np.zeros((1, 3, 9, 9)), steps=-1), "^steps: "),
        (lambda model: model.activity(np.zeros((9, 3, 255, 255)), steps=9999), "^the activity: "),
        (lambda _: wirelab.Lab("rule/maze"), "^Lab: "),
    ],
)
def test_bad_input_names_its_field(maze, call, message):
    with pytest.raises(ValueError, match=message):
        call(maze.model)
