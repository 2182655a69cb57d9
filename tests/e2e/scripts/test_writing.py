"""What a script's run writes, and when."""

import resource

import pytest

from support import ApiError, wait_until


def statuses(run):
    return [output["status"] for output in run["outputs"]]


def test_markers_bind_tables_and_reads_see_the_old_data(folder, scripts):
    folder.table("counts", "SELECT 1 AS n")
    applied = folder.apply("""
        kind: script
        path: ~/s
        code: |
          import millrace
          # millrace.query("FROM {{ ref('no such table') }}")
          step = 1
          more = millrace.query(f"SELECT n + {step} AS n FROM {{ ref('~/counts') }}")
          millrace.write('{{ write("~/counts") }}', more)
          print(millrace.query('FROM {{ ref(\\'~/counts\\') }}').rows())
    """)
    assert "Bindings: 1 input table, 1 output table" in applied.stdout
    command = folder.cli("run", "~/s")
    assert "[{'n': 1}]" in command.stderr
    assert command.stdout == f"{folder / 'counts'}: 1 row written\n"
    assert folder.rows("FROM counts") == [[2]]
    assert folder.item("counts")["description"] == 'Written by the saved script "s"'
    [read] = folder.item("s")["state"]["last_run"]["inputs"]
    assert read["datasource"]["path"] == folder / "counts"


def test_markers_follow_their_tables(folder, scripts):
    folder.table("given", "SELECT 1 AS n")
    code = """
        import millrace
        millrace.write("{{ write('made') }}", millrace.query("FROM {{ ref('given') }}"))
    """
    scripts.run(code)
    folder.cli("mv", "~/given", "~/given before")
    folder.cli("mv", "~/made", "~/made before")
    folder.table("given", "SELECT 2 AS n")
    assert scripts.save(code)["action"] == "unchanged"
    exported = folder.cli("export", folder.path).stdout
    assert "marked_targets" not in exported
    assert "updated" not in folder.apply(exported).stdout
    assert folder.run("s")["outputs"][0]["target"] == folder / "made before"
    assert folder.rows('FROM "made before"') == [[1]]
    [output] = folder.item("s")["state"]["script"]["outputs"]
    assert (output["name"], output["path"]) == ("made", folder / "made before")


def test_a_missing_table_is_refused_when_saving(folder, scripts):
    folder.table("companies", "SELECT 1 AS n")
    with pytest.raises(ApiError, match='Did you mean "companies"') as refusal:
        scripts.save("\"{{ ref('companie') }}\"")
    assert refusal.value.field == "code"
    with pytest.raises(ApiError, match="cannot be part of a variable's name"):
        scripts.save("pass", inputs={"a=b": "~/companies"})


def test_apply_makes_the_table_between_two_scripts(folder):
    reader = "import millrace; print(millrace.query(\"FROM {{ ref('between') }}\").rows())"
    writer = "import millrace; millrace.write(\"{{ write('between') }}\", [{'n': 1}])"
    folder.save(
        {"kind": "script", "path": "~/reader", "code": reader},
        {"kind": "script", "path": "~/writer", "code": writer},
    )
    folder.run("writer")
    assert "[{'n': 1}]" in folder.cli("run", "~/reader").stderr


def test_by_file_with_either_prefix(folder, scripts):
    folder.table("given", "SELECT 1.10 AS amount")
    code = """
        import os, shutil
        assert os.environ["TABULARIA_INPUT_SALES"] == os.environ["MILLRACE_INPUT_SALES"]
        assert os.environ["TABULARIA_OUTPUT"] == os.environ["MILLRACE_OUTPUT"]
        shutil.copyfile(os.environ["MILLRACE_INPUT_SALES"], os.environ["MILLRACE_OUTPUT"])
    """
    files = {"inputs": {"sales": "~/given"}, "target": "~/copy"}
    scripts.run(code, **files)
    assert folder.rows("FROM copy") == [["1.10"]]

    assert "left no file" in scripts.run("pass", **files)["warnings"][0]["message"]
    garbage = "import os; open(os.environ['MILLRACE_OUTPUT'], 'w').write('a,b')"
    assert "not a whole Parquet file" in scripts.run(garbage, "FAILURE", **files)["error"]
    assert folder.rows("FROM copy") == [["1.10"]]

    scripts.save(code, overwrite=False, **files)
    with pytest.raises(ApiError, match='There is already a datasource "copy"'):
        folder.launch("s")


def test_an_import_is_never_overwritten(folder, scripts):
    folder.upload("upload", "n\n1\n")
    scripts.save("\"{{ write('upload') }}\"")
    with pytest.raises(ApiError, match="cannot overwrite"):
        folder.launch("s")


def test_modes_and_several_writes(folder, scripts):
    code = """
        import millrace
        from decimal import Decimal
        log, latest = "{{ write('log') }}", "{{ write('latest') }}"
        for n in range(3):
            millrace.write(log, [{"n": n}], mode="append")
        millrace.write("{{ write('~/log') }}", [{"n": Decimal("0.5")}], mode="append")
        millrace.write(log, [], mode="append")
        millrace.write(latest, [{"k": 1, "run": millrace.run_id}], mode="upsert", keys=["k"])
    """
    scripts.save(code)
    runs = [folder.launch("s") for _ in range(3)]
    assert [statuses(scripts.finish(run)) for run in runs] == [["written", "written"]] * 3
    assert folder.rows("SELECT count(*), sum(n) FROM log") == [[12, "10.5"]]
    assert folder.rows("FROM latest") == [[1, runs[-1]]]

    scripts.run("import millrace; millrace.write(\"{{ write('latest') }}\", [])")
    assert folder.rows("FROM latest") == []
    assert list(folder.types("latest")) == ["k", "run"]


def test_a_script_that_raises_shows_its_own_lines_and_changes_nothing(folder, scripts):
    folder.table("kept", "SELECT 1 AS n")
    scripts.save("""
        import millrace
        millrace.write("{{ write('kept') }}", [{"n": 2}])
        def divide(n):
            return 1 / n
        print("before")
        divide(0)
    """)
    stderr = folder.cli("run", "~/s", status=1).stderr
    assert "before\nTraceback" in stderr
    assert 'File "script.py", line 6, in <module>\n    divide(0)' in stderr
    assert 'File "script.py", line 4, in divide\n    return 1 / n' in stderr
    assert "launch.py" not in stderr
    run = folder.item("s")["state"]["last_run"]
    assert run["error"] == "The script failed at line 4: ZeroDivisionError: division by zero"
    assert (run["failure"]["line"], statuses(run)) == (4, ["not_written"])
    assert "ZeroDivisionError" in folder.cli("log", run["id"]).stdout
    assert folder.rows("FROM kept") == [[1]]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("x = 1\nif x", "at line 2: SyntaxError"),
        ("import sys\nsys.exit('No data today')", "at line 2: SystemExit: No data today"),
        ("import os; os._exit(3)", "exit status 3"),
        ("import os; os.abort()", "signal (Aborted)"),
        ("import millrace\nmillrace.query('SELECT nothing')", "at line 2: There is no column"),
        ("import os, time; os.write(3, b'noise\\n'); time.sleep(100)", "descriptor 3"),
    ],
)
def test_other_endings(scripts, code, error):
    assert error in scripts.run(code, "FAILURE")["error"]


def test_a_broken_contract_on_the_second_table_changes_neither(folder, scripts):
    folder.table("first", "SELECT 1 AS n")
    second = folder.table("second", "SELECT 1 AS n")
    contract = [{"rule": "range", "column": "n", "min": 0}]
    folder.client.patch(f"/api/items/{second['id']}", {"contract": contract})
    code = """
        import millrace
        millrace.write("{{ write('first') }}", [{"n": 2}])
        millrace.write("{{ write('second') }}", [{"n": -2}])
    """
    run = scripts.run(code, "FAILURE")
    assert run["failure"]["code"] == "contract_failed"
    assert folder / "second" in run["error"]
    assert folder.rows("FROM first UNION ALL FROM second") == [[1], [1]]


def test_the_log_is_live_and_a_cancel_ends_the_script(folder, scripts):
    scripts.save("import time; print('é started'); time.sleep(100)")
    run_id = folder.launch("s")
    route = f"/api/runs/{run_id}/log"
    wait_until(lambda: folder.client.get(route)["text"] == "é started\n")
    position = folder.client.get(route)["next"]
    assert folder.client.get(route, after=position) == {"text": "", "next": position}
    folder.cli("cancel", run_id)
    scripts.finish(run_id, "CANCELLED")


def test_a_long_log_keeps_its_start_and_its_end(scripts):
    log = scripts.run("print('first'); print('x' * 5_000_000); 1 / 0", "FAILURE")["log"]
    assert log.startswith("first\n")
    assert log.endswith("ZeroDivisionError: division by zero\n")
    assert "left out: MILLRACE_MAX_LOG" in log
    assert len(log) < 2**20 + 100


def test_a_write_holds_no_descriptor_afterwards(start_server, scripts_on):
    server = start_server()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
    scripts = scripts_on(server)
    scripts.run("pass")  # uses up the spare worker, which has the earlier limit
    scripts.run("""
        import millrace
        for n in range(40):
            millrace.write("{{ write('t') }}", [{"n": n}], mode="append")
    """)
    assert scripts.folder.value("SELECT count(DISTINCT n) FROM t") == 40
