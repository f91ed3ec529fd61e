from typing import Any

version: str

class Failure(Exception):
    """Its one argument is a dict with the code, the message, the field and the reason."""

class Engine:
    def answer(self, request: str, buffers: list[bytes]) -> Any: ...
    def adopt(self, other: Engine, profile: int, registry: int | None) -> int: ...
