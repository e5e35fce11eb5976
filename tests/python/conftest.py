import json
import subprocess
import sys

import pytest


@pytest.fixture(scope="session", autouse=True)
def tables(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENDLORE_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.fixture
def command(tmp_path):
    """Runs the command that the wheel installs, and gives its JSON."""

    def run(*arguments):
        line = [sys.executable, "-m", "endlore", *map(str, arguments), "--json", "--quiet"]
        return json.loads(subprocess.run(line, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout)

    return run
