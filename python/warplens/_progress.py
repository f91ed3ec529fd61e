import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

OnProgress = Callable[[int, int | None], None]
"""Is told the bytes that have been read, and their total if that is known."""

# A reading that is over sooner shows nothing.
SECONDS_BETWEEN_LINES = 0.5


@contextmanager
def shown_progress() -> Iterator[OnProgress]:
    """Keeps one line up to date in a terminal or a notebook, and removes it at the end. A log gets nothing."""
    is_watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    line, shown_at = "", time.monotonic()

    def show(loaded_bytes: int, total_bytes: int | None) -> None:
        nonlocal line, shown_at
        if is_watched and time.monotonic() - shown_at > SECONDS_BETWEEN_LINES:
            line = f"Reading… {100 * loaded_bytes // total_bytes}%" if total_bytes else "Reading…"
            shown_at = time.monotonic()
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
