"""The ranks of one job are read at the same time, by an executor, and then joined from their packed results."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass
from threading import Event

from ._engine import Engine
from ._errors import WarplensError
from ._parts import cores
from ._reading import HEAD_BYTES, File, OnBytes, read_files

# Beyond this, memory and the disk give out before the processor does.
MOST_THREADS = 8
SECONDS_BETWEEN_PROGRESS = 0.1


@dataclass(frozen=True)
class Packing:
    """How to read a rank. It may be sent to another machine."""

    catalogues: tuple[bytes, ...]
    detail: str | None
    summarise: bool


def pack_rank(packing: Packing, file: File, on_bytes: OnBytes = lambda _: None) -> bytes | None:
    """A bad file, or one of another kind, gives nothing.

    Whether that is an error depends on the other files, so whoever joins them reads it again.
    """
    engine = Engine(packing.catalogues)

    def pack(part: File, on_bytes: OnBytes) -> bytes | None:
        try:
            profile = read_files(engine, [part], on_bytes, detail=packing.detail)
        except WarplensError:
            return None
        packed: bytes | None = engine.call("profiles", "pack", profile=profile, summarise=packing.summarise)
        return packed

    with file.open() as stream:
        head = File(file.name, stream.read(HEAD_BYTES), None)
    return pack(head, lambda _: None) and pack(file, on_bytes)


def pack_in_threads(packing: Packing, files: Sequence[File], on_bytes: OnBytes) -> list[File]:
    """The same run, with every trace replaced by its packed result."""
    stopping, loaded = Event(), [0] * len(files)

    def pack(index: int, file: File) -> File:
        def count(size: int) -> None:
            if stopping.is_set():
                raise KeyboardInterrupt
            loaded[index] += size

        return file if file.size is None else _replaced(file, pack_rank(packing, file, count))

    threads = ThreadPoolExecutor(min(cores(), MOST_THREADS))
    try:
        jobs = [threads.submit(pack, *each) for each in enumerate(files)]
        told = 0
        for job in jobs:
            is_done = False
            while not is_done:
                is_done = bool(wait([job], SECONDS_BETWEEN_PROGRESS).done)
                total = sum(loaded)
                on_bytes(total - told)
                told = total
            job.result()
        return [job.result() for job in jobs]
    finally:
        stopping.set()
        threads.shutdown(cancel_futures=True)


def pack_with(executor: Executor, packing: Packing, files: Sequence[File], on_bytes: OnBytes) -> list[File]:
    """As `pack_in_threads`, wherever the executor runs its work. Trying again after a lost worker is up to it."""
    results = list(files)
    jobs: dict[Future[bytes | None], int] = {}
    try:
        for index, file in enumerate(files):
            if file.size is not None:
                # A worker has another working folder.
                data = os.path.abspath(file.data) if isinstance(file.data, str) else file.data
                jobs[executor.submit(pack_rank, packing, File(file.name, data, file.size))] = index
        for job in as_completed(jobs):
            file = files[jobs[job]]
            try:
                results[jobs[job]] = _replaced(file, job.result())
            except Exception as error:
                message = f"{file.name or 'A rank'}: the executor could not read it: {error!r}"
                raise WarplensError(message, "crashed") from error
            on_bytes(file.size or 0)
        return results
    finally:
        for job in jobs:
            job.cancel()


def _replaced(file: File, packed: bytes | None) -> File:
    return file if packed is None else File(file.name, packed, len(packed))
