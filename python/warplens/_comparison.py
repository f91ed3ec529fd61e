from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._engine import shared
from ._errors import RegressionError, WarplensError
from ._opening import open
from ._profile import KERNELS_SHOWN, Profile
from ._sources import Source

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from . import model


class Comparison(dict[str, Any]):
    """What changed from one run to the next. It is a dict, with the keys of `warplens.model.Comparison`."""

    _text: str
    _markdown: str

    def check(self) -> Self:
        """Raises a `RegressionError`, with the reason, if the new run is past a threshold."""
        if self["gate"] is None:
            message = "There is nothing to check. Give compare() a threshold, such as fail_step_above_pct=5."
            raise WarplensError(message, "invalid-input")
        if self["gate"]["has_failed"]:
            raise RegressionError(self["gate"]["message"], "regression")
        return self

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_markdown_(self) -> str:
        return self._markdown


def compare(base: Profile | Source, new: Profile | Source, /, **options: Unpack[model.CompareOptions]) -> Comparison:
    """What changed, kernel by kernel. Each side is a profile or anything that opens as one, such as a saved report."""
    base, new = _opened(base), _opened(new)
    comparison = Comparison(_call("compare", base, new, options=options))
    comparison._text = comparison_report(base, new, limit=KERNELS_SHOWN, **options)
    comparison._markdown = comparison_report(base, new, format="markdown", limit=KERNELS_SHOWN, **options)
    return comparison


def comparison_report(
    base: Profile | Source,
    new: Profile | Source,
    /,
    *,
    format: model.ReportFormat = "text",
    limit: int | None = None,
    **options: Unpack[model.CompareOptions],
) -> str:
    """The result of `compare` as text, JSON, Markdown, CSV or HTML."""
    return _call("comparison_report", base, new, options=options, format={"format": format, "limit": limit})


def compare_kernels(
    base: Profile | Source, new: Profile | Source, /, **options: Unpack[model.KernelPairOptions]
) -> model.KernelComparison:
    """Two kernels or launches, metric by metric. Both may be of one profile."""
    return _call("compare_kernels", base, new, options=options)


def kernel_comparison_report(
    base: Profile | Source,
    new: Profile | Source,
    /,
    *,
    format: model.ReportFormat = "text",
    **options: Unpack[model.KernelPairOptions],
) -> str:
    """The result of `compare_kernels` in those formats."""
    return _call("kernel_comparison_report", base, new, options=options, format={"format": format})


def _opened(side: Profile | Source) -> Profile:
    return side if isinstance(side, Profile) else open(side)


def _call(name: str, base: Profile | Source, new: Profile | Source, **arguments: object) -> Any:
    base, new = _opened(base), _opened(new)
    return shared.call("profiles", name, base=base._held.handle, next=new._held.handle, **arguments)
