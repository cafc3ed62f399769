"""The live lab, in a notebook's cell."""

import base64
import html
import json
from importlib.resources import files
from pathlib import Path

from . import _core
from ._crossing import PathName
from ._model import Model
from ._run import Run, Study

STUDY_PANELS = "setup error path distractor neurons parameters curves halving length table"
"""Compare's other panels are about the site's gallery, which a wheel does not hold."""


class Lab:
    """The lab on a run, a model or a study, as one page that needs no server and no Python.

    `show` names the panels and controls to keep, as in `<wire-lab>`. The page holds the data that
    the network learned from.
    """

    def __init__(self, shown: Run | Model | Study, show: str | None = None):
        if isinstance(shown, Study):
            parts = [_core.study_work(json.dumps(shown.result), shown._data).encode()]
            show = show or STUDY_PANELS
        elif isinstance(shown, Run | Model):
            model = shown.model if isinstance(shown, Run) else shown
            parts = [model._saved.work(model._data).encode(), model._checkpoint]
        else:
            raise ValueError(f"Lab: takes a run, a model or a study, not a {type(shown).__name__}")
        script = files("wirelab") / "built" / "lab.js"
        if not script.is_file():
            raise RuntimeError("This wirelab was built without its page. Install it from a wheel.")
        addresses = " ".join(f"data:;base64,{base64.b64encode(part).decode()}" for part in parts)
        panels = f' show="{html.escape(show)}"' if show else ""
        self.html = (
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>wirelab</title>'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<body style="margin: 0"><wire-lab autoplay{panels} checkpoint="{addresses}"></wire-lab>'
            f"<script>{script.read_text(encoding='utf-8')}</script><script>{FIT}</script>"
        )
        """The whole page."""

    def save(self, path: PathName) -> None:
        """Writes the page, which opens offline."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 760px; border: 0"
        return (
            f'<iframe title="wirelab" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
        )


FIT = """
new ResizeObserver(() => {
  if (frameElement) frameElement.style.height = `${Math.ceil(document.body.scrollHeight)}px`;
}).observe(document.body);
"""
