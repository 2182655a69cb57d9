"""View outputs."""

import pytest

from engines.comparing import live
from flows.building import compute, flow, node
from support import ApiError

TOTALS = node(
    "group_by", by=["city"], aggregations=[{"name": "total", "func": "sum", "column": "n"}]
)


def to_view(name="totals", **fields):
    return node(
        "output", id="out", to={"type": "view", "connection": "~/db", "view": name}, **fields
    )


@pytest.fixture
def shop(pg):
    pg.sql("""
        CREATE TABLE sales (city text, n numeric, sold timestamptz);
        INSERT INTO sales VALUES ('Rome', 1.5, '2026-03-31 23:30Z'), ('Rome', 2, NULL)
    """)
    return pg


def write(shop, *nodes, status="SUCCESS", **fields):
    shop.folder.save(flow(live("sales"), *nodes, **fields))
    return shop.folder.run("Flow", status)


def test_it_shows_new_source_rows_with_no_further_run(shop):
    run = write(shop, compute(n="n * 2"), TOTALS, to_view())
    [written] = run["outputs"]
    assert [written[key] for key in ("type", "target", "status", "rows")] == [
        "view",
        "totals",
        "written",
        1,
    ]
    assert shop.sql("TABLE totals") == [["Rome", "7.0"]]
    shop.sql("INSERT INTO sales VALUES ('Oslo', 123456.0625)")
    assert shop.sql("TABLE totals ORDER BY 1") == [["Oslo", "246912.1250"], ["Rome", "7.0"]]


def test_it_keeps_the_flows_zone_whatever_its_readers_is(shop):
    steps = [compute(day="sold::DATE"), node("select", columns=["day"]), node("drop_nulls")]
    write(shop, *steps, to_view(), zone="Europe/Rome")
    assert shop.sql("SET TimeZone = 'America/Lima'; TABLE totals") == [["2026-04-01"]]


def test_other_columns_replace_it_and_keep_its_grants(shop):
    write(shop, TOTALS, to_view())
    shop.sql("GRANT SELECT ON totals TO PUBLIC")
    write(shop, node("select", columns=["n"]), to_view())
    assert shop.sql("TABLE totals ORDER BY 1") == [["1.5"], ["2"]]
    assert shop.sql("SELECT has_table_privilege('public', 'totals', 'SELECT')") == [["t"]]


def test_what_stands_in_its_way_stays(shop):
    write(shop, TOTALS, to_view())
    shop.sql("CREATE VIEW report AS SELECT total FROM totals")
    error = write(shop, node("select", columns=["n"]), to_view(), status="FAILURE")["error"]
    assert "view report depends on view totals" in error
    error = write(shop, to_view("sales"), status="FAILURE")["error"]
    assert error.endswith('"sales" is not a view.')
    assert shop.sql("TABLE report") == [["3.5"]]


def test_it_cannot_read_itself(shop):
    write(shop, TOTALS, to_view())
    shop.folder.save(flow(live("totals"), to_view()))
    assert "infinite recursion" in shop.folder.run("Flow", "FAILURE")["error"]
    assert shop.sql("TABLE totals") == [["Rome", "3.5"]]


def test_a_broken_contract_or_a_dry_run_makes_none(shop):
    contract = [{"rule": "unique", "columns": ["city"]}]
    assert "2 rows break it" in write(shop, to_view(contract=contract), status="FAILURE")["error"]
    shop.folder.save(flow(live("sales"), to_view()))
    assert shop.folder.run("Flow", dry_run=True)["outputs"][0]["rows"] == 2
    assert shop.tables() == ["sales"]


def test_it_reads_the_sources_of_a_step_that_was_stored_for_the_run(shop):
    copy = node("output", to={"type": "datasource", "datasource": "~/copy"})
    write(shop, TOTALS, to_view(), copy)
    shop.sql("DELETE FROM sales WHERE n = 2")
    assert shop.sql("TABLE totals") == [["Rome", "1.5"]]


def test_a_snapshot_source_is_refused_saying_why(shop):
    shop.folder.table("notes", "SELECT 'Rome' AS city")
    notes = node("source", id="notes", datasource="~/notes")
    with pytest.raises(ApiError) as refused:
        write(shop, notes, node("join", inputs=["sales", "notes"], keys=["city"]), to_view())
    assert (refused.value.status, refused.value.body["node"]) == (422, "notes")
    assert (
        "A view is a query that PostgreSQL runs by itself, and this is a datasource's snapshot"
        in refused.value.detail
    )


def test_another_engine_is_refused(shop, postgres_server):
    other = postgres_server.new_database()
    shop.folder.save(other.document("~/other"))
    with pytest.raises(ApiError, match="is a view, which its own database computes"):
        shop.folder.save(flow(live("t", connection="~/other"), to_view(), engine="~/other"))
