"""Records with PyTorch's profiler. PyTorch is imported only here, and only when a recording starts."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ._errors import WarplensError, invalid
from ._opening import open
from ._profile import Profile

if TYPE_CHECKING:
    from typing_extensions import Self


class Recording:
    """What `record` returns."""

    def __init__(self, path: Path | None, skip: int, steps: int | None, options: dict[str, Any]) -> None:
        if path is None:
            # It goes when Python collects this recording.
            self._folder = TemporaryDirectory(prefix="warplens-")
            path = Path(self._folder.name, "trace.json")
        self._path, self._skip, self._steps, self._options = path, skip, steps, options
        self._is_saved = False
        self._profiler: Any = None

    def __enter__(self) -> Self:
        from torch import profiler

        # Better to fail here than after the run.
        self._path.parent.mkdir(parents=True, exist_ok=True)
        settings = {"record_shapes": True, "with_stack": True, "profile_memory": True, **self._options}
        # Without a schedule, PyTorch marks no steps.
        self._profiler = profiler.profile(schedule=self._action, on_trace_ready=self._save, **settings)
        self._profiler.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._profiler.__exit__(*error)

    def step(self) -> None:
        """Call this at the end of each step."""
        if self._profiler is None:
            raise WarplensError("Call step() inside the block of `with warplens.record() as run:`.", "invalid-input")
        self._profiler.step()

    @cached_property
    def profile(self) -> Profile:
        """What was recorded. It is read when it is first asked for."""
        if not self._is_saved:
            message = "Nothing has been recorded yet. Ask after the with block, and run more steps than it skips."
            raise WarplensError(message, "invalid-input")
        return open(self._path)

    def _action(self, step: int) -> Any:
        from torch.profiler import ProfilerAction

        recorded = step - self._skip + 1
        if recorded == self._steps:
            return ProfilerAction.RECORD_AND_SAVE
        if recorded < 0 or (self._steps is not None and recorded > self._steps):
            return ProfilerAction.NONE
        # The profiler's own start is slow, so it happens in the last step that is skipped.
        return ProfilerAction.WARMUP if recorded == 0 else ProfilerAction.RECORD

    def _save(self, profiler: Any) -> None:
        profiler.export_chrome_trace(str(self._path))
        self._is_saved = True


def record(
    path: str | os.PathLike[str] | None = None, *, skip: int = 0, steps: int | None = None, **options: Any
) -> Recording:
    """Records the work in a `with` block, with all that warplens can use.

    Args:
        path: Where to keep the trace. It is compressed if its name ends in `.gz`. Default: a temporary file.
        skip: How many steps to leave out at the start.
        steps: How many steps to record. Default: all that follow.
        options: For `torch.profiler.profile`, such as `with_stack=False`.
    """
    if skip < 0:
        raise invalid("skip", skip, "a whole number from 0")
    if steps is not None and steps < 1:
        raise invalid("steps", steps, "a whole number from 1")
    if taken := options.keys() & {"schedule", "on_trace_ready"}:
        raise invalid(min(taken), "one of your own", "none, as record() sets it from skip, steps and path")
    file = None if path is None else Path(path).expanduser()
    # PyTorch would only log that it could not save, and the folder's older traces would be opened.
    if file is not None and file.is_dir():
        raise invalid("path", f"the folder {file}", f"a file, such as {file / 'run.json.gz'}")
    return Recording(file, skip, steps, options)
