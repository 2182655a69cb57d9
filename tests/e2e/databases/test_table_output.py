"""The table destination's own rules, which are the same for every database."""

import pytest

from support import ApiError, free_port
from support.outputs import output_flow, statuses, to_datasource, write


def to_table(table="t", mode="append", **fields):
    return {"type": "table", "connection": "~/db", "table": table, "mode": mode, **fields}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"mode": None}, "mode"),
        ({"mode": "upsert"}, "needs `keys`"),
        ({"mode": "upsert", "keys": ["idd"]}, 'Did you mean "id"'),
        ({"mode": "incremental"}, "needs `where`"),
        ({"keys": ["id"]}, "takes no `keys`"),
        ({"mode": "recreate", "where": "id = 1"}, "takes no `where`"),
        ({"mode": "incremental", "where": "id > $target.id"}, "inside an aggregate"),
        ({"mode": "incremental", "where": "idd > max($target.id)"}, 'no column "idd"'),
        ({"mode": "incremental", "where": "id IN (FROM read_text('x'))"}, "read_text"),
        ({"table": "a.b.c"}, "is no name of a table"),
    ],
)
def test_a_mistake_is_refused_when_the_flow_is_saved(pg, fields, words):
    with pytest.raises(ApiError, match=words):
        pg.folder.save(output_flow("SELECT 1 AS id", to_table(**fields)))


@pytest.mark.parametrize(
    ("rows", "words"), [("(1), (NULL)", "NULL key: (id = NULL"), ("(7), (7)", "(id = 7)")]
)
def test_upsert_refuses_a_bad_key_even_into_a_missing_table(pg, rows, words):
    query = f"FROM (VALUES {rows}) AS t(id)"

    assert words in pg.write_failure(query, "upsert", keys=["id"])
    assert words in pg.write_failure(query, "incremental", keys=["id"], where="true")
    assert pg.tables() == {}


def test_a_dry_run_a_contract_and_if_empty_leave_the_database_alone(pg):
    pg.connect(port=free_port())
    broken = {"to": to_table(), "contract": [{"rule": "range", "column": "id", "min": 2}]}

    run = write(pg.folder, "SELECT 1 AS id", to_table(), dry_run=True)
    assert statuses(run) == ["dry_run"] and run["outputs"][0]["rows"] == 1
    run = write(pg.folder, "SELECT 1 AS id", broken, status="FAILURE")
    assert run["failure"]["code"].startswith("contract")
    run = write(pg.folder, "SELECT 1 AS id WHERE false", to_table(if_empty="skip"))
    assert statuses(run) == ["skipped"]


def test_if_empty_counts_the_rows_that_where_keeps(pg):
    pg.create("t", "id INT", [5])
    fields = {"mode": "incremental", "where": "id > max($target.id)", "post_sql": "DELETE FROM t"}

    run = write(pg.folder, "SELECT 1 AS id", to_table(**fields, if_empty="skip"))
    assert statuses(run) == ["skipped"]
    assert "No row of the result matches `where`" in pg.write_failure(
        "SELECT 1 AS id", **fields, if_empty="fail"
    )
    assert pg.rows() == [["5"]]


def test_deliveries_go_in_order_and_a_failed_one_skips_the_rest(pg):
    outputs = [to_table(), to_table(), to_table("nowhere.t"), to_table("last"), to_datasource()]

    run = write(pg.folder, "SELECT 1 AS id", *outputs, status="FAILURE")
    assert statuses(run) == ["written", "written", "failed", "not_written", "written"]
    assert 'schema "nowhere" does not exist' in run["error"]
    assert pg.rows() == [["1"], ["1"]] and list(pg.tables()) == ["t"]


def test_a_live_table_can_take_its_own_place(link):
    link.create("t", "id INT, name VARCHAR(9)", [1, "a"], [2, "b"])
    nodes = [
        {"id": "live", "op": "source", "connection": "~/db", "table": "t"},
        {"id": "kept", "op": "filter", "where": "id > 1"},
        {"id": "ids", "op": "select", "columns": ["id"]},
        {"id": "out", "op": "output", "to": to_table(mode="recreate")},
    ]
    link.folder.save({"kind": "flow", "path": "~/flow", "nodes": nodes})

    assert link.write_again() == 1 and link.rows() == [["2"]]


def test_a_slice_may_read_the_target(pg):
    pg.create("t", "id INT, name TEXT", [1, "old"], [2, "old"])
    rows = "FROM (VALUES (2, 'new'), (3, 'new')) AS t(id, name)"

    pg.write(rows, "replace", where="id >= max($target.id)")
    assert pg.rows() == [["1", "old"], ["2", "new"], ["3", "new"]]
