"""Reads the parts of one large file on several threads. src/import/parts.rs says how the work is divided."""

import os
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from threading import Lock
from typing import IO

from ._engine import Engine

# Joining a part takes a fraction of the time of reading it, so more helpers would only wait for the joins.
MOST_HELPERS = 3


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_ahead(
    open_file: Callable[[], AbstractContextManager[IO[bytes]]],
    plan: list[dict[str, int]],
    detail: str | None,
    threads: int,
) -> Generator[tuple[range, bytes | None], None, None]:
    """Gives the parts in the file's order, each with what a helper made of it, if one got there first."""
    if not plan:
        return
    turn = Lock()

    def pack(part: range) -> bytes | None:
        with turn:
            stream.seek(part.start)
            data = stream.read(len(part))
        packed: bytes | None = Engine().call("reading", "read_part", bytes=data, detail=detail)
        return packed

    # It is opened once, since its path may come to name another file.
    with open_file() as stream:
        helpers = ThreadPoolExecutor(min(threads - 1, MOST_HELPERS))
        try:
            parts = [range(part["start"], part["end"]) for part in plan]
            jobs = {part: helpers.submit(pack, part) for part in parts}
            for part in sorted(parts, key=lambda part: part.start):
                job = jobs.pop(part)
                yield part, None if job.cancel() else job.result()
        finally:
            helpers.shutdown(cancel_futures=True)
