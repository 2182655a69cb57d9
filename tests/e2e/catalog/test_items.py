"""Items, folders and versions, and references that survive moves."""

import pytest

from support import ApiError
from support.documents import connection, copying, datasource, flow, numbering, script, source


def move(folder, name, path):
    return folder.client.patch(
        f"/api/items/{folder.item(name)['id']}", folder.expand({"path": path})
    )


def test_an_item_is_its_document_with_an_id_and_a_version(folder):
    client = folder.client
    made = client.post("/api/sql-scripts", {"path": folder / "a/b/größe <&>", "sql": "SELECT 1"})
    route = f"/api/sql-scripts/{made['id']}"
    assert client.get(route) == made
    assert (made["kind"], made["version"], made["state"]["name"]) == ("sql_script", 1, "größe <&>")
    assert client.patch(route, made) == made
    assert client.refusal("GET", f"/api/flows/{made['id']}").status == 404
    assert client.delete(route)["deleted"]["id"] == made["id"]
    assert client.refusal("GET", route).status == 404


@pytest.mark.parametrize("name", ["tab\there", "a//b", "x" * 256])
def test_a_bad_name_is_refused(folder, name):
    refusal = folder.client.refusal("POST", "/api/datasources", datasource(folder / name))
    assert (refusal.status, refusal.field) == (422, "path")


def test_a_name_is_unique_in_its_folder_across_kinds(folder):
    folder.save(datasource("~/x"), datasource("~/y"))
    refusal = folder.client.refusal("POST", "/api/sql-scripts", script(folder / "x", "SELECT 1"))
    assert (refusal.status, refusal.code) == (409, "name_taken")
    with pytest.raises(ApiError, match='already a datasource "x"'):
        move(folder, "y", "~/x")


def test_lists_filter_search_and_page(folder):
    folder.save(
        datasource("~/a", description="ÄRGER im Lager"),
        datasource("~/b", fields={"qty": "Pallets shipped"}),
        connection("~/sub/c"),
    )

    def names(route="/api/items", **query):
        found = folder.client.get(route, folder=folder.path, **query)
        return [item["state"]["name"] for item in found["items"]], found["total"]

    assert names() == (["a", "b"], 2)
    assert names(recursive=True, limit=1, offset=2) == (["c"], 3)
    assert names("/api/connections", recursive=True) == (["c"], 1)
    assert names(search="ärger") == (["a"], 1)
    assert names(search="pallets") == (["b"], 1)
    assert names(search='"') == ([], 0)

    folder.client.cli("mv", folder / "sub", folder / "Zürich")
    assert names(recursive=True, search="zürich/c") == (["c"], 1)
    assert names(recursive=True, search="sub/") == ([], 0)


def test_versions_are_kept_restored_and_guarded(folder):
    client = folder.client
    folder.save(script("~/s", "SELECT 1"))
    route = f"/api/sql-scripts/{folder.item('s')['id']}"
    assert client.patch(route, {"sql": "SELECT 2", "version": 1})["version"] == 2
    stale = client.refusal("PATCH", route, {"sql": "SELECT 3", "version": 1})
    assert (stale.status, stale.code) == (409, "stale_version")
    assert client.get(f"{route}/versions/1")["document"]["sql"] == "SELECT 1"
    restored = client.post(f"{route}/versions/1/restore")
    assert (restored["version"], restored["sql"]) == (3, "SELECT 1")
    assert [each["version"] for each in client.get(f"{route}/versions")["items"]] == [3, 2, 1]


def test_a_patch_may_change_one_member_of_a_source(folder):
    table = {"type": "database", "connection": "~/db", "table": "a"}
    folder.save(connection("~/db"), datasource("~/t", source=table))
    route = f"/api/datasources/{folder.item('t')['id']}"
    changed = folder.client.patch(route, {"source": {"table": None, "query": "SELECT 1"}})
    assert changed["source"] == {
        "type": "database",
        "connection": folder / "db",
        "query": "SELECT 1",
    }
    assert "both" in folder.client.refusal("PATCH", route, {"source": {"table": "a"}}).detail


def test_moving_breaks_nothing_and_a_writer_follows_its_datasource(folder):
    folder.table("a", "SELECT 1 AS n")
    folder.save(copying("~/f", "~/a", "~/b", overwrite=True))
    folder.run("f")
    move(folder, "a", "~/raw/a2")
    written = move(folder, "b", "~/done/b2")
    nodes = folder.item("f")["nodes"]
    assert (nodes[0]["datasource"], nodes[1]["to"]["datasource"]) == (
        folder / "raw/a2",
        written["path"],
    )
    assert folder.run("f")["outputs"][0]["datasource_id"] == written["id"]


def test_a_newcomer_never_takes_the_place_of_a_table_in_saved_sql(folder):
    folder.table("orders", "SELECT 'first' AS which")
    folder.save(script("~/s", "FROM orders", target="~/result"))
    move(folder, "orders", "~/old orders")
    folder.table("orders", "SELECT 'newcomer' AS which")
    folder.save(script("~/s", "FROM orders", target="~/result", description="Saved again"))
    folder.run("s")
    assert folder.value("FROM result") == "first"
    assert "old orders" in folder.item("s")["state"]["warnings"][0]

    deleted = folder.client.delete(f"/api/items/{folder.item('old orders')['id']}")
    assert [each["path"] for each in deleted["read_by"]] == [folder / "s"]
    with pytest.raises(ApiError, match='old orders" was deleted'):
        folder.launch("s")


def test_what_is_in_use_cannot_be_deleted(folder):
    table = {"type": "database", "connection": "~/db", "table": "t"}
    view = {"kind": "saved_view", "path": "~/v", "datasource": "~/t"}
    folder.save(connection("~/db"), datasource("~/t", source=table), view)
    for name, user in (("db", "t"), ("t", "v")):
        refusal = folder.client.refusal("DELETE", f"/api/items/{folder.item(name)['id']}")
        assert (refusal.status, refusal.code) == (409, "in_use") and folder / user in refusal.detail
    for name in ("v", "t", "db"):
        folder.client.delete(f"/api/items/{folder.item(name)['id']}")


def test_a_connection_lists_what_delivers_through_it(folder):
    to = {"type": "table", "connection": "~/db", "table": "t", "mode": "append"}
    nodes = [
        {"id": "rows", "op": "sql", "sql": "SELECT 1 AS n"},
        {"id": "out", "op": "output", "to": to},
    ]
    folder.save(connection("~/db"), {"kind": "flow", "path": "~/f", "nodes": nodes})
    assert [each["path"] for each in folder.item("db")["state"]["written_by"]] == [folder / "f"]


def test_deleting_a_writer_or_its_datasource_leaves_the_other(folder):
    folder.save(numbering("~/f", "~/x"))
    folder.run("f")
    folder.client.delete(f"/api/items/{folder.item('x')['id']}")
    folder.run("f", params={"n": 2})
    folder.client.delete(f"/api/items/{folder.item('f')['id']}")
    assert folder.value("FROM x") == 2


def test_a_folder_moves_with_its_items_and_their_future_targets(folder):
    client = folder.client
    inner = client.post("/api/folders", {"path": folder / "inner"})
    folder.save(numbering("~/inner/f", "~/inner/x"))
    route = f"/api/folders/{inner['id']}"
    assert client.refusal("DELETE", route).code == "in_use"
    assert client.refusal("PATCH", route, {"path": folder / "inner/deeper"}).status == 422
    assert client.patch(route, {"path": folder / "a/renamed"})["name"] == "renamed"
    assert folder.run("a/renamed/f")["outputs"][0]["target"] == folder / "a/renamed/x"


def test_an_unfinished_flow_is_saved_but_cannot_run(folder):
    nodes = [{"id": "in", "op": "source"}, {"id": "kept", "op": "filter", "inputs": []}]
    with pytest.raises(ApiError, match='Node "kept", field "where" is missing'):
        folder.save(flow("~/f", *nodes))
    with pytest.raises(ApiError, match='Node "in", field "datasource": A source reads either'):
        folder.save(flow("~/f", nodes[0]))
    folder.save(flow("~/f", *nodes, unfinished=True))
    with pytest.raises(ApiError, match="unfinished"):
        folder.launch("f")


def test_a_missing_reference_names_the_node_and_the_nearest(folder):
    folder.save(datasource("~/orders"))
    with pytest.raises(ApiError, match=f'Did you mean "{folder / "orders"}"') as raised:
        folder.save(flow("~/f", source("~/ordres")))
    assert (raised.value.body["node"], raised.value.field) == ("in", "datasource")
