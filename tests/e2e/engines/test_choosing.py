"""Which engine computes a flow, who may use it, and the SQL that it is given."""

import pytest

from engines.comparing import Engine, live
from flows.building import compute, flow, node, output, source
from support import ApiError, wait_until

STEPS = [
    compute(double="id * $factor"),
    node("filter", id="some", where="id > 1"),
    node("sort", by=[{"column": "id", "descending": True}]),
]


@pytest.fixture
def shop(pg):
    pg.load("t", "FROM range(4) AS t(id)")
    pg.folder.save(
        flow(live("t"), *STEPS, output("copy"), production_engine="~/db", params={"factor": 2})
    )
    return pg


def test_the_production_engine_serves_runs_and_groups_but_not_the_editor(shop):
    folder = shop.folder
    assert folder.run("Flow")["engine"]["name"] == "postgresql"
    assert folder.rows("FROM copy") == [[3, 6], [2, 4]]
    assert folder.run("Flow", engine="editor")["engine"]["name"] == "duckdb"
    assert (
        folder.cli("run", "~/Flow", "--engine", "editor", "--json").json["engine"]["name"]
        == "duckdb"
    )

    folder.save({"kind": "flow_group", "path": "~/All", "steps": [[{"run": "~/Flow"}]]})
    [[cell]] = folder.run("All")["steps"]
    assert folder.client.get(f"/api/runs/{cell['run_id']}")["engine"]["name"] == "postgresql"


def test_an_engine_is_a_connection_in_use_that_takes_connect(shop, server):
    folder = shop.folder
    assert folder.item("Flow")["production_engine"] == folder / "db"
    folder.save(flow(node("sql", sql="SELECT 1 AS id"), output("copy"), engine="~/db"))
    assert folder.client.refusal("DELETE", f"/api/items/{folder.item('db')['id']}").code == "in_use"
    editor = folder.seen_by(server.new_user({folder.path: "edit"}))
    for attempt in (
        lambda: editor.launch("Flow"),
        lambda: editor.client.post(
            "/api/flows/preview", {"nodes": folder.item("Flow")["nodes"], "engine": folder / "db"}
        ),
    ):
        with pytest.raises(ApiError, match="CONNECT") as refused:
            attempt()
        assert refused.value.status == 403


def test_a_database_that_is_no_engine_is_refused(folder, mariadb_server):
    folder.save(mariadb_server.new_database().document())
    with pytest.raises(ApiError, match="postgresql.*trino") as refused:
        folder.save(flow(live("t"), output("copy"), engine="~/db"))
    assert refused.value.field == "engine"


def test_an_old_clickhouse_is_refused(folder, clickhouse_server):
    engine = Engine(folder, clickhouse_server.new_database())
    error = engine.run(live("t"), output("copy"), status="FAILURE")["error"]
    assert "is too old to compute a flow" in error


def test_compile_prints_sql_that_the_database_runs(shop):
    printed = shop.folder.cli("compile", "~/Flow").stdout
    assert printed.startswith("-- to copy, on postgresql\nWITH ")
    assert '"step_3_some" AS (' in printed
    assert shop.sql(printed) == [["3", "6"], ["2", "4"]]


def test_compile_for_duckdb_prints_a_query_on_the_catalog(folder):
    folder.table("t", "FROM range(4) AS t(id)")
    twice = node("union", inputs=["some", "some"])
    folder.save(flow(source("t"), *STEPS[:2], twice, STEPS[2], params={"factor": 2}))
    compiled = folder.cli("compile", "~/Flow", "--engine", "duckdb", "--json").json
    [statement] = compiled["statements"]
    assert (compiled["engine"], statement["node"]) == ("duckdb", "n4")
    assert folder.rows(statement["sql"].replace("$factor", "2")) == [[3, 6], [3, 6], [2, 4], [2, 4]]


def test_compile_says_what_an_engine_lacks(shop):
    shop.folder.save(flow(live("t"), compute(x="gcd(id, 6)") | {"id": "odd"}, output("copy")))
    refused = shop.folder.cli("compile", "~/Flow", "--engine", "~/db", status=1).stderr
    assert 'Node "odd", field "columns[0].expr": PostgreSQL cannot give' in refused
    assert "gcd(BIGINT, BIGINT)" in refused


def test_cancelling_stops_the_query_on_the_database(pg):
    pg.sql("CREATE VIEW endless AS SELECT pg_sleep(3600)::text AS waited_for_engine")
    pg.folder.save(flow(live("endless"), output("copy"), engine="~/db"))
    run = pg.folder.launch("Flow")

    def is_running():
        return any("waited_for_engine" in query for query in pg.server.running_queries())

    wait_until(is_running, "the query")
    pg.folder.client.post(f"/api/runs/{run}/cancel")
    pg.folder.client.wait(run, "CANCELLED")
    wait_until(lambda: not is_running(), "the query's end")
