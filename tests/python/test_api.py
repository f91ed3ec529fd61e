import gc
import io
import pickle
import signal
import sys
import threading
from pathlib import Path

import pytest

import warplens
from warplens._engine import Engine


def code_of(job):
    with pytest.raises(warplens.WarplensError) as caught:
        job()
    return caught.value.code


def test_every_kind_of_source_gives_the_same(fixtures):
    path = fixtures / "pytorch.json"

    class Profiler:
        def export_chrome_trace(self, to):
            Path(to).write_bytes(path.read_bytes())

    expected = warplens.open(path).kernels()
    assert expected[0]["launch_count"] == 2
    for source in [str(path), [path], iter([path]), path.read_bytes(), io.BytesIO(path.read_bytes()), Profiler()]:
        assert warplens.open(source).kernels() == expected


def test_a_database_opens_from_anywhere(fixtures, tmp_path):
    path = fixtures / "nsys.sqlite"
    odd = tmp_path / "a?b#c%20.sqlite"
    odd.write_bytes(path.read_bytes())
    for source in [odd, path.read_bytes(), fixtures / "nsys.sqlite.gz"]:
        assert warplens.open(source).summary()["launch_count"] == 3
    assert list(tmp_path.iterdir()) == [odd]


def test_names_that_are_data_stay_as_they_are():
    metrics = {"SQ_WAVES": 1, "myCounter": 2, "sm__cycles_active.avg": 3}
    profile = warplens.open_rows({"launches": [{"name": "myKernel_a", "duration_ns": 5, "metrics": metrics}]})
    launch = profile.launch(0)
    assert launch["name"] == "myKernel_a"
    assert launch["metrics"].items() >= metrics.items()


def test_errors_have_codes_and_python_names(fixtures):
    assert code_of(lambda: warplens.open(b"Hello")) == "not-a-profile"
    assert code_of(lambda: warplens.open(fixtures / "missing.json")) == "invalid-input"
    assert code_of(lambda: warplens.open(7)) == "invalid-input"
    assert code_of(lambda: warplens.open(io.StringIO("{}"))) == "invalid-input"
    assert code_of(lambda: warplens.open([fixtures / "pytorch.json", fixtures / "nsys.sqlite"])) == "mixed-runs"
    with pytest.raises(warplens.WarplensError, match=r"^block_size: found") as caught:
        warplens.occupancy(arch="sm_90", block_size=float("nan"))
    assert pickle.loads(pickle.dumps(caught.value)).field == "block_size"
    with pytest.raises(warplens.WarplensError, match=r"unknown field `block_sise`.*`registers_per_thread`"):
        warplens.occupancy(arch="sm_90", block_sise=256)


def test_likely_mistakes_are_explained():
    with pytest.raises(warplens.WarplensError, match="found dict, expected a path"):
        warplens.open({"traceEvents": []})
    with pytest.raises(warplens.WarplensError, match=r"caf.*not valid UTF-8"):
        warplens.open("caf\udce9.json")
    with pytest.raises(warplens.WarplensError, match="read_bytes"):
        warplens.load_catalogue(Path("devices.json"))
    with pytest.raises(warplens.WarplensError, match="`block_size`"):
        warplens.occupancy_batch({"blocksize": [256]}, arch="sm_90")


def test_a_recording_that_could_not_be_saved_does_not_start(tmp_path):
    for name, value in [("path", tmp_path), ("schedule", print), ("on_trace_ready", print)]:
        with pytest.raises(warplens.WarplensError, match=f"^{name}: found"):
            warplens.record(**{name: value})


def test_occupancy_of_one_kernel_and_of_many():
    kernel = {"device": "H100 PCIe", "block_size": 256}
    assert warplens.occupancy(**kernel, registers_per_thread=88)["occupancy_pct"] == 25
    batch = warplens.occupancy_batch({"registers_per_thread": range(32, 100, 56)}, **kernel)
    assert (batch["active_blocks"], batch["occupancy_pct"]) == ([8, 2], [100, 25])


def test_check_raises_with_the_reason(fixtures, tmp_path):
    base = warplens.open(fixtures / "made-up-h100.pt.trace.json.gz")
    saved = tmp_path / "baseline.json"
    saved.write_text(base.report(format="json"), encoding="utf-8")
    assert warplens.compare(saved, base, fail_kernel_above_pct=5).check()["gate"]["has_failed"] is False
    slower = warplens.compare(saved, fixtures / "made-up-h100-slower.pt.trace.json.gz", fail_kernel_above_pct=5)
    with pytest.raises(warplens.RegressionError, match="5%"):
        slower.check()
    assert code_of(warplens.compare(base, base).check) == "invalid-input"


def test_a_profile_follows_its_registry(fixtures):
    registry = warplens.SectionRegistry()
    profile = warplens.open(fixtures / "report.ncu-rep", registry=registry)
    rows = [{"id": "gpu__time_duration.sum", "label": "Time"}]
    registry.register_section({"id": "mine", "title": "Mine", "tables": [{"rows": rows}]})
    assert [section["title"] for section in profile.sections(0)] == ["Mine"]


def test_a_profile_shows_its_overview_and_is_freed(fixtures):
    with warplens.open(fixtures / "made-up-training-rank0.pt.trace.json.gz") as profile:
        assert "The GPU waits for the data loader" in repr(profile)
        with pytest.raises(TypeError, match="one process"):
            pickle.dumps(profile)
    assert code_of(profile.summary) == "freed"

    handle = warplens.open(fixtures / "pytorch.json")._held.handle
    gc.collect()
    assert code_of(lambda: warplens._engine.shared.call("profiles", "outline", profile=handle)) == "invalid-input"


@pytest.mark.parametrize("name", ["pytorch.json", "job"])
def test_progress_ends_at_the_total(fixtures, name):
    told = []
    warplens.open(fixtures / name, on_progress=lambda *both: told.append(both))
    assert told == sorted(told)
    assert told[-1][0] == told[-1][1] > 0


def test_ctrl_c_stops_a_reading_that_would_never_end():
    class Endless:
        chunks = 0

        def read(self, size):
            self.chunks += 1
            if self.chunks == 3:
                signal.raise_signal(signal.SIGINT)
            return b'{"traceEvents": [' if self.chunks == 1 else b'{"ph": "M"},' * 1000

    with pytest.raises(KeyboardInterrupt):
        warplens.open(Endless())


def test_other_threads_run_while_the_engine_works():
    engine = warplens._core.Engine()
    engine.answer('{"reading": {"beginFiles": {}}}', [])
    engine.answer('{"reading": {"beginFile": {"reading": 1}}}', [])
    events = b'{"traceEvents": [' + b'{"ph": "X", "cat": "kernel", "name": "k", "ts": 1, "dur": 1},' * 20_000
    go, order = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), order.append("other thread")))
    other.start()
    # Python itself now never takes the GIL from this thread, so only the engine can let the other one run.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        engine.answer('{"reading": {"feed": {"reading": 1, "bytes": {"buffer": 0}}}}', [events])
        order.append("engine")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert order == ["other thread", "engine"]


def test_a_large_file_is_read_in_parts_and_gives_the_same_as_a_stream(fixtures, monkeypatch):
    path, joined, progress = fixtures / "long/damaged.json", [], []
    call = Engine.call

    def watched(engine, topic, name, /, **arguments):
        answer = call(engine, topic, name, **arguments)
        if name == "join_part":
            joined.append(answer)
        return answer

    monkeypatch.setattr(Engine, "call", watched)
    monkeypatch.setattr("warplens._runs.cores", lambda: 3)
    alone = warplens.open(io.BytesIO(path.read_bytes())).report(format="json")
    assert joined == []
    assert warplens.open(path, on_progress=lambda loaded, _: progress.append(loaded)).report(format="json") == alone
    assert max(joined) > 8_000_000
    assert progress == sorted(progress)
    assert progress[-1] == path.stat().st_size
