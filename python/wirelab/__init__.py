"""A lab that shows how a neural network's wiring decides what it can compute."""

from ._boards import generate
from ._lab import Lab
from ._model import Model, load
from ._run import Run, Study, run

__all__ = ["Lab", "Model", "Run", "Study", "generate", "load", "run"]
