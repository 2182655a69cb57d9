"""Files on OpenSSH's SFTP server, and what a program that polls for them sees."""

import time

import openpyxl
import pytest

from deliveries.destinations import AS_OF, files_under, sheet_rows, to_file
from servers.openssh import Openssh
from support import ApiError
from support.outputs import output_flow, write
from support.waiting import PATIENCE_SECONDS

ROW = "SELECT 1 AS id"


def test_a_relative_path_starts_at_the_login_folder(folder, sftp):
    folder.save(sftp.document("~/files", password=None, private_key=sftp.server.key("rsa")))
    outputs = [
        to_file(sftp.name + "/outbox/{today:yyyy}/leaderboard_{date}", format="xlsx"),
        to_file(f"{sftp.path}/absolute", mode="new"),
    ]
    book, _ = write(folder, ROW, *outputs, as_of=AS_OF)["outputs"]
    folder.run("flow", as_of=AS_OF)
    name = "outbox/2026/leaderboard_2026-10-27.xlsx"
    stamped = "absolute_2026-10-27_143005"
    assert files_under(sftp.path) == [f"{stamped}.csv", f"{stamped}_2.csv", name]
    assert sheet_rows(openpyxl.load_workbook(sftp.path / name).active) == [["id"], [1]]
    assert book["path"] == f"{sftp.name}/{name}"
    assert book["target"].startswith("sftp://") and book["target"].endswith(name)


@pytest.mark.parametrize(
    ("denied", "content"),
    [
        ("", "id\n1\n"),
        ("posix-rename", "id\n1\n"),
        ("posix-rename,rename", "old"),
        ("write", "old"),
    ],
)
def test_a_file_is_replaced_or_stays(folder, request, denied, content):
    server = Openssh(denied)
    request.addfinalizer(server.stop)
    sftp = server.new_folder()
    sftp.put("t.csv", "old")
    folder.save(sftp.document("~/files"))
    status = "FAILURE" if content == "old" else "SUCCESS"
    write(folder, ROW, to_file(f"{sftp.name}/t.csv"), status=status)
    assert (files_under(sftp.path), (sftp.path / "t.csv").read_text()) == (["t.csv"], content)


def test_nothing_goes_to_a_host_whose_key_is_not_accepted(folder, sftp):
    folder.save(sftp.document("~/files", host_key=sftp.server.key("ed25519.pub").strip()))
    run = write(folder, ROW, to_file(f"{sftp.name}/t.csv"), status="FAILURE")
    assert ("host_key" in run["error"], files_under(sftp.path)) == (True, [])


@pytest.mark.parametrize("kind", ["local", "sftp"])
def test_a_poller_never_sees_part_of_a_file(folder, sftp, kind):
    local = {"kind": "connection", "path": "~/files", "type": "local"}
    login = str(sftp.server.login_folder)
    folder.save(sftp.document("~/files") if kind == "sftp" else local | {"root": login})
    sftp.put("t.csv", "old")
    sql = "SELECT repeat('x', 999) AS filler FROM range(30000)"
    folder.save(output_flow(sql, to_file(f"{sftp.name}/t.csv")))

    whole = len("filler\n") + 30_000_000
    run_id = folder.launch("flow")
    seen = {("t.csv", 3)}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while ("t.csv", whole) not in seen and time.monotonic() < deadline:
        seen |= {(path.name, path.stat().st_size) for path in sftp.path.glob("[!.]*")}
        time.sleep(0.0005)
    folder.client.wait(run_id, "SUCCESS")
    assert seen == {("t.csv", 3), ("t.csv", whole)}


def test_partitions_are_refused_when_saving(folder, sftp):
    folder.save(sftp.document("~/files"))
    with pytest.raises(ApiError, match="Choose an s3 or a local connection"):
        folder.save(output_flow(ROW + ", 2 AS n", to_file("lake", partition_by=["id"])))
