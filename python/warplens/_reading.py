"""Feeds files to an engine, which does no I/O of its own."""

import io
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from ._engine import Engine
from ._parts import read_ahead
from ._sqlite import answer_queries

# Small enough to stay in the processor's cache, and for Ctrl-C to arrive at once.
CHUNK_BYTES = 256 * 1024
# Enough to tell a file's format, and with it whether other threads can read parts of the rest.
HEAD_BYTES = 256 * 1024

OnBytes = Callable[[int], None]
"""Is told how many more bytes have been read. It may raise, to stop the reading."""


@dataclass(frozen=True)
class File:
    name: str | None
    data: str | bytes | IO[bytes]
    """A path, the bytes, or a stream."""
    size: int | None
    """A pipe or a stream has none, and can be read only once."""

    def open(self) -> AbstractContextManager[IO[bytes]]:
        if isinstance(self.data, str):
            return open(self.data, "rb")
        return nullcontext(io.BytesIO(self.data) if isinstance(self.data, bytes) else self.data)


def read_files(
    engine: Engine,
    files: Iterable[File],
    on_bytes: OnBytes,
    *,
    registry: int | None = None,
    detail: str | None = None,
    device: str | None = None,
    threads: int = 1,
) -> int:
    """Reads the files of one run, and returns the handle of their profile."""
    reading = engine.call("reading", "begin_files", registry=registry, detail=detail)
    for file in files:
        _read(engine, reading, file, on_bytes, detail, threads)
    profile: int = engine.call("reading", "finish", reading=reading, registry=registry, device=device)
    return profile


def _read(engine: Engine, reading: int, file: File, on_bytes: OnBytes, detail: str | None, threads: int) -> None:
    seekable_bytes = file.size if isinstance(file.data, str) else None
    engine.call("reading", "begin_file", reading=reading, name=file.name, seekable_bytes=seekable_bytes)
    loaded = 0

    def count(size: int) -> None:
        nonlocal loaded
        loaded += size
        on_bytes(size)

    def feed(stream: IO[bytes], until: int) -> bool:
        """Returns whether there is more, and it is wanted."""
        while loaded < until:
            chunk = stream.read(min(CHUNK_BYTES, until - loaded))
            is_more_wanted = chunk and engine.call("reading", "feed", reading=reading, bytes=chunk)
            count(len(chunk))
            if not is_more_wanted:
                return False
        return True

    with file.open() as stream:
        if feed(stream, HEAD_BYTES):
            plan = engine.call("reading", "plan_parts", reading=reading, fed_bytes=loaded) if threads > 1 else []
            with closing(read_ahead(file.open, plan, detail, threads)) as parts:
                for part, packed in parts:
                    if packed is not None:
                        count(engine.call("reading", "join_part", reading=reading, packed=packed))
                        stream.seek(loaded)
                    feed(stream, part.stop)
            feed(stream, sys.maxsize)
    while (database := engine.call("reading", "end_file", reading=reading)) is not None:
        if not database:
            answer_queries(engine, reading, str(file.data))
            continue
        # Before Python 3.11, SQLite opens only files.
        with TemporaryDirectory(prefix="warplens-") as folder:
            Path(folder, "unpacked").write_bytes(database)
            answer_queries(engine, reading, str(Path(folder, "unpacked")))
    # The rest of a file may not have been needed.
    on_bytes(max(0, (file.size or 0) - loaded))
