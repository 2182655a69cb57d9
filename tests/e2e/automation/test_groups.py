"""Flow groups, and their Pushmail."""

import io

import pytest

from automation.pipelines import (
    automation,
    change,
    derived,
    effects,
    group,
    names,
    push,
    route,
    runs_of,
    writer,
)
from support import ApiError, require_module
from support.documents import connection, datasource, flow, numbering, output
from support.gate import Gate


def grid(run):
    return [[cell["status"] for cell in step] for step in run["steps"]]


def pushmail(*datasources, **fields):
    attached = [f"~/{name}" for name in datasources]
    mail = {"connection": "~/mail", "recipients": ["a@example.com"], "datasources": attached}
    return {"pushmail": mail | fields}


def test_steps_go_in_order_each_after_its_rebuilds_and_end_in_one_mail(folder, mailpit):
    openpyxl = require_module("openpyxl")
    folder.save(
        mailpit.document(),
        numbering("~/number", "~/a", overwrite=True),
        writer("day", "SELECT $today AS day, '=1+1' AS text", "old/b"),
        derived("twice", "SELECT 2 * n AS n FROM a"),
        derived("b", "SELECT 2 * n AS n FROM twice"),
        writer("last", "SELECT n + 1 AS n FROM b", "{c}: ü"),
        datasource("~/{c}: ü"),
        group(
            "Morning",
            ["number", "day"],
            ["last"],
            [pushmail("b", "old/b", "{c}: ü", subject="Sales {today}")],
        ),
    )
    printed = folder.cli("run", "~/Morning", "--param", "n=5", "--as-of", "2026-03-31").stdout
    assert f"{folder / 'twice'}: 1 row written" in printed
    [run] = runs_of(folder, "Morning")
    assert grid(run) == [["SUCCESS", "SUCCESS"], ["SUCCESS"], ["SUCCESS"]]
    assert names(effects(folder, run["id"])) == ["number", "day", "twice", "b", "last", "Morning"]
    assert "Step 3: Pushmail: SUCCESS" in folder.cli("runs", "--id", run["id"]).stdout

    [mail] = mailpit.messages()
    assert mail["Subject"] == "Sales 2026-03-31"
    sheets = {
        part.get_filename(): openpyxl.load_workbook(io.BytesIO(part.get_content())).active
        for part in mail.iter_attachments()
    }
    assert list(sheets) == ["b.xlsx", "b (2).xlsx", "_c__ ü.xlsx"]
    first, second, third = sheets.values()
    assert (first["A2"].value, third["A2"].value) == (20, 21)
    assert (str(second["A2"].value.date()), second["B2"].data_type) == ("2026-03-31", "s")

    dry = folder.run("Morning", dry_run=True, params={"n": 6})
    assert grid(dry) == grid(run)
    assert folder.value("FROM a") == 5 and len(mailpit.messages()) == 1


@pytest.mark.parametrize("culprit", ["cell", "rebuild"])
def test_after_a_failure_the_step_finishes_and_the_rest_are_skipped(server, folder, culprit):
    broken = "SELECT error('secret reason') AS n"
    folder.save(
        writer("cell", broken if culprit == "cell" else "SELECT 1 AS n", "a"),
        derived("rebuild", f"{broken} FROM a"),
        writer("beside", "SELECT 1", "b"),
        writer("after", "SELECT 1", "c"),
    )
    public = server.new_folder()
    cells = [{"run": folder / name} for name in ("cell", "beside", "after")]
    public.save(group("g", cells[:2], cells[2:]))
    run = public.run("g", "FAILURE")
    assert grid(run) == [["FAILURE" if culprit == "cell" else "SUCCESS", "SUCCESS"], ["SKIPPED"]]
    assert run["error"].startswith(
        f'Step 1 failed, and the rest were skipped. "{folder / culprit}"'
    )
    assert "secret reason" in run["error"] and runs_of(folder, "after") == []

    outsider = server.new_user({public.path: "run"})
    seen = outsider.get(f"/api/runs/{run['id']}")
    assert seen["error"] == "Step 1 failed, and the rest were skipped."
    assert {(cell["item"], cell["run_id"]) for cell in seen["steps"][0]} == {(None, None)}
    assert effects(public.seen_by(outsider), run["id"]) == []
    refusal = outsider.refusal("POST", route(public, "g", "/run-now"))
    assert refusal.status == 403 and folder / "" not in refusal.detail


def test_cancelling_it_cancels_its_cells(folder, gate):
    folder.save(*(writer(name, "SELECT 1", f"t{name}") for name in "abc"), group("g", "ab", "c"))
    run_id = gate.hold(lambda: folder.launch("g"))
    run = folder.client.get(f"/api/runs/{run_id}")
    assert grid(run) == [["STARTED", "PENDING"], ["UPCOMING"]]
    assert (run["status"], run["progress"]["message"]) == ("STARTED", "step 1 of 2")
    assert folder.client.refusal("POST", route(folder, "g", "/run-now")).body["run_id"] == run_id

    assert folder.client.post(f"/api/runs/{run_id}/cancel")["status"] == "CANCELLED"
    folder.client.wait(run["steps"][0][1]["run_id"], "CANCELLED")
    gate.release(run_id)
    effects(folder, run_id)
    assert grid(folder.client.wait(run_id))[1] == ["SKIPPED"] and runs_of(folder, "c") == []


def test_a_cell_waits_while_its_item_runs_and_a_group_outlives_a_crash(start_server):
    server = start_server(MILLRACE_WORKERS=1)
    folder, gate = server.new_folder(), Gate(server)
    folder.save(*(writer(name, "SELECT 1", f"t{name}") for name in "abc"), group("g", "ab", "c"))
    held = gate.hold(lambda: folder.launch("a"))
    run_id = folder.launch("g")
    server.kill()
    gate.kill(held)
    server.start()
    assert grid(server.admin.wait(run_id, "SUCCESS")) == [["SUCCESS", "SUCCESS"], ["SUCCESS"]]
    assert [run["status"] for run in runs_of(folder, "a")] == ["FAILURE", "SUCCESS"]


def test_an_automation_runs_a_group_which_sets_off_another(folder):
    folder.save(
        datasource("~/a"),
        writer("first", "FROM a", "b"),
        writer("second", "FROM b", "c"),
        group("g", ["first"]),
        automation("x", "a", "g"),
        automation("y", "b", "second"),
    )
    assert change(folder, "a", 3) == ["g", "first", "second"]
    assert folder.value("FROM c") == 3


def test_what_a_later_cell_would_refuse_is_refused_before_the_first(folder, mailpit):
    folder.save(
        mailpit.document(allowed_domains=["example.org"]),
        datasource("~/a"),
        writer("first", "SELECT 1", "b"),
        numbering("~/taken", "~/a"),
        group("name", ["first"], ["taken"]),
        group("domain", ["first"], [pushmail("a")]),
    )
    push(folder, "a", 1)
    for name, options, words in [
        ("name", {}, 'Step 2, cell 1: There is already a datasource "a"'),
        ("domain", {}, "Step 2, cell 1: .*example.org"),
        ("name", {"params": {"m": 1}}, 'There is no param "m"'),
    ]:
        with pytest.raises(ApiError, match=words):
            folder.launch(name, **options)
    folder.client.delete(route(folder, "taken"))
    with pytest.raises(ApiError, match='taken", which it runs, was deleted'):
        folder.launch("name")
    assert runs_of(folder, "first") == []


def test_a_group_with_a_mistake_is_refused(folder, mailpit):
    folder.save(
        mailpit.document(),
        connection("~/db"),
        datasource("~/a"),
        writer("s", "SELECT 1", "b"),
        group("other", ["s"]),
    )
    for steps, words in [
        ([], '"steps" is empty'),
        ([["s"], []], r'"steps\[1\]" is empty'),
        ([["s", {}]], "Step 1, cell 2: .* has neither"),
        ([["s", "s"]], "runs that item already"),
        ([[{"rum": "~/s"}]], 'Did you mean "run"'),
        ([["db"]], "cannot be run"),
        ([["a"]], "has no refresh"),
        ([["other"]], "groups do not nest"),
        ([["s"]] * 51, "MILLRACE_MAX_STEPS"),
        ([["s"] * 21], "MILLRACE_MAX_CELLS"),
        ([[pushmail(*"a" * 21)]], "at most 20 datasources"),
        ([[pushmail("a", connection="~/db")]], "smtp"),
        ([[pushmail("a", subject="{todya}")]], "Step 1, cell 1: .*today"),
        ([[pushmail("a", subject="a\nBcc: b@example.com")]], "line break"),
        ([[pushmail("a", recipients=["nobody"])]], "nobody"),
    ]:
        with pytest.raises(ApiError, match=words):
            folder.save(group("g", *steps))


def test_its_export_applies_unchanged(folder, mailpit, travel):
    notify = {"connection": "~/mail", "recipients": ["a@example.com"]}
    folder.save(
        mailpit.document(),
        writer("s", "SELECT 1", "a"),
        group("g", ["s"], [pushmail("a")], schedule={"cron": "0 6 * * *", "notify": notify}),
        datasource("~/b"),
        automation("x", "b", "g", paused=True),
    )
    applied = folder.apply(folder.cli("export", folder.path).stdout, "--json").json
    assert {item["action"] for item in applied["items"]} == {"unchanged"}


def test_a_script_joins_in_as_published_and_holds_up_nothing_while_it_waits(folder, travel):
    code = """
import millrace
millrace.write("{{ write('~/a') }}", [{"n": 1 if millrace.state is None else 2}])
if millrace.state is None:
    millrace.wait(seconds=3600, state={})
"""
    script = {"kind": "script", "path": "~/py", "code": code}
    folder.save(script, derived("b", "FROM a"), writer("after", "FROM b", "c"))
    folder.save({**script, "code": "raise SystemExit(1)", "draft": True})
    folder.save(group("g", ["py"], ["after"]))
    run_id = folder.launch("g")
    assert [run["status"] for run in effects(folder, run_id)] == ["WAITING", "SUCCESS"]
    assert folder.value("FROM b") == 1
    travel("02:00")
    assert grid(folder.client.wait(run_id)) == [["SUCCESS"], ["SUCCESS"]]
    assert folder.value("FROM c") == 2


def test_a_group_s_run_says_which_cells_warned_to_those_who_may_see_them(server, folder):
    row = {"id": "row", "op": "sql", "sql": "SELECT 'x' AS n"}
    columns = [{"name": "n", "type": "INTEGER"}]
    cast = {"id": "cast", "op": "cast", "columns": columns, "on_error": "set_null"}
    folder.save(
        flow("~/lossy", row, cast, output("~/a")),
        numbering("~/clean", "~/b"),
        group("open/Both", ["clean", "lossy"]),
    )
    run = folder.run("open/Both")
    message = f'"{folder / "lossy"}" left 1 warning, in run {run["steps"][0][1]["run_id"]}.'
    assert run["warnings"] == [{"column": None, "count": None, "message": message}]
    assert message in folder.cli("runs", "--id", run["id"]).stderr
    heading, _, line = folder.cli("runs", "~/open/Both").stdout.splitlines()
    assert "warnings" in heading and line.split()[-1] == "1"
    outsider = server.new_user({folder / "open": "view"})
    assert outsider.get(f"/api/runs/{run['id']}")["warnings"] == []
