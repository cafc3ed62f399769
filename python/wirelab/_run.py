"""Runs and studies. Each is done as the command does it, in a folder."""

import json
import os
import shutil
import sys
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _core
from ._crossing import DataSource, PathName, as_edits, as_files, as_json, in_python_terms
from ._model import Model
from ._progress import progress as bar


class Outcome:
    """What a run and a study both have."""

    def __init__(self, result: dict[str, Any]):
        self.result = result
        """All that `wirelab run` prints."""
        self.experiment: dict[str, Any] = result["experiment"]
        self.status: str = result["status"]
        self.metrics: dict[str, float] = result["metrics"]
        self.weights_sha256: str = result["weights_sha256"]
        self.notes: list[str] = result["notes"]


class Run(Outcome):
    """One network, trained and tested."""

    def __init__(self, result: dict[str, Any], model: Model):
        super().__init__(result)
        self.model = model
        self.curve: list[dict[str, Any]] = json.loads(model._saved.curve())
        """The loss and the validation `metrics` after so many `samples`."""

    def __repr__(self) -> str:
        metrics = ", ".join(f"{name} {value:.4g}" for name, value in self.metrics.items())
        return "\n".join([f"<wirelab.Run, {self.status}: {metrics}>", *self.notes])


class Study(Outcome):
    """Many runs, which are its trials."""

    def __init__(self, result: dict[str, Any], folder: Path, data: _core.Data | None):
        super().__init__(result)
        self._folder, self._data = folder, data
        self.trials: list[dict[str, Any]] = json.loads(_core.trial_records(json.dumps(result)))
        """A record for each, which `pandas.DataFrame` takes."""

    def model(self, key: str) -> Model:
        """The network of the trial that has this `key`."""
        if all(trial["key"] != key for trial in self.trials):
            raise ValueError(f"key: no trial has {key!r}")
        return Model((self._folder / "models" / f"{key}.safetensors").read_bytes(), key, self._data)

    def __repr__(self) -> str:
        return "\n".join(
            [f"<wirelab.Study, {self.status}: {len(self.trials)} trials>", *self.notes]
        )


def run(
    source: PathName | Mapping[str, Any],
    *,
    set: Mapping[str, Any] | None = None,
    data: DataSource | None = None,
    out: PathName | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Run | Study | Any:
    """Trains and tests a preset, an experiment, or a file of one. A study gives a `Study`.

    `set` changes dotted fields. `data` is `(inputs, targets)`, or files. `out` is a folder to keep
    it in. After Ctrl-C the same call goes on from where it stopped, also in another process.
    """
    if workers is not None and not (isinstance(workers, int) and 1 <= workers <= 4096):
        raise ValueError(f"workers: must be a whole number from 1 to 4096, not {workers!r}")
    path = source if isinstance(source, str | os.PathLike) else None
    document = as_json("experiment", None if path is not None else source)
    with in_python_terms(), bar(progress) as show:
        with as_files(data) as files:
            request = _core.Request(path, document, as_edits(set), files, show)
        if out is not None:
            request.perform(out, workers, show)
            return read_outcome(Path(out).absolute(), request.data)
        scratch = Path(tempfile.mkdtemp(prefix="wirelab-"))
        folder, kept = scratch / "run", place_to_keep(request.key)
        try:
            with suppress(FileNotFoundError):
                shutil.move(kept, folder)
            request.perform(folder, workers, show)
            outcome = read_outcome(folder, request.data)
        except KeyboardInterrupt:
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(kept, ignore_errors=True)
            shutil.move(folder, kept)
            shutil.rmtree(scratch)
            print(f"The run is kept in {kept}. The same call goes on with it.", file=sys.stderr)
            raise
        except Exception:
            shutil.rmtree(scratch)
            raise
    weakref.finalize(outcome, shutil.rmtree, scratch, ignore_errors=True)
    return outcome


def place_to_keep(key: str) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("wirelab") / "interrupted" / key


def read_outcome(folder: Path, data: _core.Data | None) -> Run | Study:
    result = json.loads((folder / "result.json").read_bytes())
    if "trials" in result:
        return Study(result, folder, data)
    if result["status"] == "diverged":
        warnings.warn(result["notes"][0], stacklevel=3)
    return Run(result, Model((folder / "model.safetensors").read_bytes(), data=data))
