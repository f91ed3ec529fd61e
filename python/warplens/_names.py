"""The engine names its fields in camelCase, and Python in snake_case."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

# Where one of these holds a mapping, its keys are data, such as the ids of metrics, and stay as they are.
KEYED_BY_DATA = frozenset({"metrics", "stalls", "label", "unit", "description"})


@cache
def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


@cache
def camel_case(name: str) -> str:
    return re.sub("_([a-z])", lambda letter: letter[1].upper(), name)


def from_engine(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [from_engine(each) for each in value]
    if isinstance(value, dict):
        return {snake_case(key): each if _is_data(key, each) else from_engine(each) for key, each in value.items()}
    return value


def to_engine(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [to_engine(each) for each in value]
    if isinstance(value, Mapping):
        return {camel_case(key): each if _is_data(key, each) else to_engine(each) for key, each in value.items()}
    return value


def _is_data(key: str, value: object) -> bool:
    return key in KEYED_BY_DATA and isinstance(value, Mapping)
