"""The bar that long work shows."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 1.0
"""Work that ends sooner shows no bar."""


@contextmanager
def progress(is_shown: bool = True) -> Iterator[Callable[[int, int | None, str, list[str]], None]]:
    start = time.monotonic()
    bar: Any = None

    def show(done: int, total: int | None, message: str, lines: list[str]) -> None:
        nonlocal bar
        for line in lines:
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), stacklevel=3)
            elif is_shown:
                print(line, file=sys.stderr)
        if not is_shown or not total or time.monotonic() - start < QUIET_SECONDS:
            return
        if bar is None:
            # As text it needs no extension in a notebook.
            from tqdm import tqdm

            form = "{percentage:3.0f}% |{bar}| {remaining} left{postfix}"
            bar = tqdm(total=total, initial=done, bar_format=form, leave=False, ncols=72)
        bar.total = total
        bar.set_postfix_str(message, refresh=False)
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
