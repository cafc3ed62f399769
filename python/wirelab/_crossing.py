"""Python's values on their way to the core, and back."""

import io
import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

PathName = str | os.PathLike[str]
DataSource = PathName | Sequence[PathName] | Sequence[ArrayLike] | Mapping[str, ArrayLike]


def as_json(field: str, value: object) -> str:
    def plain(value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, range):
            return list(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"it holds a {type(value).__name__}")

    try:
        return json.dumps(value, default=plain, allow_nan=False)
    except (TypeError, ValueError) as cause:
        raise ValueError(f"{field}: must be plain data with finite numbers; {cause}") from None


def as_edits(fields: Mapping[str, Any] | None) -> str:
    if not isinstance(fields, Mapping | None):
        raise ValueError('set: must be a dict of fields and values, as in {"seed": 3}')
    return as_json("set", fields or {})


def as_array(field: str, values: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(values):
        advice = "give a plain one, and any mask as in data=(inputs, targets, mask)"
        raise ValueError(f"{field}: is a masked array; {advice}")
    try:
        array = np.asarray(values)
    except ValueError as cause:
        raise ValueError(f"{field}: must be an array; {cause}") from None
    if array.dtype.hasobject:
        raise ValueError(
            f"{field}: must be an array of numbers, not a {type(values).__name__} of objects"
        )
    return array


def as_npy(values: ArrayLike) -> bytes:
    file = io.BytesIO()
    np.save(file, as_array("inputs", values))
    return file.getvalue()


def from_core(lent: tuple[bytearray, str, list[int]]) -> NDArray[Any]:
    values, kind, shape = lent
    return np.frombuffer(values, kind).reshape(shape)


@contextmanager
def as_files(data: DataSource | None) -> Iterator[list[PathName]]:
    """Arrays take the same way in as a file of them does."""
    given: Any = [] if data is None else [data] if isinstance(data, str | os.PathLike) else data
    if isinstance(given, list | tuple):
        if all(isinstance(item, str | os.PathLike) for item in given):
            yield list(given)
            return
        if len(given) in (2, 3):
            given = dict(zip(["x", "y", "mask"], given))
    if not isinstance(given, Mapping):
        raise ValueError("data: must be (inputs, targets), a dict of arrays, or the names of files")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.npz")
        arrays: dict[str, Any] = {
            name: as_array(f"data: {name}", values) for name, values in given.items()
        }
        np.savez(file, **arrays)
        try:
            yield [file]
        except ValueError as error:
            message = str(error).replace(folder + os.sep, "")
            raise ValueError(re.sub(r"data\.npz/(\w+)\.npy", r"data: \1", message)) from None


@contextmanager
def in_python_terms() -> Iterator[None]:
    """The core's messages name the command's flags, which here are arguments."""
    try:
        yield
    except ValueError as error:
        message = str(error).replace(", or add --replace to write over it", "")
        raise ValueError(re.sub(r"--(out|data|set|workers)\b", r"\1", message)) from None
