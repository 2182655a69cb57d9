"""Many documents at once."""

import itertools

import pytest

from support import ApiError
from support.documents import (
    connection,
    copying,
    datasource,
    flow,
    numbering,
    output,
    script,
    source,
)


def actions(outcome):
    return {item["path"].split("/", 1)[1]: item["action"] for item in outcome["items"]}


def names(folder):
    items = folder.client.get("/api/items", folder=folder.path, recursive=True)["items"]
    return sorted(item["state"]["name"] for item in items)


def apply(folder, *documents, **options):
    return folder.client.post("/api/apply", folder.expand({"documents": documents, **options}))


def test_documents_apply_in_any_order(server):
    documents = [
        numbering("~/first", "~/a"),
        copying("~/second", "~/a", "~/b"),
        script("~/third", "SELECT n + 1 AS n FROM b", target="~/c"),
    ]
    for order in itertools.islice(itertools.permutations(documents), 3, None):
        folder = server.new_folder()
        folder.save(*order)
        assert names(folder) == ["a", "b", "first", "second", "third"]
    assert folder.client.get("/api/runs", item=folder.item("first")["id"])["total"] == 0
    for name in ("first", "second", "third"):
        folder.run(name)
    assert folder.value("FROM c") == 2
    with pytest.raises(ApiError, match="already a datasource"):
        folder.launch("first")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"kind": "flwo", "path": "~/x"}, 'Did you mean "flow"'),
        (datasource("~/x", descripton="a"), 'Did you mean "description"'),
        (script("~/x", "SELECT nmae FROM t"), "name"),
        (script("~/x", "SELECT 1; SELECT 2"), "one"),
        (flow("~/x", source("~/nowhere")), "There is no datasource"),
        (datasource("~/good"), "Two documents have this path"),
        ("text", "must be a mapping"),
    ],
)
def test_one_malformed_document_changes_nothing(folder, bad, message):
    folder.upload("t", "name\nx\n")
    with pytest.raises(ApiError, match=message) as raised:
        folder.save(datasource("~/good"), bad)
    assert (raised.value.status, raised.value.body["document"]) == (422, 1)
    assert names(folder) == ["t"]


def test_applying_an_export_changes_nothing(folder):
    table = {"type": "database", "connection": "~/db", "table": "t"}
    folder.upload("u", "n\n1\n")
    folder.save(
        connection("~/db", password="hunter2-secret"),
        datasource("~/t", source=table, order_by=["a", {"column": "b", "descending": True}]),
        copying("~/f", "~/u", "~/sub/copy", overwrite=True, description="A copy"),
        script("~/s", "FROM u WHERE n > $least", params={"least": 0}, target="~/later"),
    )
    folder.run("f")
    exported = folder.client.get("/api/export", folder=folder.path)["documents"]
    assert "hunter2" not in str(exported)
    assert set(actions(folder.save(*exported)).values()) == {"unchanged"}
    assert folder.item("db")["state"]["secrets"] == ["password"]
    without = folder.client.get("/api/export", folder=folder.path, connections=False)
    assert without["documents"] == exported[1:]


def test_renamed_from_keeps_the_id_even_if_another_takes_the_old_name(folder):
    folder.save(datasource("~/old"))
    first = folder.item("old")["id"]
    documents = [datasource("~/old"), datasource("~/new", renamed_from="~/old")]
    assert actions(folder.save(*documents)) == {"old": "created", "new": "updated"}
    assert folder.item("new")["id"] == first
    assert set(actions(folder.save(*documents)).values()) == {"unchanged"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_chain_of_renames_keeps_the_ids_in_any_order(folder, order):
    folder.save(datasource("~/a"), datasource("~/b"))
    ids = [folder.item(name)["id"] for name in "ab"]
    documents = [datasource("~/b", renamed_from="~/a"), datasource("~/c", renamed_from="~/b")]
    assert actions(folder.save(*documents[::order])) == {"b": "updated", "c": "updated"}
    assert [folder.item(name)["id"] for name in "bc"] == ids
    assert set(actions(folder.save(*documents[::order])).values()) == {"unchanged"}


def test_prune_deletes_what_no_document_holds_or_uses(folder):
    folder.upload("read", "n\n1\n")
    kept = copying("~/f", "~/read", "~/result", overwrite=True)
    view = {"kind": "saved_view", "path": "~/sub/view", "datasource": "~/stale"}
    folder.save(kept, datasource("~/stale"), view)
    folder.run("f")

    rehearsed = apply(folder, kept, prune=folder.path, dry_run=True)
    assert actions(rehearsed) == {"f": "unchanged", "sub/view": "deleted", "stale": "deleted"}
    assert folder / "read" in rehearsed["warnings"][0]
    assert "stale" in names(folder)
    assert apply(folder, kept, prune=folder.path) == rehearsed
    assert names(folder) == ["f", "read", "result"]


def test_a_writer_and_its_reader_can_gain_a_column_together(folder):
    def pipeline(columns):
        kept = {"id": "kept", "op": "select", "columns": columns}
        sql = "SELECT " + ", ".join(f"1 AS {name}" for name in columns)
        return script("~/s", sql, target="~/a"), flow("~/f", source("~/a"), kept, output("~/b"))

    folder.save(*pipeline(["x"]))
    folder.run("s")
    with pytest.raises(ApiError, match='"y"'):
        folder.save(pipeline(["x", "y"])[1])
    folder.save(*pipeline(["x", "y"]))
    folder.run("s")
    folder.run("f")
    assert list(folder.types("b")) == ["x", "y"]


def export(folder):
    return folder.client.get("/api/export", folder=folder.path)["documents"]


def test_an_export_keeps_what_names_mean_after_renames(folder):
    code = "# Reads and writes by marker.\n\"{{ ref('a') }}\", \"{{ write('out') }}\""
    folder.save(
        datasource("~/a"),
        datasource("~/out"),
        datasource("~/same"),
        script("~/query", "FROM a, same"),
        {"kind": "script", "path": "~/code", "language": "python", "code": code},
        {**datasource("~/view"), "source": {"type": "derived", "sql": "FROM out"}},
    )
    folder.cli("mv", "~/a", '~/old/a "1"')
    folder.cli("mv", "~/out", "~/result")
    folder.save(datasource("~/a"))
    documents = export(folder)
    read = {"a": folder / 'old/a "1"'}
    assert {each["path"]: each["bindings"] for each in documents if "bindings" in each} == {
        folder / "view": {"reads": {"out": folder / "result"}},
        folder / "query": {"reads": read},
        folder / "code": {"reads": read, "writes": {"out": folder / "result"}},
    }
    assert set(actions(folder.save(*documents)).values()) == {"unchanged"}

    apply(folder, prune=folder.path)
    assert set(actions(folder.save(*documents)).values()) == {"created"}
    assert export(folder) == documents

    folder.cli("rm", '~/old/a "1"')
    assert set(actions(folder.save(*export(folder))).values()) == {"unchanged"}


def test_bindings_change_what_a_name_means_and_tell_nothing_hidden(server, folder):
    hidden = server.new_folder()
    hidden.save(datasource("~/b"))
    folder.save(datasource("~/a"), script("~/query", "FROM a"))
    bound = script("~/query", "FROM a", bindings={"reads": {"a": hidden / "b"}})
    editor = folder.seen_by(server.new_user({folder.path: "edit"}))
    with pytest.raises(ApiError, match="There is no datasource"):
        editor.save(bound)
    with pytest.raises(ApiError, match='reads no table by the name "a"'):
        folder.save(bound | {"sql": "SELECT 1"})

    assert actions(folder.save(bound)) == {"query": "updated"}
    assert [each["path"] for each in folder.item("query")["state"]["reads"]] == [hidden / "b"]
    assert "bindings" not in export(editor)[-1]
    assert set(actions(editor.save(*export(editor))).values()) == {"unchanged"}


def test_pruning_names_the_readers_that_it_leaves_behind(folder):
    folder.save(datasource("~/in/a"), script("~/in/goes", "FROM a"))
    folder.save(copying("~/stays", "~/in/a", "~/b"))
    assert apply(folder, prune="~/in")["warnings"] == [
        f'"{folder / "in/a"}" is deleted, but "{folder / "stays"}" uses it.'
    ]


def test_one_item_cannot_be_renamed_to_two_paths(folder):
    folder.save(datasource("~/a"))
    with pytest.raises(ApiError, match="Two documents are renamed from"):
        folder.save(datasource("~/b", renamed_from="~/a"), datasource("~/c", renamed_from="~/a"))


def test_a_stray_id_within_a_node_does_not_hide_which_node_is_wrong(folder):
    row = {"id": "row", "op": "sql", "sql": "SELECT 1 AS id"}
    nodes = [row, {"id": "named", "op": "rename", "columns": {"id": "k"}}]
    message = r'Node "named", field "columns\[0\].id" is unknown. Use one of: from, to'
    with pytest.raises(ApiError, match=message):
        folder.save(flow("~/f", *nodes))
    with pytest.raises(ApiError, match=message):
        folder.client.post("/api/flows/preview", {"nodes": nodes, "node": "named"})


def test_a_wrong_choice_gets_the_short_list_beside_the_guess(folder):
    with pytest.raises(ApiError, match=r'"flow"\? The choices are: connection, datasource, '):
        folder.save({"kind": "flwo", "path": "~/x"})


def test_a_near_miss_of_a_function_lists_the_one_that_was_meant(folder):
    row = {"id": "row", "op": "sql", "sql": "SELECT 1 AS n"}
    mean = {"name": "m", "func": "mean", "column": "n"}
    with pytest.raises(ApiError, match=r'"min"\? The choices are: sum, avg, '):
        folder.save(flow("~/f", row, {"id": "all", "op": "group_by", "aggregations": [mean]}))
