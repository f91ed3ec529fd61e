import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def fixtures(tmp_path_factory):
    """Every made-up profile, a job of 40 ranks in `job`, a trace in `long`, and JavaScript's `answers.json`."""
    folder = tmp_path_factory.mktemp("fixtures")
    subprocess.run(["node", Path(__file__).with_name("javascript-answers.mjs"), folder], check=True)
    return folder
