"""The native peers, on one thread. It answers requests as `native.rs` does."""

import json
import os
import sys
import time

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
# XLA sizes its pool of threads by the cores that it may use.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import with_jax
import with_pytorch

steps = {}


def add_peers(problem):
    """Gives each peer's formulations."""
    peers = {"PyTorch": with_pytorch.trainers(problem), "JAX": with_jax.trainers(problem)}
    steps.clear()
    for peer, ways in peers.items():
        steps.update({f"{peer}: {name}": step for name, step in ways.items()})
    return {peer: list(ways) for peer, ways in peers.items()}


def losses(name, count):
    return [steps[name]() for _ in range(count)]


def calls_a_second(name, milliseconds):
    count, start = 0, time.perf_counter()
    while time.perf_counter() - start < milliseconds / 1000:
        steps[name]()
        count += 1
    return count / (time.perf_counter() - start)


REQUESTS = {"addPeers": add_peers, "losses": losses, "time": calls_a_second}
for line in sys.stdin:
    request, *arguments = json.loads(line)
    print(json.dumps(REQUESTS[request](*arguments)), flush=True)
