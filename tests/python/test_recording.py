"""These need a real PyTorch, which is too large to install for every run. docs/testing.md says how."""

import gzip
import json

import pytest

import warplens

torch = pytest.importorskip("torch")


def train(step, count):
    model = torch.nn.Linear(8, 8)
    for _ in range(count):
        model(torch.ones(4, 8)).sum().backward()
        step()


@pytest.mark.parametrize(
    ("schedule", "numbers"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"skip": 2, "steps": 2}, [2, 3]),
        ({"steps": 1}, [0]),
        ({"skip": 3, "steps": 9}, [3, 4, 5]),
    ],
)
def test_the_trace_has_the_steps_and_all_that_we_use(tmp_path, schedule, numbers):
    path = tmp_path / "traces/run.json.gz"
    with warplens.record(path, **schedule) as run:
        train(run.step, 5)
    events = json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]
    names = {event["name"] for event in events}
    assert sorted(name for name in names if name.startswith("ProfilerStep")) == [f"ProfilerStep#{n}" for n in numbers]
    assert {"nn.Module: Linear_0", "[memory]"} <= names
    assert any("Input Dims" in event.get("args", {}) for event in events)
    assert run.profile.summary()["format"] == "kineto"


def test_asking_too_early_says_so():
    with warplens.record() as run, pytest.raises(warplens.WarplensError, match="Nothing has been recorded"):
        _ = run.profile
    assert run.profile is run.profile


def test_a_finished_profiler_opens_once():
    with torch.profiler.profile() as profiler:
        train(lambda: None, 1)
    assert warplens.open(profiler).summary()["format"] == "kineto"
    with pytest.raises(warplens.WarplensError, match="only once"):
        warplens.open(profiler)
