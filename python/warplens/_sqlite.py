"""Runs the engine's queries on an SQLite database."""

import math
import sqlite3
from array import array
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ._engine import Engine

NULL_INTEGER = -(2**63)
NULL_TEXT = 2**32 - 1
STEPS_BETWEEN_SIGNAL_CHECKS = 1_000_000


def answer_queries(engine: Engine, reading: int, path: str) -> None:
    # As it is immutable, SQLite takes no lock and writes nothing beside it.
    with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.text_factory = lambda text: text.decode(errors="replace")
        # Python sees Ctrl-C only while it runs Python code.
        database.set_progress_handler(lambda: None, STEPS_BETWEEN_SIGNAL_CHECKS)
        while query := engine.call("reading", "next_query", reading=reading):
            try:
                rows = database.execute(query["sql"]).fetchall()
            except sqlite3.Error as error:
                if str(error) == "interrupted":
                    raise KeyboardInterrupt from None
                engine.call("reading", "refuse_query", reading=reading, cause=str(error))
            else:
                columns = [_column(kind, [row[at] for row in rows]) for at, kind in enumerate(query["columns"])]
                engine.call("reading", "answer_query", reading=reading, columns=columns)


def _column(kind: str, cells: Sequence[Any]) -> dict[str, object]:
    if kind == "integer":
        return {"integers": array("q", map(_integer, cells))}
    if kind == "real":
        return {"reals": array("d", map(_real, cells))}
    known: dict[str, int] = {}
    indexes = array("I", (NULL_TEXT if cell is None else known.setdefault(str(cell), len(known)) for cell in cells))
    return {"texts": {"texts": list(known), "indexes": indexes}}


def _integer(cell: object) -> int:
    if isinstance(cell, float) and abs(cell) < 2**63:
        return round(cell)
    return cell if isinstance(cell, int) else NULL_INTEGER


def _real(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return math.nan
