import os
import shutil
import signal
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import cloudpickle
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import warplens


@pytest.fixture(scope="module")
def expected(fixtures):
    return warplens.open(fixtures / "job").report(format="json")


def test_summaries_name_the_straggler_that_whole_traces_do(fixtures):
    files = [fixtures / f"job/rank-{rank}.json" for rank in range(40)]
    summarised, whole = warplens.open(files), warplens.open(files, summarise=False)
    assert [it.summary()["record_count"] for it in (summarised, whole)] == [40 * 2, 40 * 8]
    assert summarised.ranks() == whole.ranks()
    assert whole.ranks()["straggler"] == 21


def test_summaries_keep_their_format_and_refuse_a_step(fixtures):
    profile = warplens.open(fixtures / "job")
    assert profile.summary()["format"] == "kineto"
    for ask in [profile.kernels, profile.idle, lambda **scope: profile.report(kernels=scope)]:
        with pytest.raises(warplens.WarplensError, match="summarise=False"):
            ask(step=2)


@pytest.mark.parametrize("other", ["job/rank-0.json", "nsys.sqlite"])
def test_a_file_that_summaries_cannot_take_is_named(fixtures, other):
    with pytest.raises(warplens.WarplensError, match=rf"{other}.*without summarising"):
        warplens.open([fixtures / "job/rank-0.json", fixtures / other], summarise=True)


def test_unreadable_bytes_are_named_by_their_place(fixtures):
    [warning] = warplens.open([fixtures / "job/rank-0.json", b"Killed"]).summary()["warnings"]
    assert "source[1]" in warning["message"]


def test_other_processes_give_the_same(fixtures, expected):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert warplens.open(fixtures / "job", executor=executor).report(format="json") == expected


class DieAtFifthRank(WorkerPlugin):
    """The first worker to start its fifth rank is killed, as by a lack of memory."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 5 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_dask_cluster_gives_the_same_though_a_worker_is_killed(fixtures, expected, tmp_path):
    # The workers cannot import this file.
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(processes=True, local_directory=tmp_path, **settings) as cluster, Client(cluster) as client:
        client.register_plugin(DieAtFifthRank(tmp_path / "killed"))
        profile = warplens.open(fixtures / "job", executor=client.get_executor())
    assert (tmp_path / "killed").exists()
    assert profile.report(format="json") == expected


def test_an_unreadable_rank_is_named(fixtures, tmp_path):
    job = shutil.copytree(fixtures / "job", tmp_path / "job")
    (job / "rank-17.json").write_text("Killed")
    with ThreadPoolExecutor(2) as executor:
        profile = warplens.open(job, executor=executor)
    [skipped, missing] = profile.summary()["warnings"]
    assert "rank-17.json" in skipped["message"]
    assert missing["message"] == "Rank 17 is missing."
    assert "Rank 17 is missing" in profile.ranks()["warning"]


def test_a_rank_that_the_executor_loses_is_named(fixtures):
    class Losing(ThreadPoolExecutor):
        def submit(self, function, packing, file):
            is_lost = file.name.endswith("rank-17.json")
            return super().submit(lambda: 1 / 0 if is_lost else function(packing, file))

    with Losing(2) as executor, pytest.raises(warplens.WarplensError, match=r"rank-17\.json.*ZeroDivisionError"):
        warplens.open(fixtures / "job", executor=executor)
