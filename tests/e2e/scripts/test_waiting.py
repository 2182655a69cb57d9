"""Scripts that pause."""

from support import wait_until

PAGES = """
    import millrace
    page = millrace.state["page"] if millrace.state else 1
    print("page", page, millrace.state)
    if page == 1:
        millrace.write("{{ write('first') }}", [{"page": page}])
    millrace.write("{{ write('pages') }}", [{"page": page}], mode="append")
    if page == 3:
        raise ValueError("no third page")
    millrace.wait(seconds=3600, state={"page": page + 1, "big": 2**70})
"""


def await_pause(scripts, run_id, log=""):
    def paused():
        run = scripts.client.get(f"/api/runs/{run_id}")
        assert run["finished_at"] is None, run["error"]
        return run["status"] == "WAITING" and log in scripts.log(run_id) and run

    return wait_until(paused)


def test_a_wait_holds_no_worker_and_survives_a_restart(start_server, scripts_on):
    server = start_server(MILLRACE_WORKERS=1)
    scripts = scripts_on(server)
    folder = scripts.folder
    scripts.save(PAGES)
    run_id = folder.launch("s")
    paused = await_pause(scripts, run_id)
    assert paused["resume_at"] > paused["started_at"]
    assert folder.rows("FROM pages") == [[1]]
    folder.table("other", "SELECT 1 AS n")
    wait_until(lambda: len(server.worker_pids()) == 1, "the spare worker to be the only one")

    scripts.save("raise SystemExit('a later version')")
    server.kill()
    server.start()
    assert await_pause(scripts, run_id)["resume_at"] == paused["resume_at"]
    folder.cli("resume", run_id)
    await_pause(scripts, run_id, "page 2")
    folder.cli("resume", run_id)

    run = scripts.finish(run_id, "FAILURE")
    assert "no third page" in run["error"]
    assert run["log"].startswith(f"page 1 None\npage 2 {{'page': 2, 'big': {2**70}}}\npage 3")
    assert [output["status"] for output in run["outputs"]] == ["written", "written"]
    assert (run["started_at"], run["resume_at"]) == (paused["started_at"], None)
    assert folder.rows("FROM pages") == [[1], [2]]
    assert "nothing to resume" in folder.cli("resume", run_id, status=1).stderr


def test_it_goes_on_when_its_time_comes_and_sees_what_it_wrote(folder, scripts):
    code = """
        import millrace
        seen = millrace.query("FROM {{ ref('count') }}").rows() if millrace.state else [{"n": 0}]
        millrace.write("{{ write('count') }}", [{"n": seen[0]["n"] + 1}])
        if seen[0]["n"] < 2:
            millrace.wait(0.05, state=True)
    """
    scripts.save(code, overwrite=False)
    dry = scripts.finish(folder.launch("s", dry_run=True))
    assert "first wait" in dry["warnings"][0]["message"]
    assert folder.cli("run", "~/s").stdout == f"{folder / 'count'}: 1 row written\n"
    assert folder.rows("FROM count") == [[3]]


def test_a_waiting_run_can_be_cancelled(folder, scripts):
    scripts.save(PAGES)
    run_id = folder.launch("s")
    await_pause(scripts, run_id)
    folder.cli("cancel", run_id)
    assert scripts.finish(run_id, "CANCELLED")["resume_at"] is None
    assert folder.rows("FROM pages") == [[1]]


def test_a_later_start_wins_over_a_run_that_waited(folder, scripts):
    scripts.save("""
        import millrace
        if not millrace.state:
            millrace.wait(3600, state=1)
        millrace.write("{{ write('t') }}", [{"by": "script"}])
    """)
    folder.table("t", "SELECT 'first' AS by")
    run_id = folder.launch("s")
    await_pause(scripts, run_id)
    folder.table("t", "SELECT 'later' AS by")
    folder.cli("resume", run_id)
    assert scripts.finish(run_id)["outputs"][0]["status"] == "superseded"
    assert folder.rows("FROM t") == [["later"]]


def test_a_script_that_was_deleted_while_it_waited_goes_no_further(scripts):
    folder = scripts.folder
    scripts.save(PAGES)
    run_id = folder.launch("s")
    await_pause(scripts, run_id)
    folder.cli("rm", "~/s")
    folder.cli("resume", run_id)
    assert "deleted while the run waited" in folder.client.wait(run_id, "FAILURE")["error"]
    assert folder.rows("FROM pages") == [[1]]
