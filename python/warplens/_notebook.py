"""What a notebook shows of a profile."""

from importlib.util import find_spec
from typing import Any
from uuid import uuid4

from ._engine import Held
from ._launcher import BUILT

SCRIPT = BUILT / "notebook.js"


class Display:
    """The views while the kernel runs, and a static overview for whoever reads the saved notebook.

    These are two outputs, since JupyterLab shows an error, and no other form of an output, for a widget whose kernel
    is gone. The views hide the overview for as long as they are there.
    """

    def __init__(self, profile: Held) -> None:
        self._profile = profile
        self._widget: Any = None

    def show(self, text: str, markdown: str) -> None:
        from IPython import get_ipython
        from IPython.display import display

        if not hasattr(get_ipython(), "kernel"):
            print(text)
        elif lack := _lack():
            display({"text/plain": text, "text/markdown": f"{markdown}\n*{lack}*"}, raw=True)
        else:
            from ._widget import Views

            self._widget = self._widget or Views(self._profile, overview_class=f"warplens-{uuid4().hex}")
            overview = f'<div class="{self._widget.overview_class}">\n\n{markdown}\n</div>'
            display({"text/plain": text, "text/markdown": overview}, raw=True)
            display(self._widget)


def _lack() -> str | None:
    if not SCRIPT.is_file():
        return "This copy of warplens was built without its views. Build it on a machine that has Node.js."
    if find_spec("anywidget") is None:
        return "For the interactive views, run `pip install anywidget` and reload this page."
    return None
