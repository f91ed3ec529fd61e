import re
from typing import Any

from ._names import snake_case


class WarplensError(Exception):
    """What warplens raises. Programs should branch on `code`, and not on the message."""

    def __init__(self, message: str, code: str, field: str | None = None, reason: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        """The same as in JavaScript, such as `not-a-profile`."""
        self.field = field
        """The input at fault, such as `block_size`, if the error is known to be about one."""
        self.reason = reason
        """What is wrong with that input, without its name."""

    def __reduce__(self) -> tuple[Any, ...]:
        # An executor pickles errors.
        return type(self), (str(self), self.code, self.field, self.reason)


class RegressionError(WarplensError, AssertionError):
    """A run is slower than its base, by more than a threshold."""


def invalid(field: str, found: object, expected: str) -> WarplensError:
    reason = f"found {found}, expected {expected}"
    return WarplensError(f"{field}: {reason}", "invalid-input", field, reason)


def error_of(failure: dict[str, Any]) -> WarplensError:
    """The engine's failure, with the names of inputs as Python spells them."""
    field, reason = failure["field"], failure["reason"]
    if field is None:
        return WarplensError(failure["message"], failure["code"])
    # Other variants are values, which stay as they are. A column is named after an input.
    if re.match("(unknown|missing) field", reason) or field.startswith("columns["):
        reason = re.sub(r"`\w+`", lambda name: snake_case(name[0]), reason)
    return WarplensError(f"{snake_case(field)}: {reason}", failure["code"], snake_case(field), reason)
