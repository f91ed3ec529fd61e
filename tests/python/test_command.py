"""The command is written once, so these tests are about Python's launcher."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

OURS = [sys.executable, "-m", "warplens"]
NODE = ["node", Path(__file__).parents[2] / "pkg/dist/cli.js"]
RUNS = "made-up-h100.pt.trace.json.gz made-up-h100-slower.pt.trace.json.gz"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--help", 0),
        ("report - --markdown", 0),
        ("report nsys.sqlite --attach report.ncu-rep", 0),
        ("report job", 0),
        (f"compare {RUNS} --fail-kernel-above 5", 1),
        (f"devices --catalogue {Path(__file__).parents[2] / 'examples/devices.yaml'}", 0),
        ("occupancy --arch sm_80 --block-size 0", 2),
        ("report missing.json", 2),
    ],
)
def test_it_does_what_it_does_in_node(fixtures, line, status):
    def outcome(command):
        trace = (fixtures / "pytorch.json").read_bytes()
        result = subprocess.run([*command, *line.split()], cwd=fixtures, input=trace, capture_output=True)
        return result.returncode, result.stdout.decode(), result.stderr.decode()

    ours = outcome(OURS)
    assert ours == outcome(NODE)
    assert ours[0] == status


def test_a_reader_that_has_left_does_not_change_the_exit_code(fixtures):
    args = [*OURS, "compare", *RUNS.split(), "--fail-kernel-above", "5"]
    with subprocess.Popen(args, cwd=fixtures, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert b"Error" not in command.stderr.read()
    assert command.returncode == 1


@pytest.mark.parametrize(("ending", "status"), [("", 0), ("kill -TERM $PPID", 128 + signal.SIGTERM)])
def test_an_export_by_nsys_leaves_nothing_behind(fixtures, tmp_path, ending, status):
    nsys, temporary = tmp_path / "nsys", tmp_path / "temporary"
    nsys.write_text(f'#!/bin/sh\ncp "{fixtures}/nsys.sqlite" "$5"\n{ending}\n')
    nsys.chmod(0o755)
    temporary.mkdir()
    (tmp_path / "run.nsys-rep").write_text("made up")
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "TMPDIR": str(temporary)}
    result = subprocess.run([*OURS, "report", tmp_path / "run.nsys-rep"], env=env, capture_output=True)
    assert (result.returncode, b"scale" in result.stdout) == (status, status == 0)
    assert list(temporary.iterdir()) == []


def test_serve_gives_out_only_what_it_was_given(fixtures):
    def get(path, **headers):
        with closing(HTTPConnection(address.hostname, address.port)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read()

    args = [*OURS, "serve", "--port", "0", fixtures / "pytorch.json"]
    with subprocess.Popen(args, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[-1])
            assert get("/profile/pytorch.json") == (200, (fixtures / "pytorch.json").read_bytes())
            paths = ["/", "/profile/nsys.sqlite", "/..%2fnotebook.js", "/%00"]
            assert [get(path)[0] for path in paths] == [200, 404, 404, 404]
            assert get("/", host="made-up.example")[0] == 403
        finally:
            server.terminate()
