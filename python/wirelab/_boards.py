"""Generated boards."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._crossing import as_edits, as_json, from_core
from ._progress import progress


def generate(
    task: str,
    count: int,
    *,
    size: int | None = None,
    seed: int = 1,
    set: Mapping[str, Any] | None = None,
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A task's boards and their answers, as 0 or 1: those that a run with this seed trains on.

    Both are `[board, row, column]`, with an axis of planes after the first if there are several.
    """
    with progress() as show:
        numbers = as_json("count, seed and size", [count, seed, size])
        inputs, targets = _core.generate(str(task), numbers, as_edits(set), show)
    return from_core(inputs), from_core(targets)
