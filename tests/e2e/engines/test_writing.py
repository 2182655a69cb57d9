"""With sources and destination in one database, the rows never leave it."""

import pytest

from engines.comparing import live, to_table
from flows.building import compute, flow, node, output
from support import ApiError

NEW = "FROM (VALUES (1, 'one', 1.50), (2, 'two', 2.25), (3, NULL, 3.00)) AS t(id, name, price)"
OLD = "FROM (VALUES (2, 'old', 9.00), (0, 'zero', 9.00)) AS t(id, name, price)"
ONE, TWO, THREE = ["1", "one"], ["2", "two"], ["3", None]
ZERO, FORMER = ["0", "zero"], ["2", "old"]


def to(destination, **fields):
    return node("output", id="out", to=destination, **fields)


def names(engine, table="out"):
    rows = engine.sql(f"SELECT id, name FROM {table} ORDER BY id, name")
    return [[str(id_), name] for id_, name in rows]


@pytest.fixture
def shop(engine):
    engine.load("items", NEW)
    engine.load("out", OLD)
    return engine


@pytest.mark.parametrize(
    ("destination", "count", "rows"),
    [
        (to_table("append"), 3, [ZERO, ONE, FORMER, TWO, THREE]),
        (to_table("replace"), 3, [ONE, TWO, THREE]),
        (to_table("recreate"), 3, [ONE, TWO, THREE]),
        (to_table("upsert", keys=["id"]), 3, [ZERO, ONE, TWO, THREE]),
        (to_table("replace", where="id >= 1"), 3, [ZERO, ONE, TWO, THREE]),
        (to_table("incremental", where="id > max($target.id)"), 1, [ZERO, FORMER, THREE]),
        (
            to_table("incremental", where="id >= max($target.id)", keys=["id"]),
            2,
            [ZERO, TWO, THREE],
        ),
    ],
    ids=["append", "replace", "recreate", "upsert", "slice", "incremental", "incremental by keys"],
)
def test_every_mode(shop, destination, count, rows):
    run = shop.run(live("items"), compute(price="price * 2"), to(destination))
    assert (run["warnings"], run["outputs"][0]["rows"]) == ([], count)
    assert run["engine"]["name"] == shop.server.type
    assert run["engine"]["version"][0].isdigit()
    assert names(shop) == rows
    assert float(shop.sql("SELECT price FROM out WHERE id = 3")[0][0]) == 6
    assert set(shop.tables()) == {"items", "out"}


def test_no_row_is_sent_to_millrace_or_back(pg):
    """Only its statements can be logged, and a load would be a COPY FROM."""
    pg.sql("""
        CREATE TABLE items AS SELECT id, 'x' AS name FROM generate_series(1, 1000) AS id;
        CREATE TABLE out (id bigint GENERATED ALWAYS AS IDENTITY, name varchar(5),
                          statement text DEFAULT current_query())
    """)
    pg.run(live("items"), to(to_table("append", post_sql="UPDATE out SET name = 'y'")))
    [[count, name, statement]] = pg.sql("SELECT count(*), min(name), min(statement) FROM out")
    assert (count, name) == ("1000", "y")
    assert statement.startswith('INSERT INTO "out"')
    assert "SELECT" in statement


def test_a_table_may_be_replaced_by_what_is_computed_from_it(shop):
    shop.run(live("out", id="in"), compute(id="id + 1"), to(to_table("recreate")))
    assert names(shop) == [["1", "zero"], ["3", "old"]]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([compute(price="price * 1.001"), to(to_table("replace"))], "cannot hold exactly"),
        (
            [compute(id="1"), to(to_table("upsert", keys=["id"]))],
            "more than once in the rows to upsert: (id = 1)",
        ),
        ([to(to_table("upsert", keys=["name"]))], "A row to upsert has a NULL key"),
        ([node("filter", where="id > 9"), to(to_table("replace"), if_empty="fail")], "is empty"),
        (
            [to(to_table("replace"), contract=[{"rule": "not_null", "column": "name"}])],
            "1 row breaks it. For example: (name = NULL, id = 3, price = 3.00)",
        ),
    ],
    ids=["digits", "two keys", "no key", "empty", "contract"],
)
def test_what_is_refused_leaves_the_table_as_it_was(shop, steps, message):
    assert message in shop.run(live("items"), *steps, status="FAILURE")["error"]
    assert names(shop) == [ZERO, FORMER]
    assert set(shop.tables()) == {"items", "out"}


def test_every_rule_of_a_contract_finds_what_duckdb_finds(filled):
    rules = [
        {"rule": "unique", "columns": ["g"]},
        {"rule": "not_null", "column": "o"},
        {"rule": "accepted_values", "column": "g", "values": ["a", "é"]},
        {"rule": "range", "column": "f", "min": 0, "max": 3},
        {"rule": "range", "column": "d", "min": "2024-01-01"},
        {"rule": "pattern", "column": "u", "regex": r"-?\d+"},
        {"rule": "row_count", "max": 2},
        {"rule": "freshness", "column": "z", "max_age_hours": 1},
        {"rule": "expression", "sql": "n >= i"},
        {"rule": "column", "column": "n", "type": "DOUBLE"},
    ]
    nodes = [
        live("t"),
        to(to_table("append"), contract=[r | {"severity": "warning"} for r in rules]),
    ]
    found = []
    for fields in ({}, {"engine": "~/db"}):
        filled.folder.save(flow(*nodes, **fields))
        run = filled.folder.run("Flow", dry_run=True, as_of="2027-06-01T00:00:00Z")
        found.append(run["warnings"])
    assert len(found[0]) == len(rules)
    assert found[1] == found[0]


def test_a_step_that_outputs_share_is_computed_once(engine):
    engine.load("many", "FROM range(500) AS t(id)")
    half = node("sample", id="half", fraction=0.5)
    engine.run(live("many"), half, to(to_table("append")), output("copy", "half"))
    written = [[int(id_)] for [id_] in engine.rows()]
    assert written == engine.folder.rows("FROM copy ORDER BY id")
    assert set(engine.tables()) == {"many", "out"}


def test_a_type_that_only_a_load_can_fill_gets_one_with_a_warning(pg):
    pg.sql("""
        CREATE TABLE items AS SELECT 1 AS id, '{"a": 1}' AS doc;
        CREATE TABLE out (id numeric, doc jsonb)
    """)
    [warning] = pg.run(live("items"), to(to_table("append")))["warnings"]
    assert "The rows passed through Millrace" in warning["message"]
    assert pg.rows() == [["1", '{"a": 1}']]


def test_another_database_gets_the_rows_by_way_of_millrace(pg, postgres_server):
    other = postgres_server.new_database()
    pg.folder.save(other.document("~/other"))
    pg.load("items", NEW)
    pg.run(live("items"), to(to_table("append", connection="~/other")))
    assert other.value("SELECT sum(price) FROM out") == "6.75"


def test_a_source_that_the_engine_cannot_read_is_refused_when_it_is_saved(pg, postgres_server):
    pg.folder.table("numbers", "FROM range(3)")
    pg.folder.save(postgres_server.new_database().document("~/other"))
    for source, what in [
        (node("source", id="far", datasource="~/numbers"), "a datasource's snapshot"),
        (live("t", id="far", connection="~/other"), "a table of another connection"),
    ]:
        with pytest.raises(ApiError, match=f'Node "far".*engine is PostgreSQL, and this is {what}'):
            pg.folder.save(flow(source, output("copy"), engine="~/db"))
