"""The bar that long work shows."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 1.0
"""Work that ends sooner shows no bar."""
REDRAW_SECONDS = 0.25
FORM = "{percentage:3.0f}% |{bar}| {remaining} left{postfix}"


class Line:
    """One line that is written over: an output of its own in a notebook, and else standard error."""

    def __init__(self) -> None:
        ipython: Any = sys.modules.get("IPython")
        self.in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
        self.output: Any = None
        self.width = 0

    def write(self, text: str) -> None:
        if not self.in_notebook:
            print(f"\r{text:{self.width}}\r", end="", file=sys.stderr, flush=True)
        elif self.output:
            self.output.update({"text/plain": text}, raw=True)
        else:
            display = sys.modules["IPython.display"].display
            self.output = display({"text/plain": text}, raw=True, display_id=True)
        self.width = len(text)

    def clear(self) -> None:
        if self.width:
            self.write("")


@contextmanager
def progress(is_shown: bool = True) -> Iterator[Callable[[int, int | None, str, list[str]], None]]:
    line, start = Line(), time.monotonic()
    due = start + QUIET_SECONDS
    first: int | None = None

    def show(done: int, total: int | None, message: str, told: list[str]) -> None:
        nonlocal due, first
        for text in told:
            if text.startswith("warning: "):
                warnings.warn(text.removeprefix("warning: "), stacklevel=3)
            elif is_shown:
                print(text, file=sys.stdout if line.in_notebook else sys.stderr)
        if not is_shown or not total:
            return
        first, now = done if first is None else first, time.monotonic()
        if now >= due:
            from tqdm import tqdm

            due = now + REDRAW_SECONDS
            line.write(
                tqdm.format_meter(
                    done, total, now - start, 72, bar_format=FORM, postfix=message, initial=first
                )
            )

    try:
        yield show
    finally:
        line.clear()
