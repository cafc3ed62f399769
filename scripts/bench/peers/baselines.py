"""What a user of NumPy would do in place of each command. A request is answered with its milliseconds."""

import functools
import json
import os
import runpy
import sys
import time

import numpy as np
import torch
from scipy import ndimage

random = np.random.default_rng(77)


def as_rows(board):
    return [row.tobytes().decode() for row in np.where(board, np.uint8(ord("#")), np.uint8(ord(".")))]


def prepare(folder):
    os.chdir(folder)
    for percent in [50, 60]:
        with open(f"noise-{percent}.jsonl", "w") as file:
            for board in random.random((100, 255, 255)) < percent / 100:
                print(json.dumps({"rows": as_rows(board)}), file=file)
    for count in [200, 20000]:
        pixels = random.integers(1, 256, (count, 784)) * (random.random((count, 784)) < 0.2)
        header = ",".join(["label", *(f"pixel{index}" for index in range(784))])
        table = np.column_stack([np.arange(count) % 10, pixels])
        np.savetxt(f"images-{count}.csv", table, "%d", ",", header=header, comments="")
    np.savez("large.npz", images=random.integers(0, 256, (12, 128, 128), np.uint8), labels=np.arange(12) % 2)


@functools.cache
def boards(name):
    """As character codes. The first round, which reads them, is not counted."""
    rows = [json.loads(line)["rows"] for line in open(name)]
    return np.array([[np.frombuffer(row.encode(), np.uint8) for row in board] for board in rows])


def connected(board):
    labels, count = ndimage.label(board)
    touches = np.zeros(count + 1, bool)
    touches[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
    touches[0] = False
    return touches[labels]


def generate(count, side):
    with open("output", "w") as file:
        for _ in range(count):
            board = random.random((side, side)) < 0.25
            print(json.dumps({"rows": as_rows(board), "connected": as_rows(connected(board))}), file=file)


def label(name):
    for board in boards(name) == ord("#"):
        ndimage.label(board)


@functools.cache
def network():
    return runpy.run_path("deep.py")["load"]("deep/model.safetensors")


def predict(name):
    with torch.no_grad():
        inputs = torch.from_numpy(boards(name) == ord("#")).flatten(1).float() * 2 - 1
        return network()(inputs) > 0


def fill(name):
    on, is_end = boards(name) != ord("#"), np.isin(boards(name), [ord("S"), ord("G")])
    while True:
        around = np.pad(on, ((0, 0), (1, 1), (1, 1))).view(np.uint8)
        count = around[:, :-2, 1:-1] + around[:, 2:, 1:-1] + around[:, 1:-1, :-2] + around[:, 1:-1, 2:]
        on, before = on & ((count > 1) | is_end), on
        if (on == before).all():
            return on


def load(name):
    return np.loadtxt(name, np.uint8, delimiter=",", skiprows=1)


REQUESTS = {work.__name__: work for work in [prepare, generate, label, predict, fill, load]}
for line in sys.stdin:
    request, *arguments = json.loads(line)
    start = time.perf_counter()
    REQUESTS[request](*arguments)
    print(1000 * (time.perf_counter() - start), flush=True)
