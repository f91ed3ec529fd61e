"""Python has every answer that JavaScript has, and gives the same."""

import json
import math
import re
from pathlib import Path

import pytest

import warplens
from warplens._names import KEYED_BY_DATA


@pytest.fixture(scope="module")
def javascript(fixtures):
    return json.loads((fixtures / "answers.json").read_text(encoding="utf-8"))


def snake(name):
    return re.sub("([A-Z])", r"_\1", name).lower()


def in_snake_case(value, key=None):
    if isinstance(value, list):
        return [in_snake_case(each) for each in value]
    if isinstance(value, dict) and key not in ("metrics", "stalls"):
        return {snake(key): in_snake_case(each, key) for key, each in value.items()}
    return value


def assert_same(ours, theirs, place):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys(), place
        for key in theirs:
            assert_same(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(theirs, list):
        assert isinstance(ours, list) and len(ours) == len(theirs), place
        for at, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{place}[{at}]")
    elif isinstance(ours, float) and theirs is not None:
        # WebAssembly has its own logarithm, whose last digit may differ.
        assert math.isclose(ours, theirs, rel_tol=1e-12), place
    else:
        assert ours == theirs, place


def assert_same_answers(target, answers, fixtures, place):
    def value_of(arg):
        if isinstance(arg, dict) and "profile" in arg:
            return warplens.open(fixtures / arg["profile"])
        return (
            (fixtures / arg["bytes"]).read_bytes() if isinstance(arg, dict) and "bytes" in arg else in_snake_case(arg)
        )

    for answer in answers:
        where = f"{place}: {answer['name']}{answer['args']}"
        try:
            function = getattr(target, snake(answer["name"]))
            result = function(*map(value_of, answer["args"]), **in_snake_case(answer.get("options", {})))
        except warplens.WarplensError as error:
            expected = answer.get("error", {})
            assert (error.code, error.field or "") == (expected.get("code"), snake(expected.get("field") or "")), where
        else:
            assert "error" not in answer, where
            expected = in_snake_case(answer["result"])
            is_map = isinstance(expected, dict) and expected.keys() == {"map"}
            assert_same(result, dict(expected["map"]) if is_map else expected, where)


def test_nothing_is_missing(javascript):
    def python_name(name):
        return name if name[0].isupper() else snake(name).replace("open_profile", "open")

    for owner, names in javascript["members"].items():
        target = getattr(warplens, owner) if owner else warplens
        assert [name for name in names if not hasattr(target, python_name(name))] == []


def test_every_answer_of_a_profile_is_compared(javascript):
    answered = {it["name"] for answers in javascript["profiles"].values() for it in answers if "result" in it}
    assert answered == set(javascript["members"]["Profile"])


def test_profiles(javascript, fixtures, monkeypatch):
    # A file's name is in its warnings.
    monkeypatch.chdir(fixtures)
    for name, answers in javascript["profiles"].items():
        assert_same_answers(warplens.open(name), answers, fixtures, name)


def test_registries_and_catalogues(javascript, fixtures):
    for name, answers in javascript["classes"].items():
        assert_same_answers(getattr(warplens, name).builtin(), answers, fixtures, name)


def test_functions(javascript, fixtures):
    assert_same_answers(warplens, javascript["package"], fixtures, "warplens")


def test_every_mapping_with_data_for_keys_is_known():
    model = (Path(__file__).parents[2] / "pkg/src/model.ts").read_text(encoding="utf-8")
    fields = set(re.findall(r"(\w+)\??: (?:\{ \[key in string\]|TextData)", model))
    assert "metrics" in fields
    assert fields <= KEYED_BY_DATA
