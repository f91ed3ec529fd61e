from __future__ import annotations

from typing import TYPE_CHECKING

from ._engine import shared

if TYPE_CHECKING:
    from . import model


def describe_device(name: str) -> model.DeviceInfo:
    """What a product name, target, PCI id, acronym or IP version is. An error lists the nearest names."""
    return shared.call("devices", "describe", device=name)


def search_devices(query: str = "") -> list[model.DeviceEntry]:
    """The products and architectures that fit, or all of them without a query."""
    return shared.call("devices", "search", query=query)


def find_instructions(device: str, query: str = "") -> list[model.Instruction]:
    """A device's known instructions whose name holds every word of the query."""
    return shared.call("devices", "find_instructions", device=device, query=query)
