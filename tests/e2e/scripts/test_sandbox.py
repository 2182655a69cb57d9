"""What a script can reach, and its limits. Every file, port and variable here is the test's own."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

from support import ApiError, Server, wait_until

ATTEMPT = """
    import json, os, socket
    def attempt(action):
        try:
            action()
            return "done"
        except OSError:
            return "refused"
"""


def test_it_sees_only_its_own_inputs(start_server, scripts_on, tmp_path):
    server = start_server(TEST_SECRET="hunter2", MILLRACE_TEST_SECRET="hunter2")
    scripts = scripts_on(server)
    folder = scripts.folder
    folder.table("given", "SELECT 1 AS n")
    folder.table("unbound", "SELECT 2 AS n")
    (tmp_path / "note").write_text("private")
    snapshot = str(next(server.data.glob("*/*.parquet")))
    code = f"""{ATTEMPT}
    import millrace
    given = os.environ["MILLRACE_INPUT_GIVEN"]
    seen = {{
        "data": attempt(lambda: os.listdir({str(server.data)!r})),
        "snapshot": attempt(lambda: open({snapshot!r})),
        "note": attempt(lambda: open({str(tmp_path / "note")!r})),
        "change": attempt(lambda: open(given, "ab")),
        "chmod": attempt(lambda: os.chmod(given, 0o666)),
        "remove": attempt(lambda: os.remove(given)),
        "read": attempt(lambda: open(given, "rb")),
        "scratch": attempt(lambda: (open("mine", "w"), open("/tmp/mine", "w"))),
        "secret": "hunter2" in str(os.environ),
        "user": os.getuid(),
    }}
    print(json.dumps(seen))
    assembled = "FROM {{{{ ref(" + "'unbound') }}}}"
    for sql in ["FROM unbound", assembled, "FROM read_parquet('{snapshot}')"]:
        try:
            millrace.query(sql)
        except millrace.Error as refusal:
            print(refusal)
    """
    seen, *refusals = scripts.run(code, inputs={"given": "~/given"})["log"].splitlines()
    refused = dict.fromkeys(["data", "snapshot", "note", "change", "chmod", "remove"], "refused")
    allowed = {"read": "done", "scratch": "done", "secret": False, "user": 65534}
    assert json.loads(seen) == refused | allowed
    assert ['has no input "unbound"' in words for words in refusals] == [True, True, False]
    assert "read_parquet" in refusals[2]
    wait_until(lambda: not list((server.data / "jobs").iterdir()), "the job's folder to go")


def test_a_venv_works_and_a_data_folder_inside_it_is_covered(scripts_on, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", venv], check=True)
    (next(venv.glob("lib/*/site-packages")) / "own_module.py").write_text("ANSWER = 42")
    (venv / "home").mkdir()
    server = Server(venv / "home")
    try:
        server.data.chmod(0o755)
        scripts = scripts_on(server)
        code = f"import os, own_module; print(own_module.ANSWER, os.listdir({str(server.data)!r}))"
        assert scripts.run(code, environment=scripts.environment(venv))["log"] == "42 []\n"
    finally:
        server.stop()


def test_a_link_to_an_interpreter_does_not_show_the_folder_around_it(scripts, tmp_path):
    link = tmp_path / "bin/python3"
    link.parent.mkdir()
    link.symlink_to("/usr/bin/python3")
    (tmp_path / "note").touch()
    code = f"import os; print(os.listdir({str(tmp_path)!r}))"
    assert scripts.run(code, environment=scripts.environment(link))["log"] == "['bin']\n"

    (tmp_path / "note").chmod(0o755)
    with pytest.raises(ApiError, match="If it is a shim"):
        scripts.environment(tmp_path / "note")


def test_the_network_is_its_environments_to_give(scripts):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        code = f"{ATTEMPT}\n    print(attempt(lambda: socket.create_connection({address})))"
        assert scripts.run(code)["log"] == "refused\n"
        assert scripts.run(code, environment=scripts.environment(network=True))["log"] == "done\n"


@pytest.mark.parametrize(
    ("code", "limit", "words"),
    [
        ("while True: pass", {"time_limit": 1}, 'time limit of its environment "{}", 1 s'),
        (
            "import millrace; millrace.query("
            "'SELECT max(hash(range)) FROM range(1e13::BIGINT)').rows()",
            {"time_limit": 1},
            "time limit",
        ),
        (
            "import time; held = b'x' * 200_000_000; time.sleep(100)",
            {"memory_mb": 64},
            'memory limit of its environment "{}", 64 MB',
        ),
        ("b'x' * 2**60", {"memory_mb": 64}, "memory limit"),
        (
            "import os; os.system('sleep 100 & sleep 100 & sleep 100 & sleep 100')",
            {"processes": 4},
            'process limit of its environment "{}", 4 at once',
        ),
    ],
)
def test_a_limit_stops_it_and_is_named(scripts, code, limit, words):
    environment = scripts.environment(**limit)
    assert (
        words.format(environment) in scripts.run(code, "FAILURE", environment=environment)["error"]
    )


def test_a_pool_of_processes_works(scripts):
    code = """
        import multiprocessing, millrace
        def square(n):
            try:
                millrace.query("SELECT 1")
            except millrace.Error:
                return n * n
        if __name__ == "__main__":
            for method in "fork", "spawn", "forkserver":
                with multiprocessing.get_context(method).Pool(2) as pool:
                    print(pool.map(square, [2, 3]))
    """
    assert scripts.run(code)["log"] == "[4, 9]\n" * 3


def is_running(word):
    def command_of(process):
        try:
            return (process / "cmdline").read_bytes()
        except OSError:
            return b""

    return any(word.encode() in command_of(each) for each in Path("/proc").glob("[0-9]*"))


def test_nothing_outlives_the_run_or_the_server(start_server, scripts_on):
    server = start_server()
    scripts = scripts_on(server)
    seconds = f"100.{os.getpid()}"
    start = f"Popen(['sleep', '{seconds}'], start_new_session=True)"
    code = f"from subprocess import Popen; child = {start}"
    scripts.run(code)
    wait_until(lambda: not is_running(seconds))

    scripts.save(code + "; child.wait()")
    run_id = scripts.folder.launch("s")
    wait_until(lambda: is_running(seconds))
    server.kill()
    wait_until(lambda: not is_running(seconds))
    server.start()
    assert "interrupted" in scripts.finish(run_id, "FAILURE")["error"]


def test_only_a_plain_output_file_is_taken(server, folder, scripts, tmp_path):
    folder.table("given", "SELECT 1 AS n")
    private = tmp_path / "private.parquet"
    folder.cli("sql", "SELECT 2 AS n", "--output", private)
    for making in [f"symlink({str(private)!r}, output)", "mkfifo(output)", "mkdir(output)"]:
        code = f"import os; output = os.environ['MILLRACE_OUTPUT']; os.{making}"
        assert "left a link" in scripts.run(code, "FAILURE", target="~/given")["error"]
    assert folder.rows("FROM given") == [[1]]


def test_without_a_sandbox_scripts_are_refused_unless_allowed(start_server, scripts_on, tmp_path):
    scripts = scripts_on(start_server(PATH=tmp_path))
    scripts.save("pass")
    with pytest.raises(ApiError, match="Install bubblewrap.*MILLRACE_UNSANDBOXED_SCRIPTS"):
        scripts.folder.launch("s")

    stand_in = tmp_path / "bwrap"
    stand_in.write_text("#!/bin/sh\necho 'bwrap: No permissions to make a namespace' >&2\nexit 1\n")
    stand_in.chmod(0o755)
    code = "import millrace; millrace.write(\"{{ write('t') }}\", [{'n': 1}])"
    assert "no sandbox can be made" in scripts.run(code, "FAILURE")["error"]

    scripts = scripts_on(start_server(PATH=tmp_path, MILLRACE_UNSANDBOXED_SCRIPTS=1))
    assert "without a sandbox" in scripts.run(code)["warnings"][0]["message"]
    assert scripts.folder.rows("FROM t") == [[1]]
