"""Drafts, and who may write, run and follow a script."""

import pytest

from support import ApiError


def writing(table, n):
    return f"import millrace; millrace.write(\"{{{{ write('{table}') }}}}\", [{{'n': {n}}}])"


def written_paths(folder):
    return [table["path"] for table in folder.item("s")["state"]["writes"]]


def test_a_draft_runs_only_as_a_test_until_it_is_published(folder, scripts):
    scripts.run(writing("t", 1))
    folder.table("u", "SELECT 1 AS n")
    scripts.save(writing("u", 2), draft=True)
    scripts.save(writing("u", 3), draft=True)
    assert folder.item("s")["state"]["script"]["published_version"] == 1
    assert written_paths(folder) == [folder / "t"]
    run = folder.run("s")
    assert (run["item_version"], run["outputs"][0]["target"]) == (1, folder / "t")

    assert "this test run writes to 1 live table" in folder.cli("test", "~/s", status=1).stderr
    assert folder.item("s")["state"]["last_run"]["id"] == run["id"]
    assert "not both" in folder.cli("test", "~/s", "--dry-run", "--write-live", status=2).stderr
    assert "1 added, 1 removed" in folder.cli("test", "~/s", "--dry-run").stdout
    assert folder.rows("FROM u") == [[1]]
    run = folder.cli("test", "~/s", "--write-live", "--json").json
    assert (run["trigger"], run["item_version"]) == ("test", 3)
    assert folder.rows("FROM u") == [[3]]

    route = f"/api/scripts/{run['item']['id']}/publish"
    assert folder.client.refusal("POST", route, {"version": 2}).code == "stale_version"
    assert "Version 4" in folder.cli("publish", "~/s").stdout
    assert written_paths(folder) == [folder / "u"]
    assert "draft" not in folder.item("s")


def test_a_draft_that_was_never_published(folder, scripts):
    scripts.save("print('hello')", draft=True)
    assert "never published" in folder.cli("run", "~/s", status=1).stderr
    assert "hello" in folder.cli("test", "~/s").stderr


def test_both_versions_follow_a_target_that_comes_and_goes(folder, scripts):
    scripts.save(writing("t", 1))
    scripts.save(writing("t", 2), draft=True)
    folder.run("s")
    folder.cli("mv", "~/t", "~/moved")
    assert written_paths(folder) == [folder / "moved"]
    folder.cli("rm", "~/moved")
    folder.cli("test", "~/s", "--write-live")
    assert folder.rows("FROM moved") == [[2]]
    folder.run("s")
    assert folder.rows("FROM moved") == [[1]]


def test_writing_takes_the_switch_and_running_does_not(server, folder, scripts):
    scripts.save(writing("t", 1))
    scripts.save(writing("t", 2), draft=True)
    editor = server.new_user({folder.path: "edit"})
    route = f"/api/scripts/{folder.item('s')['id']}"
    for method, where, body in [
        ("POST", "/api/scripts", {"path": folder / "new", "code": "pass"}),
        ("PATCH", route, {"code": "pass"}),
        ("POST", route + "/publish", {}),
        ("POST", route + "/test", {"dry_run": True}),
        ("POST", route + "/versions/1/restore", {}),
    ]:
        refusal = editor.refusal(method, where, body)
        assert (refusal.status, "can_script" in refusal.detail) == (403, True)
    editor.patch(route, {"description": "Anyone may say what it is for."})
    folder.seen_by(editor).run("s")
    server.admin.patch(f"/api/users/{editor.user['id']}", {"can_script": True})
    editor.patch(route, {"code": "pass"})


def test_a_run_and_its_log_take_view_on_all_that_it_reads(server, folder, scripts):
    secret = server.new_folder()
    secret.table("pay", "SELECT 987654 AS amount")
    code = f"""
        import millrace
        raise ValueError(millrace.query("FROM {{{{ ref('{secret / "pay"}') }}}}").rows())
    """
    run = scripts.run(code, "FAILURE")
    assert "987654" in run["log"]
    colleague = server.new_user({folder.path: "edit"}, can_script=True)
    assert "987654" not in str(colleague.get(f"/api/runs/{run['id']}"))
    assert colleague.refusal("GET", f"/api/runs/{run['id']}/log").status == 403
    assert server.new_user().refusal("GET", f"/api/runs/{run['id']}/log").status == 404
    with pytest.raises(ApiError, match="403"):
        folder.seen_by(colleague).launch("s")
    new = {"path": folder / "new", "code": code}
    assert "There is no datasource" in colleague.refusal("POST", "/api/scripts", new).detail


def test_environments_are_the_administrators(server, folder, scripts, tmp_path):
    cli = folder.cli
    assert "/usr/bin/python3" in cli("environment", "add", "own", "/usr", "--processes", 3).stdout
    assert "already" in cli("environment", "add", "own", "/usr", status=1).stderr
    assert "finds no program" in cli("environment", "add", "x", tmp_path, status=1).stderr
    cli("environment", "set", "own", "--network", "true", "--time-limit", 5)
    [own] = [e for e in cli("environment", "ls", "--json").json["items"] if e["name"] == "own"]
    assert (own["processes"], own["time_limit"], own["network"]) == (3, 5, True)

    user = server.new_user(can_script=True)
    assert user.refusal("PATCH", f"/api/environments/{own['id']}", {"network": True}).status == 403
    with pytest.raises(ApiError, match='no Python environment "owm". Did you mean "own"'):
        scripts.save("pass", environment="owm")
    scripts.save("pass", environment="own")
    scripts.save("pass", draft=True)
    assert "in use by" in cli("environment", "rm", "own", status=1).stderr
    cli("publish", "~/s")
    cli("environment", "rm", "own")
