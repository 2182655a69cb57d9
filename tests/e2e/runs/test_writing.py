"""The rules for writing a datasource."""

import threading

import pytest

from support import ApiError, wait_until
from support.documents import copying, datasource, flow, numbering, output, script, source
from support.gate import Gate


def statuses(run):
    return [each["status"] for each in run["outputs"]]


def test_the_first_write_creates_it_and_later_ones_keep_its_id(folder):
    folder.table("a", "SELECT * FROM (VALUES (1, 'x'), (2, 'y')) t(n, s)")
    first = copying("~/f", "~/a", "~/b", overwrite=True, description="One", order_by=["n"])
    folder.save(first)
    run = folder.run("f")
    made = folder.item("b")
    assert run["outputs"][0] | {"snapshot": 0} == {
        "node": "out",
        "type": "datasource",
        "target": folder / "b",
        "status": "written",
        "rows": 2,
        "datasource_id": made["id"],
        "snapshot": 0,
    }
    assert (made["source"], made["state"]["tag"]) == ({"type": "written"}, "flow")
    assert (made["description"], made["order_by"]) == ("One", ["n"])

    folder.table("a", "SELECT 7 AS m")
    folder.save(copying("~/f", "~/a", "~/b", overwrite=True))
    folder.run("f")
    again = folder.item("b")
    assert again["id"] == made["id"]
    assert "description" not in again and "order_by" not in again
    assert again["state"]["snapshot"]["sort_keys"] == []
    assert folder.types("b") == {"m": "INTEGER"}


def test_order_by_sorts_before_writing(folder):
    folder.table("a", "SELECT unnest([2, NULL, 3, 1]) AS n")
    folder.save(copying("~/f", "~/a", "~/b", order_by=[{"column": "n", "descending": True}]))
    folder.run("f")
    assert folder.rows("FROM b") == [[3], [2], [1], [None]]


def test_a_written_datasource_has_no_refresh(folder):
    written = folder.table("a", "SELECT 1 AS n")
    refusal = folder.client.refusal("POST", f"/api/datasources/{written['id']}/refresh")
    assert refusal.status == 409 and "has no refresh" in refusal.detail


def test_without_overwrite_a_taken_name_is_refused_at_launch(folder):
    folder.save(numbering("~/f", "~/x"))
    folder.run("f")
    with pytest.raises(
        ApiError, match='There is already a datasource "x" in this folder'
    ) as raised:
        folder.launch("f", params={"n": 2})
    assert (raised.value.status, raised.value.code) == (409, "name_taken")
    assert folder.client.get("/api/runs", item=folder.item("f")["id"])["total"] == 1
    assert folder.value("FROM x") == 1


def test_a_flow_with_no_output_publishes_its_last_step_but_never_overwrites(folder):
    folder.table("a", "SELECT unnest([1, 2, 3]) AS n")
    folder.save(flow("~/f", source("~/a"), {"id": "big", "op": "filter", "where": "n > 1"}))
    with pytest.raises(ApiError, match="no Output node"):
        folder.launch("f")
    folder.run("f", publish_as="~/big")
    assert folder.rows("FROM big") == [[2], [3]]
    with pytest.raises(ApiError, match='already a datasource "big"'):
        folder.launch("f", publish_as="~/big")


def test_a_sql_script_overwrites_and_shows_its_last_write(folder):
    folder.save(numbering("~/f", "~/t", order_by=["n"], description="The flow's"))
    folder.run("f")
    folder.save(script("~/s", "SELECT 5 AS n", target="~/t"))
    folder.run("s")
    target = folder.item("t")
    assert target["description"] == 'Written by the SQL script "s"'
    assert target["state"]["snapshot"]["sort_keys"] == []
    assert "more than one writer" in target["state"]["warnings"][0]
    last = folder.item("s")["state"]["last_run"]
    assert (last["user"], last["outputs"][0]["rows"]) == ("admin", 1)

    folder.save(script("~/s", "SELECT CAST(s AS INT) AS n FROM (VALUES ('x')) t(s)", target="~/t"))
    folder.run("s", "FAILURE")
    assert "'x'" in folder.item("s")["state"]["last_run"]["error"]
    assert folder.value("FROM t") == 5


@pytest.mark.parametrize("kind", ["imported", "derived"])
def test_an_imported_or_derived_datasource_is_never_overwritten(folder, kind):
    if kind == "imported":
        folder.upload("x", "n\n9\n")
    else:
        folder.save(datasource("~/x", source={"type": "derived", "sql": "SELECT 9 AS n"}))
        folder.run("x")
    folder.save(numbering("~/f", "~/x", overwrite=True), script("~/s", "SELECT 1", target="~/x"))
    for writer in ("f", "s"):
        with pytest.raises(ApiError, match=f"{kind} datasource.*Choose another name") as raised:
            folder.launch(writer)
        assert raised.value.status == 409
    assert folder.value("FROM x") == 9


def test_an_upload_replaces_only_an_upload(folder):
    first = folder.upload("u", "n\n1\n")
    folder.upload("u", "n\n2\n")
    assert (folder.item("u")["id"], folder.value("FROM u")) == (first["item"]["id"], 2)
    folder.table("w", "SELECT 1 AS n")
    with pytest.raises(ApiError, match="a written datasource"):
        folder.upload("w", "n\n2\n")


def test_a_name_taken_during_the_run_keeps_the_result_under_another(folder, gate):
    folder.save(numbering("~/f", "~/x", overwrite=True))
    held = gate.hold(lambda: folder.launch("f"))
    folder.table("x", "SELECT 9 AS n")
    gate.release(held)
    run = folder.client.wait(held, "SUCCESS")
    name = f"x ({held:08x})"
    assert run["outputs"][0]["target"] == folder / name
    assert "was taken" in run["warnings"][0]["message"]
    assert (folder.value("FROM x"), folder.value(f'FROM "{name}"')) == (9, 1)


@pytest.mark.parametrize("target", ["x", "missing/x"])
def test_a_first_result_follows_a_folder_that_moved_during_the_run(folder, gate, target):
    old = folder.client.post("/api/folders", {"path": folder / "größe"})
    folder.save(numbering("~/f", f"~/größe/{target}", overwrite=True))
    held = gate.hold(lambda: folder.launch("f"))
    folder.client.patch(f"/api/folders/{old['id']}", {"path": folder / "new"})
    gate.release(held)
    (first,) = folder.client.wait(held, "SUCCESS")["outputs"]
    assert first["target"] == folder / f"new/{target}"
    assert folder.run("f")["outputs"][0]["datasource_id"] == first["datasource_id"]


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("earlier_ends_last", [True, False])
def test_the_later_start_wins(folder, gate, exists, earlier_ends_last):
    folder.save(numbering("~/f", "~/x", overwrite=True))
    if exists:
        folder.run("f", params={"n": 0})
    earlier = gate.hold(lambda: folder.launch("f", params={"n": 1}))
    later = gate.hold(lambda: folder.launch("f", params={"n": 2}))
    assert {folder.client.get(f"/api/runs/{id}")["status"] for id in (earlier, later)} == {
        "STARTED"
    }
    ended = {}
    for run_id in (later, earlier) if earlier_ends_last else (earlier, later):
        gate.release(run_id)
        ended[run_id] = statuses(folder.client.wait(run_id, "SUCCESS"))
    assert ended == {
        earlier: ["superseded" if earlier_ends_last else "written"],
        later: ["written"],
    }
    assert folder.value("FROM x") == 2


def test_a_superseded_run_writes_none_of_its_outputs(folder, gate):
    folder.table("x", "SELECT 0 AS n")
    both = numbering("~/f", "~/x", overwrite=True)
    both["nodes"].append(output("~/y", "second"))
    folder.save(both, numbering("~/g", "~/x", overwrite=True))
    earlier = gate.hold(lambda: folder.launch("f"))
    folder.run("g", params={"n": 2})
    gate.release(earlier)
    assert statuses(folder.client.wait(earlier)) == ["superseded", "superseded"]
    assert folder.client.get("/api/items", path=folder / "y")["total"] == 0


def test_a_rollback_counts_as_a_later_start(folder, gate):
    folder.save(numbering("~/f", "~/x", overwrite=True))
    folder.run("f", params={"n": 1})
    folder.run("f", params={"n": 2})
    held = gate.hold(lambda: folder.launch("f", params={"n": 3}))
    folder.client.post(f"/api/datasources/{folder.item('x')['id']}/rollback")
    gate.release(held)
    assert statuses(folder.client.wait(held)) == ["superseded"]
    assert folder.value("FROM x") == 1


def test_appends_take_turns_and_none_is_lost(folder, gate):
    folder.save(numbering("~/f", "~/log", mode="append"), numbering("~/g", "~/other"))
    first = gate.hold(lambda: folder.launch("f", params={"n": 1}))
    others = [folder.launch("f", params={"n": n}) for n in (2, 3, 4)]
    folder.run("g")
    assert {folder.client.get(f"/api/runs/{id}")["status"] for id in others} == {"PENDING"}
    gate.release(first)
    for run_id in others:
        folder.client.wait(run_id, "SUCCESS")
    assert folder.rows("FROM log") == [[1], [2], [3], [4]]


def test_a_datasource_deleted_during_the_run_is_not_brought_back(folder, gate):
    target = folder.table("x", "SELECT 0 AS n")
    folder.save(numbering("~/f", "~/x", mode="append"))
    held = gate.hold(lambda: folder.launch("f"))
    folder.client.delete(f"/api/datasources/{target['id']}")
    gate.release(held)
    assert "was deleted" in folder.client.wait(held, "FAILURE")["error"]
    assert folder.client.get("/api/items", path=folder / "x")["total"] == 0


def test_a_reader_during_switches_sees_whole_snapshots_of_one_run(start_server):
    folder = start_server(MILLRACE_GRACE_PERIOD=0, MILLRACE_KEEP_SNAPSHOTS=1).new_folder()
    rows = {"id": "rows", "op": "sql", "sql": "SELECT $n AS n FROM range(20000)"}
    outputs = [output(f"~/{name}", name, overwrite=True) for name in "ab"]
    folder.save(flow("~/f", rows, *outputs, params={"n": 0}))
    folder.run("f")
    seen = []
    done = threading.Event()

    def read():
        while not done.is_set():
            both = "SELECT count(*), min(n), max(n) FROM (FROM a UNION ALL FROM b)"
            try:
                seen.append(folder.rows(both)[0])
            except ApiError as error:
                seen.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for n in range(1, 9):
            folder.run("f", params={"n": n})
    finally:
        done.set()
        reader.join()
    assert seen and all(each == [40000, each[1], each[1]] for each in seen), seen


def test_files_go_after_the_grace_period_but_never_under_a_reader(start_server):
    server = start_server(MILLRACE_GRACE_PERIOD=0, MILLRACE_KEEP_SNAPSHOTS=1)
    folder, gate = server.new_folder(), Gate(server)
    folder.table("a", "SELECT 1 AS n")
    [old_file] = server.store.files()
    folder.save(copying("~/f", "~/a", "~/b"))
    held = gate.hold(lambda: folder.launch("f"))
    folder.table("a", "SELECT 2 AS n")
    folder.table("a", "SELECT 3 AS n")
    wait_until(lambda: len(server.store.files()) == 2, "the sweep")
    assert old_file in server.store.files()
    gate.release(held)
    folder.client.wait(held, "SUCCESS")
    assert folder.value("FROM b") == 1
    wait_until(lambda: old_file not in server.store.files(), "the sweep")


def test_a_dropped_snapshot_s_files_outlast_it_by_the_grace_period(folder, server):
    before = server.store.files()
    folder.save(numbering("~/f", "~/x", overwrite=True))
    for n in range(5):
        folder.run("f", params={"n": n})
    assert folder.client.get(f"/api/datasources/{folder.item('x')['id']}/snapshots")["total"] == 3
    assert len(server.store.files() - before) == 5


def test_field_descriptions_last_as_long_as_their_column(folder):
    made = folder.table("t", "SELECT 1 AS a, 2 AS b")
    folder.client.patch(f"/api/datasources/{made['id']}", {"fields": {"a": "Kept", "b": "Goes"}})
    assert folder.table("t", "SELECT 1 AS a")["fields"] == {"a": "Kept"}
    assert folder.table("t", "SELECT 1 AS a, 2 AS b")["fields"] == {"a": "Kept"}
