from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._engine import Held, shared
from ._names import to_engine

if TYPE_CHECKING:
    from typing_extensions import Self

    from . import model


class SectionRegistry:
    """Sections, well-known metrics and terminologies. A new one has our terminologies and nothing else."""

    def __init__(self) -> None:
        self._held = Held(shared.call("registry", "create", is_builtin=False))

    @classmethod
    def builtin(cls) -> Self:
        """A new registry that holds our sections and well-known metrics."""
        registry = cls()
        registry._held = Held(shared.call("registry", "create", is_builtin=True))
        return registry

    def register_section(self, section: Mapping[str, object]) -> None:
        """Also takes a section file as `json.load` reads it. If this id is registered already, that section stays."""
        self._call("register_section", section=json.dumps(to_engine(section)))

    def get_sections(self) -> list[model.SectionData]:
        return self._call("sections")

    def get_all_launch_metrics(self) -> list[str]:
        return self._call("launch_metrics")

    def get_all_counter_metrics(self) -> list[str]:
        return self._call("counter_metrics")

    def get_counter_aggregations(self) -> dict[str, model.Aggregation]:
        return dict(self._call("counter_aggregations"))

    def get_section_system_prompt(self, title: str) -> str | None:
        return self._call("system_prompt", title=title)

    def register_well_known_metric(self, role: str, ids: str | Iterable[str]) -> None:
        self._call("register_well_known_metric", role=role, ids=[ids] if isinstance(ids, str) else list(ids))

    def get_well_known_metric_ids(self, role: str) -> list[str]:
        return self._call("well_known_metric_ids", role=role)

    def get_well_known_metric_id(self, role: str, available: Iterable[str]) -> str | None:
        return self._call("well_known_metric_id", role=role, available=list(available))

    def register_terminology(self, id: str, terminology: Mapping[str, object]) -> None:
        """Replaces a terminology with the same id."""
        self._call("register_terminology", id=id, terminology=terminology)

    def get_terminologies(self) -> dict[str, model.Terminology]:
        return dict(self._call("terminologies"))

    def _call(self, request: str, /, **arguments: object) -> Any:
        return shared.call("registry", request, registry=self._held.handle, **arguments)


def handle_of(registry: SectionRegistry | None) -> int | None:
    """No handle stands for the built-in sections."""
    return None if registry is None else registry._held.handle


def is_table_visible(table: Mapping[str, object], available: Iterable[str]) -> bool:
    """True when every required row is available."""
    return shared.call("registry", "is_table_visible", table=table, available=list(available))
