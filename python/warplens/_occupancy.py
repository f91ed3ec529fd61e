"""The occupancy calculator, for a kernel that need not have run."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypedDict

from ._engine import shared
from ._errors import invalid
from ._names import camel_case
from ._registry import SectionRegistry, handle_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import model


class OccupancyBatch(TypedDict):
    """Each list has one entry for each row of the columns."""

    active_blocks: list[int]
    active_warps: list[int]
    occupancy_pct: list[float]
    is_upper_bound: bool


def occupancy(
    *, terminology: str | None = None, registry: SectionRegistry | None = None, **config: Unpack[model.OccupancyConfig]
) -> model.Occupancy:
    """How many blocks of a kernel are resident on one multiprocessor, and what stops more."""
    return shared.call("calculator", "occupancy", config=config, words=_words(terminology, registry))


def occupancy_advice(
    *, terminology: str | None = None, registry: SectionRegistry | None = None, **config: Unpack[model.OccupancyConfig]
) -> model.Advice:
    """The best block size, the dynamic shared memory still free, the nearest cliffs and the what-if curves."""
    return shared.call("calculator", "advice", config=config, words=_words(terminology, registry))


def occupancy_chart(
    *,
    title: str | None = None,
    terminology: str | None = None,
    registry: SectionRegistry | None = None,
    **config: Unpack[model.OccupancyConfig],
) -> str:
    """The what-if curves, the device's limits and the kernel's use, as one self-contained HTML file."""
    return shared.call("reports", "chart", config=config, words=_words(terminology, registry), title=title)


def occupancy_on_devices(**config: Unpack[model.OccupancyConfig]) -> list[model.PortedKernel]:
    """The kernel on every known product. Across vendors its registers are unknown, so those are upper bounds."""
    return shared.call("calculator", "on_other_devices", config=config)


def occupancy_batch(columns: Mapping[str, Iterable[float]], **config: Unpack[model.OccupancyConfig]) -> OccupancyBatch:
    """`occupancy` for many kernels on one GPU. Each column, all of one length, takes the place of that input."""
    given = [(camel_case(name), _numbers(name, values)) for name, values in columns.items()]
    batch = shared.call("calculator", "batch", config=config, columns=given)
    return {
        "active_blocks": array("I", batch["active_blocks"]).tolist(),
        "active_warps": array("I", batch["active_warps"]).tolist(),
        "occupancy_pct": array("d", batch["occupancy_pct"]).tolist(),
        "is_upper_bound": batch["is_upper_bound"],
    }


def _numbers(name: str, values: Iterable[float]) -> array[float]:
    try:
        return array("d", iter(values))
    except TypeError:
        raise invalid(name, "something else", "a list of numbers") from None


def _words(terminology: str | None, registry: SectionRegistry | None) -> dict[str, object]:
    return {"terminology": terminology, "registry": handle_of(registry)}
