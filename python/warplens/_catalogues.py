"""Catalogue files. Each is given as its text or its bytes, and not as a path."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._engine import Held, bytes_of, shared

if TYPE_CHECKING:
    from typing_extensions import Self

    from . import model


def load_catalogue(file: str | bytes) -> str:
    """Adds a device file of ours, or ocloc's or rocRoller's, to what every later call knows. Says what it held."""
    return shared.load_catalogue(bytes_of(file))


class _Catalogue:
    def __init__(self, request: str, **arguments: object) -> None:
        self._held = Held(shared.call("catalogues", request, **arguments))

    def _call(self, request: str, /, **arguments: object) -> Any:
        return shared.call("catalogues", request, catalogue=self._held.handle, **arguments)


class IntelCatalogue(_Catalogue):
    """The devices that Intel's offline compiler supports, as `ocloc query SUPPORTED_DEVICES` lists them."""

    @classmethod
    def builtin(cls) -> Self:
        return cls("intel_builtin")

    @classmethod
    def from_yaml(cls, yaml: str | bytes) -> Self:
        return cls("intel_from_yaml", file=bytes_of(yaml))

    @classmethod
    def from_devices(cls, devices: Sequence[Mapping[str, object]], library: str = "ocloc") -> Self:
        return cls("intel_from_devices", library=library, devices=devices)

    @classmethod
    def merge(cls, *catalogues: IntelCatalogue) -> Self:
        """The union as one block, without repeats, in ocloc's order."""
        return cls("intel_merge", catalogues=[each._held.handle for each in catalogues])

    @classmethod
    def concat(cls, *catalogues: IntelCatalogue) -> Self:
        """Every block as it is, one after another."""
        return cls("intel_concat", catalogues=[each._held.handle for each in catalogues])

    def to_yaml(self) -> str:
        return self._call("intel_to_yaml")

    def devices(self) -> list[model.IntelDeviceMatch]:
        return self._call("intel_devices")

    def lookup(self, query: str) -> list[model.IntelDeviceMatch]:
        """By PCI id (`0x56a0`), acronym, group or IP version."""
        return self._call("intel_lookup", query=query)


class ArchitectureCatalogue(_Catalogue):
    """Capabilities and instructions by target, such as `gfx90a:sramecc+`. A new one is empty."""

    def __init__(self) -> None:
        super().__init__("create_architectures")

    @classmethod
    def builtin(cls) -> Self:
        catalogue = cls()
        catalogue._call("add_builtin_architectures")
        return catalogue

    def load(self, file: str | bytes) -> Self:
        """Reads rocRoller's YAML or MessagePack. Its targets replace ours of the same name."""
        self._call("load_architectures", file=bytes_of(file))
        return self

    def to_yaml(self) -> str:
        return self._call("architectures_to_yaml")

    def to_message_pack(self) -> bytes:
        return self._call("architectures_to_message_pack")

    def targets(self) -> list[str]:
        return self._call("targets")

    def add_capability(self, target: str, name: str, value: int = 0) -> None:
        self._call("add_capability", target=target, name=name, value=value)

    def has_capability(self, target: str, name: str) -> bool:
        """True by presence, whatever the value."""
        return self.get_capability(target, name) is not None

    def get_capability(self, target: str, name: str) -> int | None:
        return self._call("capability", target=target, name=name)

    def capabilities(self, target: str) -> list[model.Capability]:
        return self._call("capabilities", target=target)

    def add_instruction(self, target: str, instruction: Mapping[str, object]) -> None:
        self._call("add_instruction", target=target, instruction=instruction)

    def has_instruction(self, target: str, name: str) -> bool:
        return self.get_instruction(target, name) is not None

    def get_instruction(self, target: str, name: str) -> model.Instruction | None:
        return self._call("instruction", target=target, name=name)

    def instructions(self, target: str) -> list[model.Instruction]:
        return self._call("instructions", target=target)

    def is_inline_constant(self, target: str, constant: model.Constant) -> bool | None:
        """As in `{"f32": 0.5}`. `None` for a target that is not AMD's from gfx8 on."""
        return self._call("is_inline_constant", target=target, constant=constant)

    def scale_block_sizes(self, target: str) -> list[int]:
        return self._call("scale_block_sizes", target=target)

    def scale_types(self, target: str) -> list[model.ScaleType]:
        return self._call("scale_types", target=target)
