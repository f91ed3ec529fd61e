from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from ._engine import Held, shared
from ._errors import invalid
from ._profile import Profile
from ._progress import OnProgress
from ._registry import SectionRegistry, handle_of
from ._runs import RunReader
from ._sources import Source, read_source

if TYPE_CHECKING:
    from . import model


def open(
    source: Source,
    *,
    device: str | None = None,
    detail: model.Detail | None = None,
    libraries: Sequence[str] | None = None,
    registry: SectionRegistry | None = None,
    executor: Executor | None = None,
    summarise: bool | None = None,
    on_progress: OnProgress | None = None,
) -> Profile:
    """Reads a profile, or the files of one run. The format is recognised by content.

    Args:
        source: A file or folder, bytes, a binary stream, a finished torch profiler, or a list of these.
        device: The GPU, for a profile that does not name its own.
        detail: "kernels" leaves out what the host did and the memory, which is faster.
        libraries: Python packages that are not your own code, such as transformers.
        registry: The sections to show. Default: the built-in ones.
        executor: Reads the ranks. Its workers must have warplens, and see the same paths.
        summarise: Whether to keep only the totals of each rank. Default: with an executor, or more than 32 files.
        on_progress: Is told the bytes read and their total. Default: a line in a terminal or a notebook.
    """
    if executor is not None and not isinstance(executor, Executor):
        raise invalid("executor", type(executor).__name__, "an Executor, such as Dask’s client.get_executor()")
    if executor is not None and summarise is None:
        summarise = True
    reader = RunReader(device, detail, handle_of(registry), executor, on_progress)
    profile = Profile(read_source(source, reader, summarise), registry)
    if libraries is not None:
        profile.set_libraries(libraries)
    return profile


def open_rows(rows: model.LaunchRows, *, device: str | None = None, registry: SectionRegistry | None = None) -> Profile:
    """Makes a profile of launches that another program has already read."""
    handle = shared.call("reading", "open_rows", rows=rows, device=device, registry=handle_of(registry))
    return Profile(Held(handle), registry)
