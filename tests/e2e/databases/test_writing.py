"""What every database must do as a destination."""

import threading
from decimal import Decimal

import pytest

from databases.link import Link, warned
from servers.relay import Relay
from support import wait_until

OLD = [["1", "old"], ["2", "old"]]
MANY = "SELECT i::INT AS id, 'new' AS name FROM range(1, {} + 1) AS t(i)"


def values(*rows, columns="id, name"):
    return f"FROM (VALUES {', '.join(rows)}) AS t({columns})"


def create_old(link, columns="id INT, name VARCHAR(20)"):
    link.create("t", columns, [1, "old"], [2, "old"])


def many(link):
    """Trino takes its rows as statements, slowly."""
    return 2_000 if link.server.name == "trino" else 100_000


def test_a_missing_table_is_created_with_awkward_names_and_exact_values(link):
    names = ['a"b', "select", "x.y", "größe", "back`tick", "{table}"]
    awkward = ", ".join(
        f'{i} AS "{name.replace(chr(34), 2 * chr(34))}"' for i, name in enumerate(names)
    )
    rows = values("(1, '')", "(2, NULL)", "(3, 'NULL')", "(4, '\\N')")
    numbers = "3000000000.25::DECIMAL(14,2) AS big, 7.12345::DECIMAL(8,5) AS fine"
    link.define_write(f"SELECT *, {numbers}, {awkward} {rows}", "append", table='"order; --"')

    [output] = link.folder.run("flow")["outputs"]
    assert (output["status"], output["table"], output["rows"]) == ("written", '"order; --"', 4)
    assert link.rows("order; --", "name") == [[""], [None], ["NULL"], ["\\N"]]
    listed = ", ".join(["big", "fine", *map(link.server.quote, names)])
    assert link.rows("order; --", listed)[0] == ["3000000000.25", "7.12345", *"012345"]
    assert list(link.tables()) == ["order; --"]


def test_append_matches_by_name_and_leaves_defaults(link):
    default = "" if link.server.name == "trino" else "DEFAULT 'none'"
    link.create("t", f"id INT, name VARCHAR(20) {default}, price DECIMAL(8,2)", [1, "old", None])

    assert link.write("SELECT 12::BIGINT AS price, '2' AS ID", "append") == 1
    [old, new] = link.rows()
    assert old == ["1", "old", None] and new[:2] == ["2", "none" if default else None]
    assert Decimal(new[2]) == 12


def test_what_the_table_cannot_hold_is_refused_by_column(link):
    link.create("t", "id INT, price DECIMAL(8,2), day DATE", [1, None, None])

    for value, words in [
        ("1.005 AS price", '"price" has the value "1.005"'),
        ("TIMESTAMP '2026-01-01 10:00' AS day", '"day" has the value "2026-01-01 10:00:00"'),
        ("1 AS prise", 'has no column "prise". Did you mean "price"?'),
        ("1 AS ids", 'has no column "ids". Drop or rename it'),
        ("1 AS prise, 2 AS tax", 'lacks 2 columns: "prise", "tax". Drop or rename them'),
    ]:
        assert words in link.write_failure(f"SELECT 2 AS id, {value}", "replace")
    assert link.rows() == [["1", None, None]]
    assert list(link.tables()) == ["t"]


def test_replace_keeps_a_view_and_recreate_changes_the_columns(link):
    create_old(link)
    link.sql("CREATE VIEW v AS SELECT id, name FROM t")

    assert link.write(values("(3, 'new')"), "replace", post_sql="") == 1
    assert link.rows("v") == [["3", "new"]]
    if link.server.has_transactions:
        error = link.write_failure("SELECT 4 AS id", "recreate")
        assert "view v depends on" in error and "`mode: replace`" in error
    link.sql("DROP TABLE v" if link.server.family == "clickhouse" else "DROP VIEW v")
    link.write("SELECT 4 AS id, 5 AS other", "recreate")
    assert link.rows() == [["4", "5"]]
    assert link.write("SELECT 6 AS id WHERE false", "replace") == 0
    assert link.rows() == [] and list(link.tables()) == ["t"]


def test_a_slice_that_the_database_refuses_is_named(link):
    link.create("t", "id INT, name VARCHAR(20)", [1, "old"])

    error = link.write_failure(values("(2, 'new')"), "replace", where="list_contains([1], id)")
    assert f'where": {link.server.title}: ' in error and "write it in its SQL" in error
    assert link.rows() == [["1", "old"]]


def test_replace_of_a_slice_leaves_the_other_rows(link):
    link.create("t", "id INT, name VARCHAR(20)", [1, "it's \\"], [2, "b"], [3, None])
    rows = values("(4, 'it''s \\')", "(5, 'outside')")
    link.define_write(rows, "replace", where="\"name\" = 'it''s \\' AND $today > '2000-01-01' -- x")
    if link.server.name == "trino":
        link.define_write(rows, "replace", where="name = 'it''s \\' AND year($today) > 2000")

    for _ in range(2):
        run = link.folder.run("flow")
        assert run["outputs"][0]["rows"] == 1 and warned(run) == {None: 1}
        assert link.rows() == [["2", "b"], ["3", None], ["4", "it's \\"]]


def test_upsert_needs_no_index(link):
    link.create("t", "id INT, part VARCHAR(200), name VARCHAR(9)", [1, "a", "old"], [2, "a", "old"])
    link.insert("t", [3, None, "old"])
    rows = values("(2, 'a', 'new')", "(4, 'b', NULL)", columns="id, part, name")

    assert link.write(rows, "upsert", keys=["id", "PART"]) == 2
    assert link.write("SELECT 5 AS id", "upsert", keys=["id"]) == 1
    assert link.rows(columns="id, name") == [
        ["1", "old"],
        ["2", "new"],
        ["3", "old"],
        ["4", None],
        ["5", None],
    ]
    assert list(link.tables()) == ["t"]


def test_incremental_takes_what_is_above_the_tables_highest(link):
    where = 'seen > max($target."seen") AND id >= min($target.id + 0)'
    first, second = ["08:00:00.000450", "08:00:00.000451"]
    if link.server.name == "clickhouse":
        first, second = ["08:00:00", "08:00:01"]
    one = f"SELECT 1 AS id, '2026-01-01 {first}'::TIMESTAMP AS seen"

    assert link.write(f"{one} WHERE false", "incremental", where=where) == 0
    assert link.write(one, "incremental", where=where) == 1
    assert link.write_again() == 0
    both = f"{one} UNION ALL SELECT 2, '2026-01-01 {second}'::TIMESTAMP"
    assert link.write(both, "incremental", where=where, keys=["id"]) == 1
    assert link.rows(columns="id") == [["1"], ["2"]]


def test_post_sql_runs_as_written_after_the_rows(link):
    link.create("log", "id INT, name VARCHAR(20)")
    statements = "INSERT INTO log SELECT id, 'a;b' FROM t; -- ;\n INSERT INTO log VALUES (2, ';');"

    link.write("SELECT 1 AS id", "replace", post_sql=statements)
    assert link.rows("log") == [["1", "a;b"], ["2", ";"]]
    error = link.write_failure("SELECT 7 AS id", "replace", post_sql="SELECT * FROM nowhere")
    assert "`post_sql` failed" in error and "nowhere" in error
    assert ("rows were written" in error) == (not link.server.has_transactions)
    assert link.rows() == [["1" if link.server.has_transactions else "7"]]


def test_a_last_row_that_breaks_not_null_leaves_the_old_rows(link):
    create_old(link, "id INT, name VARCHAR(20) NOT NULL")
    rows = f"{MANY.format(many(link))} UNION ALL SELECT 0, NULL"

    assert "name" in link.write_failure(rows, "replace")
    assert link.rows() == OLD and list(link.tables()) == ["t"]


def test_a_reader_never_sees_a_replace_half_done(link):
    if link.server.name == "trino":
        pytest.skip("Trino deletes and inserts in two statements.")
    create_old(link)
    link.define_write(MANY.format(50_000), "replace")
    seen, done = set(), threading.Event()

    def poll():
        while not done.is_set():
            seen.add(link.database.value("SELECT count(*) FROM t"))

    poller = threading.Thread(target=poll)
    poller.start()
    try:
        wait_until(lambda: seen, "the first look")
        link.write_again()
        assert poller.is_alive()
    finally:
        done.set()
        poller.join()
    assert "2" in seen and seen <= {"2", "50000"}
    assert link.database.value("SELECT count(DISTINCT id) FROM t") == "50000"


@pytest.mark.parametrize("mode", ["replace", "recreate"])
def test_a_killed_write_leaves_the_old_rows_and_the_next_one_tidies_up(link, server, mode):
    create_old(link)
    with Relay(link.server.port, limit=300_000, stall=True) as relay:
        link.connect(port=relay.port)
        link.define_write(MANY.format(100_000), mode)
        run = link.folder.launch("flow")
        assert relay.reached_limit.wait(120)
        server.kill_workers()
        link.folder.client.wait(run, "FAILURE")

    assert link.rows() == OLD
    link.connect()
    link.write(values("(3, 'new')"), "append")
    assert list(link.tables()) == ["t"] and len(link.rows()) == 3


@pytest.mark.parametrize("exists", [True, False])
def test_two_writers_of_one_table_take_turns(link, server, exists):
    if not link.server.has_transactions:
        pytest.skip("It has no locks.")
    if exists:
        create_old(link)
    links = [link, Link(server.new_folder(), link.database)]
    for each in links:
        each.define_write(MANY.format(20_000), "incremental", where="id > max($target.id)")

    runs = [each.folder.launch("flow") for each in links]
    written = [server.admin.wait(run, "SUCCESS")["outputs"][0]["rows"] for run in runs]
    assert sorted(written) == [0, 19_998 if exists else 20_000]
