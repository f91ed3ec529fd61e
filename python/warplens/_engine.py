"""The engine's protocol, as Python sees it. The requests themselves are declared in Rust, in src/engine/requests."""

import json
import math
import numbers
import os
import re
import weakref
from array import array
from collections.abc import Mapping
from typing import Any

from . import _core
from ._errors import WarplensError, error_of, invalid
from ._names import camel_case, from_engine, to_engine

# How Python holds a byte of a file's name that is not UTF-8.
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Engine:
    """Holds what was opened, and answers one request at a time. Other threads run meanwhile."""

    def __init__(self, catalogues: tuple[bytes, ...] = ()) -> None:
        self._core = _core.Engine()
        self.catalogues: tuple[bytes, ...] = ()
        """The files that were loaded, which another engine needs in order to know the same GPUs."""
        for file in catalogues:
            self.load_catalogue(file)

    def load_catalogue(self, file: bytes) -> str:
        contents: str = self.call("catalogues", "load", file=file)
        self.catalogues += (file,)
        return contents

    def call(self, topic: str, name: str, /, **arguments: object) -> Any:
        """Makes a request, with all names in snake_case."""
        name = camel_case(name)
        return from_engine(self.send({topic: {name: to_engine(arguments)}})[topic][name])

    def send(self, request: Mapping[str, object]) -> Any:
        buffers: list[bytes] = []
        text = json.dumps(_encoded(request, "request", buffers))
        try:
            return self.answer(text, buffers)
        except _core.Failure as failure:
            raise error_of(failure.args[0]) from None

    def answer(self, request: str, buffers: list[bytes]) -> Any:
        """For a request that is already encoded. It raises the engine's own `Failure`."""
        return self._core.answer(request, buffers)

    def adopt(self, other: "Engine", profile: int, registry: int | None) -> int:
        """Takes a profile over from another engine, and returns its new handle."""
        return self._core.adopt(other._core, profile, registry)


def _encoded(value: object, name: str, buffers: list[bytes]) -> object:
    """As JSON can hold it, with bytes and arrays moved out into `buffers`."""
    if isinstance(value, str) and LONE_SURROGATE.search(value):
        raise WarplensError(f"{value!a} is not valid UTF-8. If it is a file’s name, rename the file.", "invalid-input")
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {key: _encoded(each, key, buffers) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_encoded(each, name, buffers) for each in value]
    if isinstance(value, bytes | bytearray | memoryview | array):
        buffers.append(bytes(value))
        return {"buffer": len(buffers) - 1}
    # These also take NumPy's numbers. As in JavaScript, 256.0 is a whole number.
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        real = float(value)
        if real.is_integer() and abs(real) < 2**53:
            return int(real)
        # JSON has no NaN, and its `null` in that place would mean "unknown".
        return real if math.isfinite(real) else str(real)
    raise invalid(name, type(value).__name__, "a number, a string, a list or a dict")


shared = Engine()
"""The one behind the functions of the package."""


class Held:
    """An object in the shared engine. If it is not freed, it goes when Python collects this."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self.free = weakref.finalize(self, shared.call, "objects", "free", handle=handle)
        self.free.atexit = False

    @property
    def handle(self) -> int:
        if not self.free.alive:
            raise WarplensError("This profile was freed. Open it again to use it.", "freed")
        return self._handle

    def __reduce__(self) -> tuple[Any, ...]:
        # In another process, the same handle would name something else.
        raise TypeError('This lives in one process. Send report(format="json"), which opens like a profile.')


def bytes_of(file: str | bytes) -> bytes:
    if isinstance(file, os.PathLike):
        raise invalid("file", "a path", "the file’s text or bytes, as from path.read_bytes()")
    return file.encode() if isinstance(file, str) else file
