"""Lets pip build the Python package from its sources, as from a git URL.

The web page and the notebook's views take Node.js to build. Without it, the package has everything but those two.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

NODE_STEPS = [["scripts/install.mjs"], ["scripts/build.mjs"], ["scripts/python.mjs", "assets"]]


def build_wheel(*args: Any, **kwargs: Any) -> str:
    # A source distribution has no package.json, and brings the views already built.
    if Path("package.json").exists():
        node = shutil.which("node")
        if not (node and all(subprocess.call([node, *step]) == 0 for step in NODE_STEPS)):
            print("warplens is built without its web page and views, which need Node.js 20.19.", file=sys.stderr)
    return maturin.build_wheel(*args, **kwargs)
