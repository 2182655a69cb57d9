"""The commands that take rows in and give them out."""

import csv
import io
import subprocess

import pytest

from support import MILLRACE, require_module
from support.command import environment

MANY = "SELECT n, '=' || n AS text FROM range(12000) AS numbers(n)"


def test_only_a_table_is_cut(folder):
    table = folder.cli("sql", MANY)
    assert len(table.stdout.splitlines()) == 2 + 1000
    assert "first 1,000 rows" in table.stderr
    assert folder.cli("sql", MANY, "--format", "json").json[-1] == {"n": 11999, "text": "=11999"}
    rows = list(csv.reader(io.StringIO(folder.cli("sql", MANY, "--format", "csv").stdout)))
    assert (len(rows), rows[1]) == (1 + 12000, ["0", "=0"])
    assert "'=0" in folder.cli("sql", MANY, "--format", "csv", "--for-spreadsheet").stdout


def test_a_table_is_aligned_and_cannot_drive_the_terminal(folder):
    query = "-- a comment\nFROM (VALUES ('売上', 1.50), (chr(27) || '[2J', NULL)) AS t(name, price)"
    assert folder.cli("sql", query).stdout.splitlines() == [
        "name       price",
        "---------  -----",
        "売上        1.50",
        "\\u001b[2J   NULL",
    ]


def test_a_file_gets_the_format_of_its_name_and_survives_a_failure(folder, tmp_path):
    parquet = require_module("pyarrow.parquet")
    for name in ("r.csv", "r.PARQUET"):
        assert folder.cli("sql", "SELECT 7 AS n", "--output", tmp_path / name).stdout == ""
    assert parquet.read_table(tmp_path / "r.PARQUET").to_pylist() == [{"n": 7}]

    folder.cli("sql", "SELECT missing", "--output", tmp_path / "r.csv", status=1)
    assert (tmp_path / "r.csv").read_text().split() == ["n", "7"]
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_full_disk_is_a_failure_and_a_reader_that_leaves_is_none(folder, format):
    def status(redirection):
        script = f'set -o pipefail; "$@" {redirection}'
        command = ["bash", "-c", script, "-", MILLRACE, "sql", MANY, "--format", format]
        variables = environment(folder.client.variables)
        return subprocess.run(command, env=variables, capture_output=True).returncode

    assert (status("> /dev/full"), status("| true")) == (1, 0)


def test_import_takes_reading_options_as_flags(folder, tmp_path):
    (tmp_path / "stock.txt").write_text("sku;price\n12;1,5\n")
    options = ["--format", "csv", "--column-types", "sku=VARCHAR", "--description", "In stock"]
    imported = folder.cli("import", tmp_path / "stock.txt", "--as", "~/", *options)
    assert imported.stdout == f"{folder / 'stock'}: 1 row written\n"
    assert folder.value("SELECT sku FROM stock") == "12"
    assert folder.item("stock")["description"] == "In stock"

    folder.cli("import", "-", "--as", "~/piped", stdin="n\n1\n2\n")
    assert folder.value("SELECT count(*) FROM piped") == 2


@pytest.mark.parametrize(("name", "message"), [("lost.csv", "No such file"), ("", "is a folder")])
def test_import_names_a_file_that_it_cannot_read(folder, tmp_path, name, message):
    assert message in folder.cli("import", tmp_path / name, "--as", "~/x", status=1).stderr


def test_push_keeps_every_digit(folder):
    columns = [{"name": "id", "type": "INTEGER"}, {"name": "amount", "type": "DECIMAL(30,10)"}]
    folder.save(
        {"kind": "datasource", "path": "~/t", "source": {"type": "written", "columns": columns}}
    )
    for _ in range(2):
        folder.cli("push", "~/t", "-", "--idempotency-key", "k", stdin='[{"id": 1, "amount": 1}]')
    assert folder.value("SELECT count(*) FROM t") == 1
    broken = folder.cli("push", "~/t", "-", stdin='[{"id": 2},\n{id: 3}]', status=1)
    assert "stdin:2: This is not one JSON array" in broken.stderr
    rows = '[{"id": 1, "amount": 12345678901234567890.0123456789}]'
    folder.cli("push", "~/t", "-", "--mode", "upsert", "--keys", "id", stdin=rows)
    assert folder.rows("FROM t") == [[1, "12345678901234567890.0123456789"]]


def test_push_tells_its_warnings_and_waits_for_what_it_sets_off(folder):
    folder.apply("""
        {kind: datasource, path: ~/t, source: {type: written}}
        ---
        {kind: datasource, path: ~/d, source: {type: derived, sql: FROM t}}
    """)
    folder.cli("push", "~/t", "-", stdin='[{"a": 1, "b": 1}, {"a": 1, "b": 2}]')
    rows = '[{"a": 1, "b": 2, "c": 3}]'
    pushed = folder.cli("push", "~/t", "-", "--mode", "upsert", "--keys", "a,b", stdin=rows)
    assert pushed.stdout == folder.expand("~/t: 1 row written\n~/d: 2 rows written\n")
    assert "Warning: " in pushed.stderr and '"c"' in pushed.stderr


def test_a_dry_import_changes_nothing(folder):
    folder.upload("t", "n\n1\n")
    tried = folder.cli("import", "-", "--as", "~/t", "--dry-run", stdin="n\n1\n2\n")
    assert "Rows: 1 before, 2 after, 1 added, 0 removed" in tried.stdout
    assert folder.rows("FROM t") == [[1]]


def test_snapshots_diff_and_rollback(folder):
    folder.table("t", "FROM (VALUES (1, 'a'), (2, 'b')) AS t(id, name)")
    folder.table(
        "t", "SELECT *, true AS flag FROM (VALUES (2, 'B'), (3, 'c'), (4, 'd')) t(id, name)"
    )
    newer, older = folder.cli("snapshots", "~/t", "--json").json["items"]
    assert folder.cli("snapshots", "~/t").stdout.splitlines()[2].endswith("yes")

    difference = folder.cli("diff", "~/t", "--keys", "id").stdout
    assert "Column added: flag BOOLEAN" in difference
    assert "Rows: 2 before, 3 after, 2 added, 1 removed, 1 changed" in difference
    counting = ["sql", 'SELECT count(*) FROM "~/t"', "--json"]
    assert folder.cli(*counting, "--snapshot", f"~/t={older['id']}").json["rows"] == [[2]]
    assert len(folder.cli("view", "~/t", "--snapshot", older["id"], "--format", "json").json) == 2

    assert f"at snapshot {older['id']}: 2 rows" in folder.cli("rollback", "~/t").stdout
    assert folder.cli(*counting).json["rows"] == [[2]]
    folder.cli("rollback", "~/t", "--to", newer["id"])
    assert folder.cli(*counting).json["rows"] == [[3]]


def test_view_preview_and_profile(folder):
    folder.table("t", "SELECT nullif(n, 0) AS n FROM range(4) AS t(n)")
    folder.apply("""
        - {kind: saved_view, path: ~/view, datasource: ~/t, where: n = 1}
        - {kind: sql_script, path: ~/script, sql: SELECT $n AS n, params: {n: 1}}
        - kind: flow
          path: ~/flow
          params: {n: 1}
          nodes: [{id: all, op: source, datasource: ~/t}, {id: one, op: filter, where: n = $n}]
    """)
    for arguments, shown in [
        (["view", "~/view"], "n - 1"),
        (["view", "~/view", "--format", "csv"], "n 1"),
        (["view", "~/script", "--param", "n=2"], "n - 2"),
        (["view", "~/script", "--param", "n=2", "--format", "csv"], "n 2"),
        (["preview", "~/flow", "--param", "n=3"], "n - 3"),
        (["preview", "~/flow", "--node", "all", "--limit", 2], "n ---- NULL 1"),
    ]:
        assert folder.cli(*arguments).stdout.split() == shown.split()
    for arguments in (["~/t"], ["~/flow", "--node", "all"]):
        profile = folder.cli("profile", *arguments).stdout.splitlines()
        assert profile[2].split()[:6] == ["n", "BIGINT", "1", "3", "1", "3"]


def test_check_a_contract_and_propose_one(folder):
    folder.table("t", "FROM (VALUES (1), (1), (2)) AS t(id)")
    assert "rule: not_null" in folder.cli("check", "~/t", "--propose").stdout
    route = f"/api/datasources/{folder.item('t')['id']}"
    folder.client.patch(route, {"contract": [{"rule": "not_null", "column": "id"}]})
    assert "keeps 1 of 1 rule" in folder.cli("check", "~/t").stdout
    folder.client.patch(route, {"contract": [{"rule": "unique", "columns": ["id"]}]})
    assert "Some offending rows" in folder.cli("check", "~/t", status=1).stdout
