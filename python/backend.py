"""Maturin, after a quick build of the script that `wirelab.Lab` shows, if a checkout has none."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import maturin
from maturin import *


def build_wheel(*arguments: Any, **options: Any) -> str:
    if not Path("python/wirelab/built/lab.js").exists():
        try:
            subprocess.run(["bash", "build.sh", "draft"], check=True, stdout=sys.stderr)
        except (OSError, subprocess.CalledProcessError) as cause:
            print(f"warning: this wirelab will have no Lab: {cause}", file=sys.stderr)
    return maturin.build_wheel(*arguments, **options)
