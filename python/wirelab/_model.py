"""A network with its weights."""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._crossing import DataSource, PathName, as_files, as_json, as_npy, from_core, in_python_terms
from ._progress import progress


class Model:
    """A network with its weights. `run` and `load` give one."""

    def __init__(self, checkpoint: bytes, name: str = "model", data: _core.Data | None = None):
        self._checkpoint, self._saved, self._data = checkpoint, _core.Saved(checkpoint, name), data
        self.experiment: dict[str, Any] = json.loads(self._saved.experiment())
        """Every setting that made it."""

    def predict(self, inputs: ArrayLike, steps: int | None = None) -> NDArray[Any]:
        """Its answers, shaped as the task's targets. Without `steps`, it runs as it was tested."""
        with progress() as show:
            answers, unsettled = self._saved.predict(as_npy(inputs), as_json("steps", steps), show)
        if unsettled:
            warnings.warn(f"the network did not settle on {unsettled} of the boards", stacklevel=2)
        return from_core(answers)

    def activity(self, inputs: ArrayLike, steps: int | None = None) -> NDArray[np.float32]:
        """Every unit after each step or layer, as `[board, step, channel, row, column]`.

        Units that lie on no board come as `[board, step, unit]`.
        """
        with progress() as show:
            return from_core(self._saved.activity(as_npy(inputs), as_json("steps", steps), show))

    def explain(self, data: DataSource | None = None) -> dict[str, Any]:
        """Its rule's `table`, `sentences` and `agreement`.

        A loaded network of your own task needs the `data` that it learned from.
        """
        with in_python_terms(), as_files(data) as files:
            examples = self._saved.read_data(files) if files else self._data
            return dict(json.loads(self._saved.explain(examples)))

    def weights(self) -> dict[str, NDArray[np.float32]]:
        """Copies of its weights, by the names that they have in its file."""
        return {name: from_core(lent) for name, lent in self._saved.weights()}

    def save(self, path: PathName) -> None:
        """Writes a `.safetensors` file that `load`, the command and the site all open."""
        Path(path).write_bytes(self._checkpoint)

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self._checkpoint,)

    def __repr__(self) -> str:
        task, net = self.experiment["task"], self.experiment["net"]
        return f"<wirelab.Model: {net['kind']} on {task['kind']}>"


def load(path: PathName) -> Model:
    """The network in a checkpoint, or in the folder of a single run."""
    file = Path(path, "model.safetensors") if Path(path).is_dir() else Path(path)
    return Model(file.read_bytes(), str(file))
