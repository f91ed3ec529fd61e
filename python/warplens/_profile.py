from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._engine import Held, shared
from ._notebook import Display
from ._progress import OnProgress
from ._registry import SectionRegistry, handle_of
from ._runs import RunReader
from ._sources import Source, read_source

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from . import model

KERNELS_SHOWN = 10


class Profile:
    """An open profile. Its answers are plain lists and dicts, and stay valid after `free()`.

    A `scope` narrows an answer, as in `step=5`, `rank=3` or `range_ns=(0, 1e6)`.
    """

    def __init__(self, held: Held, registry: SectionRegistry | None) -> None:
        self._held = held
        self._registry = registry
        self._display = Display(held)

    def summary(self) -> model.Summary:
        """The format, the GPUs, the totals and the warnings."""
        return self._ask("summary")

    def kernels(self, **query: Unpack[model.KernelQuery]) -> list[model.KernelTotals]:
        """One row for each name, most time first."""
        return self._ask("kernels", query=query)

    def launch(self, index: int) -> model.Launch:
        """Launches count from 0, in file order."""
        return self._ask("launch", launch=index)

    def sections(self, index: int, **options: Unpack[model.SectionOptions]) -> list[model.SectionView]:
        """The sections that have data for a launch, ready to draw."""
        return self._ask("sections", launch=index, options=options)

    def overview(self, *, terminology: str | None = None) -> model.Overview:
        """How the GPUs spent their time, what cost most, and the findings."""
        return self._ask("overview", terminology=terminology)

    def findings(self, **options: Unpack[model.FindingOptions]) -> list[model.Finding]:
        """What to fix, most time at stake first."""
        return self._ask("findings", options=options)

    def steps(self, **scope: Unpack[model.Scope]) -> model.RunSteps:
        """The steps in order, and the steady one split into phases."""
        return self._ask("steps", scope=scope)

    def breakdown(self, by: model.Breakdown, **scope: Unpack[model.Scope]) -> list[model.BreakdownRow]:
        """Kernel time by step, phase, annotation, module, function, operator or category."""
        return self._ask("breakdown", by=by, scope=scope)

    def kernels_of_row(self, by: model.Breakdown, name: str, **scope: Unpack[model.Scope]) -> list[model.KernelShare]:
        """The kernels of the row of `breakdown(by)` that has this name."""
        return self._ask("kernels_of_row", by=by, name=name, scope=scope)

    def call_tree(self, options: model.TreeOptions | None = None, **scope: Unpack[model.Scope]) -> list[model.TreeNode]:
        """Kernel time by call path. Each node is followed by those under it."""
        return self._ask("call_tree", options=options or {}, scope=scope)

    def kernels_of_node(
        self, id: int, options: model.TreeOptions | None = None, **scope: Unpack[model.Scope]
    ) -> list[model.KernelShare]:
        """The kernels under a node of the tree that the same options and scope gave."""
        return self._ask("kernels_of_node", node=id, options=options or {}, scope=scope)

    def callers(self, kernel: int, **scope: Unpack[model.Scope]) -> list[model.Caller]:
        """The call paths that launch the kernel with this `id`, most time first."""
        return self._ask("callers", kernel=kernel, scope=scope)

    def idle(self, **scope: Unpack[model.Scope]) -> list[model.IdleRow]:
        """Why the GPUs were idle. The rows add up to the idle time."""
        return self._ask("idle", scope=scope)

    def shapes(self, **scope: Unpack[model.Scope]) -> list[model.ShapeRow]:
        """Each operator and shape, with its rates against the GPU's peaks."""
        return self._ask("shapes", scope=scope)

    def collectives(self, **scope: Unpack[model.Scope]) -> list[model.CollectiveRow]:
        """The collectives by kind and size, with their bandwidths."""
        return self._ask("collectives", scope=scope)

    def ranks(self, **scope: Unpack[model.Scope]) -> model.Ranks:
        """How the ranks differ, how long each waited for the others, and which one they waited for."""
        return self._ask("ranks", scope=scope)

    def memory(self, **scope: Unpack[model.Scope]) -> model.Memory | None:
        """The peak of allocated memory and who held it then. `None` where allocations were not recorded."""
        return self._ask("memory", scope=scope)

    def roofline(self, index: int) -> model.Roofline | None:
        """`None` where the launch's counters do not give both its arithmetic and its memory traffic."""
        return self._ask("roofline", launch=index)

    def memory_chart(self, index: int) -> model.MemoryChart | None:
        """How much data a launch moved between the levels of memory. `None` without counters of traffic."""
        return self._ask("memory_chart", launch=index)

    def tool_advice(self, index: int) -> list[model.ToolAdvice]:
        """The results of Nsight Compute's own rules, as its report stores them."""
        return self._ask("tool_advice", launch=index)

    def source(self, index: int) -> model.KernelSource | None:
        """A launch's figures for each source line and instruction. `None` if the profile has none."""
        return self._ask("source", launch=index)

    def add_sources(self, files: Sequence[model.SuppliedSource]) -> None:
        """Supplies the text of source files that the profile only names."""
        self._ask("add_sources", files=files)

    def report(self, **options: Unpack[model.ReportOptions]) -> str:
        """A report as text, Markdown, CSV or HTML, or as JSON that opens again and serves as a baseline."""
        return self._ask("report", options=options)

    def occupancy_threads(self) -> list[model.OccupancyThread]:
        """The host threads of a CodeXL or RCP `.occupancy` file. It is empty for other formats."""
        return self._ask("occupancy_threads")

    def occupancy_record(self, thread_id: int, index: int) -> model.OccupancyRecord:
        """Every field of one row of such a file. `index` counts from 0 within the thread."""
        return self._ask("occupancy_record", thread_id=thread_id, index=index)

    def set_libraries(self, libraries: Sequence[str]) -> None:
        """Names Python packages that are not your own code, such as `transformers`."""
        self._ask("set_libraries", libraries=libraries)

    def set_device(self, name: str) -> None:
        """Says which GPU ran the kernels, by product or architecture. What the profile itself records stays."""
        self._ask("set_device", device=name)

    def attach(self, source: Source, *, on_progress: OnProgress | None = None) -> model.Attachment:
        """Gives launches the counters of another profile of the same program."""
        other = read_source(source, RunReader(registry=handle_of(self._registry), on_progress=on_progress))
        return shared.call("profiles", "attach", profile=self._held.handle, other=other.handle)

    def free(self) -> None:
        """Releases the memory without waiting for Python to. Calling it again does nothing."""
        self._held.free()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.free()

    def __repr__(self) -> str:
        if not self._held.free.alive:
            return "<warplens.Profile, freed>"
        return self.report(kernels={"limit": KERNELS_SHOWN}).rstrip()

    def _ipython_display_(self) -> None:
        self._display.show(repr(self), self.report(format="markdown", kernels={"limit": KERNELS_SHOWN}))

    def _ask(self, question: str, /, **arguments: object) -> Any:
        return shared.call("profiles", "ask", profile=self._held.handle, question={question: arguments})[question]
