"""A data folder on a disk of its own, which really fills up."""

import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support import ApiError, Server, wait_until
from support.documents import datasource, numbering, script

NOISE = "SELECT hash(n) AS noise FROM range(20000000) AS numbers(n)"


@pytest.fixture
def serve_on_small_disk(tmp_path):
    """The disk is mounted in a namespace that lasts as long as `holder`."""
    data = tmp_path / "data"
    data.mkdir()
    mount = 'mount -t tmpfs -o size=32m,mode=700 none "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, data]
    servers = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This machine lets no test mount a disk of its own.")
        home = Path(f"/proc/{holder.pid}/root{tmp_path}")
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials".split()

        def serve(**variables):
            servers.append(Server(home, *enter, MILLRACE_GRACE_PERIOD=0, **variables))
            return servers[-1]

        yield serve
        for server in servers:
            server.stop()


def fill(server):
    """Takes the last byte, as another program might."""
    wait_until(lambda: not any((server.data / "jobs").iterdir()), "the jobs' folders to go")
    ballast = server.data / "ballast"
    with ballast.open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(1 << 16))
    return ballast


@pytest.mark.parametrize("reserve", ["8MB", "0"])
def test_a_run_that_fills_the_disk_fails_alone(serve_on_small_disk, reserve):
    server = serve_on_small_disk(MILLRACE_DISK_RESERVE=reserve, MILLRACE_RUN_MEMORY="128MB")
    folder = server.new_folder()
    folder.table("t", "SELECT 1 AS n")
    folder.save(
        script("~/writing", NOISE, target="~/t"),
        script("~/spilling", f"SELECT count(DISTINCT noise) AS n FROM ({NOISE})", target="~/t"),
        numbering("~/small", "~/x"),
    )
    for name in ("writing", "spilling"):
        assert "disk" in folder.run(name, "FAILURE")["error"]
        assert folder.value("FROM t") == 1
    with pytest.raises(ApiError, match="507 disk_full"):
        folder.client.post("/api/query/export", {"sql": NOISE, "format": "csv"})

    wait_until(lambda: not any((server.data / "jobs").iterdir()), "the jobs' folders to go")
    folder.run("small")
    assert server.admin.cli("doctor").stderr == ""


def test_a_disk_that_another_has_filled_is_read_from_and_recovers(serve_on_small_disk):
    server = serve_on_small_disk(MILLRACE_DISK_RESERVE="1MB")
    folder = server.new_folder()
    folder.table("t", "SELECT 1 AS n")
    folder.save(numbering("~/f", "~/t", overwrite=True), datasource("~/log"))
    rows = f"/api/datasources/{folder.item('log')['id']}/rows"

    ballast = fill(server)
    for write in (
        lambda: folder.client.post(rows, {"rows": [{"n": 1}]}),
        lambda: folder.upload("u", "n\n1\n"),
        lambda: folder.save(script("~/long", "SELECT 1", description="x" * 1_000_000)),
    ):
        with pytest.raises(ApiError, match="507 disk_full"):
            write()
    assert folder.item("t")["state"]["snapshot"]["rows"] == 1
    server.kill()
    server.start()
    assert folder.item("t")["state"]["snapshot"]["rows"] == 1

    ballast.unlink()
    folder.run("f", params={"n": 2})
    assert folder.value("FROM t") == 2
    assert server.admin.cli("doctor").stderr == ""
