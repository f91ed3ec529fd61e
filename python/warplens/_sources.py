"""All that can be opened."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import IO, Any, Protocol, runtime_checkable

from ._engine import Held, shared
from ._errors import WarplensError, invalid
from ._launcher import Reply, run_task
from ._reading import File
from ._runs import RunReader


@runtime_checkable
class TorchProfiler(Protocol):
    def export_chrome_trace(self, path: str) -> Any: ...


OneSource = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | TorchProfiler
Source = OneSource | Iterable[OneSource]
"""A file or folder, bytes, a binary stream, or a finished `torch.profiler.profile`; or several, which are one run."""


def read_source(source: Source, reader: RunReader, summarise: bool | None = None) -> Held:
    """Paths are resolved by the command's own code, so both take the same."""
    profiles: list[Held] = []

    def read_run(call: dict[str, Any]) -> Reply:
        profiles.append(Held(reader.read(call, [it for it in parts if isinstance(it, File)])))
        return {"value": None}

    with ExitStack() as cleanup:
        parts = _named(list(_parts(source, cleanup)))
        paths = [it for it in parts if isinstance(it, str)]
        run_task(Held(shared.call("command", "start_opening", paths=paths, summarise=summarise)), read_run)
    return profiles[0]


def _named(parts: list[str | File]) -> list[str | File]:
    """Among several, a message must say which one it is about."""
    return [
        replace(it, name=f"source[{index}]") if len(parts) > 1 and isinstance(it, File) and it.name is None else it
        for index, it in enumerate(parts)
    ]


def _parts(source: object, cleanup: ExitStack) -> Iterator[str | File]:
    if isinstance(source, str | os.PathLike):
        yield os.path.expanduser(os.fsdecode(source))
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
        yield File(None, data, len(data))
    elif isinstance(source, io.TextIOBase):
        raise invalid("source", "a file that was opened as text", 'one that was opened with "rb"')
    elif hasattr(source, "read"):
        stream: Any = source
        name = getattr(stream, "name", None)
        yield File(name if isinstance(name, str) else None, stream, None)
    elif isinstance(source, TorchProfiler):
        path = os.path.join(cleanup.enter_context(TemporaryDirectory(prefix="warplens-")), "trace.json")
        _export(source, path)
        yield File("PyTorch’s profiler", path, os.path.getsize(path))
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        for each in source:
            yield from _parts(each, cleanup)
    else:
        raise invalid("source", type(source).__name__, "a path, bytes, a binary stream or a torch profiler")


def _export(profiler: TorchProfiler, path: str) -> None:
    try:
        profiler.export_chrome_trace(path)
    except (AssertionError, AttributeError, RuntimeError) as error:
        message = (
            "PyTorch’s profiler gave no trace. It must have finished recording, and it gives its trace only once: "
            f"if that was saved already, open the file. It said: {error!r}"
        )
        raise WarplensError(message, "invalid-input") from error
