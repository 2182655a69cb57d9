"""Starts the servers that each Playwright file needs, and runs it in Chromium."""

import json
import re

import pytest

from servers.mailpit import mailpit, mailpit_server  # noqa: F401
from servers.openssh import openssh_server, sftp  # noqa: F401
from servers.postgresql import postgres, postgres_server  # noqa: F401

pytestmark = pytest.mark.release_only


def test_journey(play, server, postgres):  # noqa: F811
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
    play("journey", SETUP_LINK=link, POSTGRESQL=json.dumps(postgres.document()))


def test_files_and_deliveries(play, server, sftp, mailpit):  # noqa: F811
    sftp.put("stock_1.csv", "part;held\nbolt;5\n")
    sftp.put("stock_2.csv", "part;held\nnut;2\n")
    server.admin.post("/api/apply", {"documents": [mailpit.document("Depot/mail")]})
    play("deliveries", SFTP=json.dumps(sftp.document()), SFTP_FOLDER=sftp.name)

    [delivered] = (sftp.path / "out").iterdir()
    assert re.fullmatch(r"held_\d{4}\.csv", delivered.name)
    assert sorted(delivered.read_text().split()) == ["bolt,5", "nut,2", "part,held"]
    assert [mail["To"] for mail in mailpit.messages()] == ["admin@example.com", "depot@example.com"]


def test_engines(play, postgres):  # noqa: F811
    postgres.create("stock", "part text, held int", ["bolt", 5], ["nut", 2])
    play("engines", POSTGRESQL=json.dumps(postgres.document()))
    assert postgres.sql("TABLE low_stock") == [["nut", "2"]]


@pytest.mark.parametrize("name", ["editor", "data", "text", "scripts", "automation"])
def test_pages(play, name):
    play(name)


def test_assistant(play, server):
    server.stop()
    server.variables["MILLRACE_ASSISTANT_TIME_LIMIT"] = 8
    server.start()
    play("assistant")


def test_accessibility(play, server):
    server.admin.cli("demo", "--no-serve")
    play("accessibility")
