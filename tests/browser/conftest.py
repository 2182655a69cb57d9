import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT, Server, missing

HERE = Path(__file__).parent


@pytest.fixture
def server(tmp_path):
    if not (BUILD / "web/index.html").exists():
        missing("The web app is not built: BUILD_WEB is off.")
    if not shutil.which(os.environ.get("MILLRACE_CHROMIUM", "chromium")):
        missing("There is no chromium on PATH, and MILLRACE_CHROMIUM names none.")
    subprocess.run([ROOT / "scripts/install-npm.sh", HERE], check=True)
    own = Server(tmp_path)
    yield own
    own.stop()


@pytest.fixture
def play(server):
    """Runs a Playwright file in Chromium, with these variables in its environment."""

    def run(name, **variables):
        variables |= server.admin.variables | {
            "FORCE_COLOR": 0,
            "RESULTS": BUILD / "browser" / name,
        }
        environment = os.environ | {key: str(value) for key, value in variables.items()}
        command = ["npm", "test", "--silent", "--", f"{name}.spec.ts"]
        result = subprocess.run(command, cwd=HERE, env=environment, capture_output=True, text=True)
        if result.returncode != 0:
            pytest.fail(result.stdout + result.stderr, pytrace=False)

    return run
