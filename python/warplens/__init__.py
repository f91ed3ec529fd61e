"""Opens GPU profiles, and shows what costs the time, why, where in your code, and what changed.

Answers are plain lists and dicts. Their types are in `warplens.model`, which only a type checker imports.
"""

from ._catalogues import ArchitectureCatalogue, IntelCatalogue, load_catalogue
from ._comparison import Comparison, compare, compare_kernels, comparison_report, kernel_comparison_report
from ._core import version as __version__
from ._devices import describe_device, find_instructions, search_devices
from ._errors import RegressionError, WarplensError
from ._occupancy import occupancy, occupancy_advice, occupancy_batch, occupancy_chart, occupancy_on_devices
from ._opening import open, open_rows
from ._profile import Profile
from ._recording import Recording, record
from ._registry import SectionRegistry, is_table_visible

__all__ = [
    "ArchitectureCatalogue",
    "Comparison",
    "IntelCatalogue",
    "Profile",
    "Recording",
    "RegressionError",
    "SectionRegistry",
    "WarplensError",
    "__version__",
    "compare",
    "compare_kernels",
    "comparison_report",
    "describe_device",
    "find_instructions",
    "is_table_visible",
    "kernel_comparison_report",
    "load_catalogue",
    "occupancy",
    "occupancy_advice",
    "occupancy_batch",
    "occupancy_chart",
    "occupancy_on_devices",
    "open",
    "open_rows",
    "record",
    "search_devices",
]
