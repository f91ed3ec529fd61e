"""Reads the files of one run into the shared engine."""

import json
import sys
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from ._engine import Engine, shared
from ._parts import cores
from ._progress import OnProgress, shown_progress
from ._ranks import Packing, pack_in_threads, pack_with
from ._reading import File, read_files


@dataclass(frozen=True)
class RunReader:
    device: str | None = None
    detail: str | None = None
    registry: int | None = None
    executor: Executor | None = None
    on_progress: OnProgress | None = None

    def read(self, call: dict[str, Any], more_files: Sequence[File] = ()) -> int:
        """Carries out the command's call `open`, and returns the profile's handle."""
        files = [File(it["name"], it["path"] or sys.stdin.buffer, it["size"]) for it in call["files"]]
        with shown_progress() as show:
            return self._read([*files, *more_files], call, self.on_progress or show)

    def _read(self, files: list[File], call: dict[str, Any], on_progress: OnProgress) -> int:
        total = None if any(file.size is None for file in files) else sum(file.size or 0 for file in files)
        loaded = 0

        def count(size: int) -> None:
            nonlocal loaded
            # A file that could not be packed is read twice.
            loaded = min(loaded + size, total or loaded + size)
            on_progress(loaded, total)

        detail = self.detail or call["detail"]
        packing = Packing(shared.catalogues, detail, summarise=call["ranks"] == "summarised")
        if self.executor is not None:
            files = pack_with(self.executor, packing, files, count)
        elif call["ranks"] != "inTurn":
            files = pack_in_threads(packing, files, count)
        # An engine of its own lets other threads go on asking theirs, and frees everything if the reading fails.
        engine, registry = Engine(shared.catalogues), None
        if self.registry is not None:
            state = shared.send({"registry": {"state": {"registry": self.registry}}})["registry"]["state"]
            registry = engine.call("profiles", "restore_registry", state=json.dumps(state))
        device = self.device or call["device"]
        profile = read_files(engine, files, count, registry=registry, detail=detail, device=device, threads=cores())
        return shared.adopt(engine, profile, self.registry)
