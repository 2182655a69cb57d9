"""Fails and kills at each named point in turn. The record must then say just what happened."""

import re

import pytest

from support import BUILD, ROOT, Server, wait_until
from support.documents import numbering, output

pytestmark = pytest.mark.skipif(
    "FAULT_POINTS:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text(),
    reason="Only the build of `make sanitize` has fault points.",
)

SOURCE = "".join(path.read_text() for path in sorted((ROOT / "src").rglob("*.c")))
ORDERS = [
    (name, action)
    for kind, name in re.findall(r'(fault|crash)_point\("([\w.]+)"', SOURCE)
    for action in (("fail", "kill") if kind == "fault" else ("kill",))
]


def to_file(name):
    to = {"type": "file", "connection": "~/disk", "path": f"{name}.csv", "header": False}
    return {"id": name, "op": "output", "to": to}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    home = tmp_path_factory.mktemp("faults")
    (home / "out").mkdir()
    server = Server(home, MILLRACE_FAULT=home / "order")
    folder = server.new_folder()
    flow = numbering("~/f", "~/a", overwrite=True)
    flow["nodes"] += [output("~/b", "b", overwrite=True), to_file("c"), to_file("d")]
    disk = {"kind": "connection", "path": "~/disk", "type": "local", "root": str(home / "out")}
    folder.save(disk, flow)
    yield server, folder, home
    server.stop()


@pytest.mark.always_sampled
@pytest.mark.parametrize(("name", "action"), ORDERS)
def test_a_fault_leaves_what_the_record_says(stage, name, action):
    server, folder, home = stage
    folder.run("f", params={"n": 1})
    order = home / "order"
    order.write_text(f"{name} {action}")
    kills_server = action == "kill" and not name.startswith("worker.")
    try:
        folder.launch("f", params={"n": 2})
    except OSError:
        assert kills_server
    wait_until(lambda: not order.exists(), f"the point {name}")
    if kills_server:
        server.process.wait()
        server.start()
    run = server.admin.wait(folder.item("f")["state"]["last_run"]["id"])

    held = folder.rows("SELECT a.n, b.n AS m FROM a, b")[0] + [
        int((home / f"out/{c}.csv").read_text()) for c in "cd"
    ]
    statuses = [each["status"] for each in run["outputs"]]
    allowed = {"written": {2}, "failed": {1}, "not_written": {1}, "unknown": {1, 2}}
    assert all(n in allowed[status] for n, status in zip(held, statuses, strict=True)), statuses
    assert statuses[0] == statuses[1] != "unknown"
    assert run["status"] == ("SUCCESS" if name == "run.ending" else "FAILURE")
    assert server.admin.get("/api/doctor")["healthy"]


@pytest.mark.always_sampled
def test_a_crash_between_a_scripts_commit_and_its_pause_reports_the_write(stage):
    server, folder, home = stage
    code = """
import millrace
millrace.write("{{ write('paused') }}", [{"n": 1}], mode="append")
millrace.wait(seconds=3600)
"""
    folder.save({"kind": "script", "path": "~/pausing", "code": code})
    (home / "order").write_text("run.ending kill")
    run_id = folder.launch("pausing")
    server.process.wait()
    server.start()
    run = server.admin.wait(run_id, "FAILURE")
    assert run["failure"]["code"] == "interrupted"
    assert [each["status"] for each in run["outputs"]] == ["written"]
    assert folder.rows("FROM paused") == [[1]]
