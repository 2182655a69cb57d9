"""Derived datasources follow their inputs, in dependency order."""

import random

import pytest

from automation.pipelines import (
    automation,
    change,
    derived,
    effects,
    finished_run,
    names,
    push,
    route,
    runs_of,
    stale_inputs,
    writer,
)
from support import wait_until
from support.documents import copying, datasource, flow, output, source
from support.gate import Gate

DIAMOND = (
    datasource("~/top"),
    derived("bottom", "SELECT long.n + short.n + top.n AS n FROM long, short, top"),
    derived("long", "SELECT n * 10 AS n FROM way"),
    derived("way", "SELECT if(n = 13, error('unlucky'), n) * 10 AS n FROM top"),
    derived("short", "SELECT n * 10 AS n FROM top"),
)


def assert_in_order(runs):
    by_name = dict(zip(names(runs), runs, strict=True))
    assert sorted(names(runs)) == ["bottom", "long", "short", "way"]
    for earlier, later in (("way", "long"), ("long", "bottom"), ("short", "bottom")):
        assert by_name[earlier]["finished_at"] <= by_name[later]["created_at"]


def test_one_change_rebuilds_each_table_of_a_diamond_once_in_order(folder, start_server):
    for each in (folder, start_server(MILLRACE_WORKERS=4).new_folder()):
        each.save(*DIAMOND)
        assert runs_of(each, "bottom") == []
        for n in (1, 2):
            runs = effects(each, push(each, "top", n))
            assert_in_order(runs)
            assert {(run["status"], run["trigger"]) for run in runs} == {("SUCCESS", "rebuild")}
            assert each.value("FROM bottom") == 111 * n
        assert len(runs_of(each, "bottom")) == 2 and stale_inputs(each, "bottom") is None


def test_a_flow_that_writes_three_inputs_rebuilds_their_table_once(folder):
    row = {"id": "row", "op": "sql", "sql": "SELECT $n AS n"}
    outputs = [output(f"~/{name}", name, overwrite=True) for name in "abc"]
    folder.save(
        flow("~/three", row, *outputs, params={"n": 1}),
        derived("total", "SELECT a.n + b.n + c.n AS n FROM a, b, c"),
    )
    printed = folder.cli("run", "~/three", "--param", "n=5").stdout
    assert printed.endswith(f"{folder / 'total'}: 1 row written\n")
    assert len(runs_of(folder, "total")) == 1 and folder.value("FROM total") == 15


def test_a_failure_leaves_those_below_on_their_last_good_data_marked_stale(folder):
    folder.save(*DIAMOND)
    change(folder, "top", 1)
    runs = effects(folder, push(folder, "top", 13))
    assert {name: run["status"] for name, run in zip(names(runs), runs, strict=True)} == {
        "way": "FAILURE",
        "short": "SUCCESS",
    }
    assert [folder.value(f"FROM {name}") for name in ("way", "long", "bottom")] == [10, 100, 111]
    assert stale_inputs(folder, "short") is None
    assert stale_inputs(folder, "way") == ["top"]
    assert stale_inputs(folder, "long") == ["way"]
    assert stale_inputs(folder, "bottom") == ["long", "short", "top"]
    assert "Built by its query · stale\n" in folder.cli("show", "~/long").stdout

    assert_in_order(effects(folder, push(folder, "top", 2)))
    assert folder.value("FROM bottom") == 222 and stale_inputs(folder, "bottom") is None


def test_a_rollback_rebuilds_only_what_then_differs(folder):
    folder.save(*DIAMOND)
    change(folder, "top", 1)
    change(folder, "top", 13)
    folder.cli("rollback", "~/top")
    assert finished_run(folder, "bottom", 2)["status"] == "SUCCESS"
    assert folder.value("FROM bottom") == 111 and stale_inputs(folder, "bottom") is None
    assert len(runs_of(folder, "long")) == 1


def test_an_edit_rebuilds_with_its_editor_s_rights_but_an_apply_runs_nothing(server, folder):
    elsewhere = server.new_folder()
    elsewhere.save(datasource("~/top"))
    push(elsewhere, "top", 1)
    editor = server.new_user({folder.path: "edit", elsewhere.path: "view"})
    sql = f'SELECT n + 1 AS n FROM "{elsewhere / "top"}"'
    editor.post("/api/datasources", folder.expand(derived("next", sql)))
    assert finished_run(folder, "next", 1)["user"] == editor.user["name"]
    editor.patch(route(folder, "next"), {"source": {"sql": sql.replace("+ 1", "+ 2")}})
    assert finished_run(folder, "next", 2)["status"] == "SUCCESS"
    editor.patch(route(folder, "next"), {"description": "Only words."})

    folder.seen_by(editor).save(derived("next", sql))
    assert stale_inputs(folder, "next") == []
    assert "Its query was changed" in folder.item("next")["state"]["warnings"][0]
    assert folder.value("FROM next") == 3 and len(runs_of(folder, "next")) == 2

    server.admin.cli("revoke", elsewhere.path, editor.user["name"], "view")
    [refused] = effects(elsewhere, push(elsewhere, "top", 5))
    assert refused["status"] == "FAILURE" and "no longer has the right VIEW" in refused["error"]
    assert stale_inputs(folder, "next") == ["top"]
    assert stale_inputs(folder.seen_by(editor), "next") == []


def test_a_written_table_says_who_built_it_and_what_has_moved_on(folder):
    folder.save(
        datasource("~/a"),
        copying("~/first", "~/a", "~/b", overwrite=True),
        writer("second", "FROM b", "c"),
        flow("~/own", source("~/c"), output("~/c", mode="append")),
    )
    push(folder, "a", 1)
    for name in ("first", "second", "own"):
        folder.run(name)
    assert f"Built by {folder / 'first'} · inputs unchanged\n" in folder.cli("show", "~/b").stdout
    assert stale_inputs(folder, "c") is None
    folder.run("second")
    push(folder, "a", 2)
    assert (stale_inputs(folder, "b"), stale_inputs(folder, "c")) == (["a"], ["b"])


def test_changes_that_come_during_a_rebuild_cause_one_more(start_server):
    server = start_server(MILLRACE_WORKERS=2)
    folder, gate = server.new_folder(), Gate(server)
    folder.save(datasource("~/top"), derived("copy", "FROM top"))
    change(folder, "top", 1)
    held = gate.hold(lambda: folder.launch("copy"))
    pushes = [push(folder, "top", n) for n in (2, 3, 4, 5)]
    gate.release(held)
    assert len({effects(folder, each)[0]["id"] for each in pushes}) == 1
    assert folder.value("FROM copy") == 5 and len(runs_of(folder, "copy")) == 3


def test_a_crash_loses_no_rebuild_and_no_automation(start_server):
    server = start_server(MILLRACE_WORKERS=1)
    folder = server.new_folder()
    slow = (
        "SELECT top.n + (SELECT count(*) FROM range(if(true, 30000000, 0)) WHERE hash(range) = 1)"
    )
    folder.save(
        *DIAMOND,
        derived("slow", f"{slow} AS n FROM top"),
        writer("report", "SELECT bottom.n + slow.n AS n FROM bottom, slow", "total"),
        automation("watch", "bottom slow", "report"),
    )
    for n, moment in enumerate(("way", "slow", "bottom"), start=1):
        before = len(runs_of(folder, moment))
        pushed = push(folder, "top", n)
        wait_until(lambda name=moment, seen=before: runs_of(folder, name)[seen:])
        server.kill()
        server.start()
        done = [run for run in effects(folder, pushed) if run["status"] == "SUCCESS"]
        assert sorted(names(done)) == ["bottom", "long", "report", "short", "slow", "way"]
        assert folder.value("FROM total") == 112 * n


def test_a_command_with_no_server_rebuilds_before_it_ends(local, tmp_path):
    documents = "kind: datasource\npath: top\nsource: {type: upload}\n---\n"
    documents += (
        "kind: datasource\npath: twice\nsource: {type: derived, sql: SELECT 2 * n FROM top}"
    )
    local.cli("apply", "-", stdin=documents)
    for n in (1, 2):
        (tmp_path / "top.csv").write_text(f"n\n{n}\n")
        assert "twice: 1 row" in local.cli("import", tmp_path / "top.csv", "--as", "top").stdout
    local.cli("rollback", "top")
    assert local.cli("sql", "FROM twice", "--format", "csv").stdout.split()[-1] == "2"


def test_in_a_random_graph_each_table_below_a_change_is_rebuilt_once(start_server):
    chance, folder = random.Random(8), start_server(MILLRACE_WORKERS=3).new_folder()
    inputs = {"t0": []}
    for i in range(1, 14):
        inputs[f"t{i}"] = chance.sample(sorted(inputs), min(i, chance.randint(1, 3)))
    documents = [
        derived(name, f"SELECT {' + '.join(f'{x}.n' for x in read)} AS n FROM {', '.join(read)}")
        for name, read in inputs.items()
        if read
    ]
    folder.save(datasource("~/t0"), *chance.sample(documents, len(documents)))
    values = {"t0": 3}
    for name, read in list(inputs.items())[1:]:
        values[name] = sum(values[each] for each in read)
    change(folder, "t0", 1)
    assert sorted(change(folder, "t0", 3)) == sorted(inputs)[1:]
    together = ", ".join(f"(FROM {name})" for name in values)
    assert folder.value(f"SELECT [{together}]") == list(values.values())


def test_pausing_its_schedule_does_not_make_one_its_last_editor(server, folder):
    hidden = server.new_folder()
    hidden.table("t", "SELECT 1 AS n")
    source = {"type": "derived", "sql": f'FROM "{hidden / "t"}"'}
    schedule = {"cron": "0 6 29 2 *"}
    folder.save({"kind": "datasource", "path": "~/d", "source": source, "schedule": schedule})
    folder.seen_by(server.new_user({folder.path: "run"})).cli("disable", "~/d")
    hidden.cli("push", "~/t", "-", stdin='[{"n": 2}]')
    assert folder.rows("FROM d ORDER BY n") == [[1], [2]]


@pytest.mark.parametrize("why", ["was deactivated", "no longer has the right RUN"])
def test_a_rebuild_names_the_editor_who_may_no_longer_run_it(server, folder, why):
    folder.save(datasource("~/top"))
    push(folder, "top", 1)
    editor = server.new_user({folder.path: "edit"})
    folder.seen_by(editor).save(derived("next", "FROM top"))
    name = editor.user["name"]
    if why == "was deactivated":
        server.admin.patch(f"/api/users/{editor.user['id']}", {"active": False})
    else:
        server.admin.cli("revoke", folder.path, name, "edit")
    [refused] = effects(folder, push(folder, "top", 2))
    assert f"its last editor, {name}, who {why}" in refused["error"]

    server.admin.patch(route(folder, "next"), {"description": "Mine now."})
    change(folder, "top", 3)
    assert folder.value("FROM next") == 3
