"""The data folder that later releases test their migrations on."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support import BUILD, ROOT, Client
from support.command import environment

pytestmark = pytest.mark.release_only

# These have rows only while something is about to be done, or with snapshots in a bucket.
IDLE_TABLES = {"changes", "debts", "notices", "dropped_files", "dropped_objects", "bucket"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "data"
    script = ROOT / "scripts/make-data-folder.sh"
    subprocess.run([script, folder], env=environment({"MILLRACE_BUILD": BUILD}), check=True)
    return Client(folder)


def test_the_made_folder_has_every_kind_that_the_api_describes(made):
    schemas = made.cli("api", "GET", "/api/openapi.json").json["components"]["schemas"]
    documents = made.cli("export", "--json").json["documents"]
    nodes = [node for each in documents for node in each.get("nodes", [])]
    found = {
        "Item": {each["kind"] for each in documents},
        "Connection": {each["type"] for each in documents if each["kind"] == "connection"},
        "Source": {each["source"]["type"] for each in documents if "source" in each},
        "Destination": {node["to"]["type"] for node in nodes if "to" in node},
    }
    assert found == {name: set(schemas[name]["discriminator"]["mapping"]) for name in found}
    fields = {"schedule", "contract", "pushmail", "notify", "production_engine", "unfinished"}
    assert fields <= set(re.findall(r'"(\w+)":', json.dumps(documents)))


def test_the_made_folder_has_rows_in_every_table_of_the_catalog(made):
    with closing(sqlite3.connect(made.address / "catalog.db")) as catalog:

        def values(query):
            return {value for [value] in catalog.execute(query)}

        tables = values("SELECT name FROM sqlite_schema WHERE type = 'table'")
        assert {name for name in tables if not values(f"SELECT 1 FROM {name}")} <= IDLE_TABLES
        assert values("SELECT status FROM runs") == {"SUCCESS", "FAILURE"}
        assert values("SELECT version FROM item_versions") >= {1, 2, 3}
        assert values("SELECT count(*) FROM snapshots GROUP BY datasource_id") >= {1, 2}
        assert len(values("SELECT id FROM users")) > 1


def test_the_made_folder_survives_a_backup(made, tmp_path):
    documents = made.cli("export", "--json").json["documents"]
    made.cli("backup", tmp_path / "backup.zip", "--with-key")
    copy = Client(tmp_path / "copy")
    assert "enable --restored" in copy.cli("restore", tmp_path / "backup.zip").stdout
    assert copy.cli("export", "--json").json["documents"] == documents
    copy.settle_restored()
    assert copy.cli("doctor").stderr == ""
    assert "restored from a backup" in copy.cli("show", "Sample/Morning").stdout
    copy.cli("enable", "--restored")
    assert "restored from a backup" not in copy.cli("show", "Sample/Morning").stdout
