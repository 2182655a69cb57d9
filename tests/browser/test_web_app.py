"""Starts the servers that each Playwright file needs, and runs it in Chromium."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from servers.mailpit import mailpit, mailpit_server  # noqa: F401
from servers.openssh import openssh_server, sftp  # noqa: F401
from servers.postgresql import postgres, postgres_server  # noqa: F401
from support import BUILD, ROOT, Server, missing

pytestmark = pytest.mark.release_only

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


def play(name, server, **variables):
    variables |= server.admin.variables | {"FORCE_COLOR": 0, "RESULTS": BUILD / "browser" / name}
    environment = os.environ | {key: str(value) for key, value in variables.items()}
    command = ["npm", "test", "--silent", "--", f"{name}.spec.ts"]
    result = subprocess.run(command, cwd=HERE, env=environment, capture_output=True, text=True)
    if result.returncode != 0:
        pytest.fail(result.stdout + result.stderr, pytrace=False)


def test_journey(server, postgres):  # noqa: F811
    postgres.create("customers", "id int, region text", [1, "North"], [2, "South"])
    postgres.create(
        "orders",
        "number int, customer_id int, status text, quantity int, price numeric(8,2)",
        [10, 1, "delivered", 3, "19.99"],
        [11, 1, "delivered", 1, "1.00"],
        [12, 2, "cancelled", 7, "99.00"],
        [13, 2, "delivered", 5, "2.50"],
    )
    link = re.search(r"\S+/welcome#\S+", server.log)[0]
    play("journey", server, SETUP_LINK=link, POSTGRESQL=json.dumps(postgres.document()))


def test_files_and_deliveries(server, sftp, mailpit):  # noqa: F811
    sftp.put("stock_1.csv", "part;held\nbolt;5\n")
    sftp.put("stock_2.csv", "part;held\nnut;2\n")
    server.admin.post("/api/apply", {"documents": [mailpit.document("Depot/mail")]})
    play("deliveries", server, SFTP=json.dumps(sftp.document()), SFTP_FOLDER=sftp.name)

    [delivered] = (sftp.path / "out").iterdir()
    assert re.fullmatch(r"held_\d{4}\.csv", delivered.name)
    assert sorted(delivered.read_text().split()) == ["bolt,5", "nut,2", "part,held"]
    assert [mail["To"] for mail in mailpit.messages()] == ["admin@example.com", "depot@example.com"]


def test_engines(server, postgres):  # noqa: F811
    postgres.create("stock", "part text, held int", ["bolt", 5], ["nut", 2])
    play("engines", server, POSTGRESQL=json.dumps(postgres.document()))
    assert postgres.sql("TABLE low_stock") == [["nut", "2"]]


@pytest.mark.parametrize("name", ["editor", "data", "text", "scripts", "automation"])
def test_pages(server, name):
    play(name, server)


def test_assistant(server):
    server.stop()
    server.variables["MILLRACE_ASSISTANT_TIME_LIMIT"] = 5
    server.start()
    play("assistant", server)


def test_accessibility(server):
    server.admin.cli("demo", "--no-serve")
    play("accessibility", server)
