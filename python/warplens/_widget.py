"""The views in a notebook. They run in the browser, and send the engine's own requests to the kernel."""

from typing import Any

from anywidget import AnyWidget
from traitlets import Int, Unicode

from . import _core
from ._engine import Held, shared
from ._notebook import SCRIPT

# Reading one takes an SQLite engine, which the notebook's script leaves out.
NO_DATABASES = "A database cannot be added here. Use attach() or compare() in Python."


class Views(AnyWidget):
    _esm = SCRIPT.read_text(encoding="utf-8")
    profile = Int().tag(sync=True)
    overview_class = Unicode().tag(sync=True)

    def __init__(self, profile: Held, overview_class: str) -> None:
        super().__init__(profile=profile.handle, overview_class=overview_class)
        # A cell such as `warplens.open(path)` leaves no other reference to its profile.
        self._held = profile
        self.on_msg(self._reply)

    def __repr__(self) -> str:
        return "The views of warplens need a running kernel."

    def _reply(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self.send({"id": message["id"], **self._outcome(message["request"], buffers)})

    def _outcome(self, request: str, buffers: list[memoryview]) -> dict[str, object]:
        if not self._held.free.alive:
            return {"error": {"code": "freed", "message": "This profile was freed. Open it again to use it."}}
        try:
            response = shared.answer(request, [bytes(buffer) for buffer in buffers])
        except _core.Failure as failure:
            return {"error": failure.args[0]}
        if response.get("reading", {}).get("endFile") is not None:
            return {"error": {"code": "invalid-input", "message": NO_DATABASES}}
        return {"result": response}
