"""Files in a local folder."""

import csv
from decimal import Decimal

import pytest

from deliveries.destinations import AS_OF, AWKWARD, AWKWARD_NAMES, files_under, to_file
from support import require_module
from support.gate import Gate
from support.outputs import output_flow, statuses, to_datasource, write

ROW = "SELECT 1 AS id, 'a' AS name"


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_names_get_their_placeholders_extensions_and_folders(folder, disk):
    outputs = [
        to_file("exports/{today:yyyy}/week_of_{start_of_week}.csv"),
        to_file("{flow} {region} {today:dd.MM.yyyy}"),
        to_file("run_{run_id}", format="parquet"),
        to_file("BOOK.XLSX"),
        to_file("feed.txt", header=False),
    ]
    folder.save(output_flow(ROW, *outputs, name="Top 20", params={"region": {"default": "north"}}))
    run = folder.run("Top 20", as_of=AS_OF)
    paths = [
        "exports/2026/week_of_2026-10-26.csv",
        "Top_20 north 27.10.2026.csv",
        f"run_{run['id']}.parquet",
        "BOOK.XLSX",
        "feed.txt",
    ]
    assert files_under(disk) == sorted(paths)
    for output, path in zip(run["outputs"], paths, strict=True):
        told = [output[key] for key in ("type", "status", "target", "path", "rows", "bytes")]
        assert told == ["file", "written", str(disk / path), path, 1, (disk / path).stat().st_size]
    assert (disk / "BOOK.XLSX").read_bytes().startswith(b"PK")
    assert (disk / "feed.txt").read_text() == "1,a\n"


def test_csv_and_parquet_are_exact(folder, disk):
    parquet = require_module("pyarrow.parquet")
    more = """, 9007199254740993::HUGEINT AS big, '' AS empty, NULL::VARCHAR AS nothing,
        'a,"b"' || chr(10) AS hard"""
    write(folder, AWKWARD + more, to_file("t.csv"), to_file("t.parquet"))
    assert read_csv(disk / "t.csv")[0][:4] == AWKWARD_NAMES
    assert (disk / "t.csv").read_text().endswith('\n1,x,2.5,ü,9007199254740993,"",,"a,""b""\n"\n')
    [row] = parquet.read_table(disk / "t.parquet").to_pylist()
    assert list(row)[:4] == AWKWARD_NAMES
    assert list(row.values()) == [
        *(1, "x", Decimal("2.5"), "ü", Decimal(9007199254740993), "", None, 'a,"b"\n')
    ]


def test_a_datasources_rows_keep_their_order(folder, disk):
    for first in 0, 300000:
        write(folder, f"FROM range({first}, {first + 300000}) t(n)", to_datasource(mode="append"))
    flow = output_flow("", to_file("t.csv"), to_file("t.parquet"))
    flow["nodes"][0] = {"id": "rows", "op": "source", "datasource": "~/t"}
    folder.save(flow)
    folder.run("flow")
    assert (disk / "t.csv").read_text().split()[1:] == list(map(str, range(600000)))
    numbers = require_module("pyarrow.parquet").read_table(disk / "t.parquet")["n"]
    assert numbers.to_pylist() == list(range(600000))


def test_only_text_is_defused_and_only_for_a_spreadsheet(folder, disk):
    sql = """SELECT '=2+3' AS "=a", -4.5 AS number, '-4.5' AS text, ' @x' AS spaced, 'a=b' AS ok"""
    write(folder, sql, to_file("plain.csv"), to_file("sheet.csv", for_spreadsheet=True))
    assert read_csv(disk / "plain.csv")[1] == ["=2+3", "-4.5", "-4.5", " @x", "a=b"]
    assert read_csv(disk / "sheet.csv") == [
        ["'=a", "number", "text", "spaced", "ok"],
        ["'=2+3", "-4.5", "'-4.5", "' @x", "a=b"],
    ]


def test_replace_replaces_and_new_never_does(folder, disk):
    outputs = to_file("t.csv"), to_file("t.csv", mode="new")
    write(folder, "SELECT 1 AS n", *outputs, as_of=AS_OF)
    run = write(folder, "SELECT 2 AS n", *outputs, as_of=AS_OF)
    assert {name: (disk / name).read_text() for name in files_under(disk)} == {
        "t.csv": "n\n2\n",
        "t_2026-10-27_143005.csv": "n\n1\n",
        "t_2026-10-27_143005_2.csv": "n\n2\n",
    }
    assert run["outputs"][1]["path"] == "t_2026-10-27_143005_2.csv"


def test_appending_keeps_one_header_and_the_files_own_line_ends(folder, disk):
    (disk / "zero.csv").touch()
    (disk / "saved.csv").write_bytes(b'\xef\xbb\xbf"id","name"\r\n0,z')
    outputs = [to_file(name, mode="append") for name in ("missing.csv", "zero.csv", "saved.csv")]
    write(folder, ROW, *outputs, to_file("bare.csv", mode="append", header=False))
    folder.run("flow")
    assert (disk / "missing.csv").read_bytes() == b"id,name\n1,a\n1,a\n"
    assert (disk / "zero.csv").read_bytes() == b"id,name\n1,a\n1,a\n"
    assert (disk / "saved.csv").read_bytes().endswith(b'"name"\r\n0,z\r\n1,a\r\n1,a\r\n')
    assert (disk / "bare.csv").read_bytes() == b"1,a\n1,a\n"


def test_appending_takes_a_file_as_a_person_left_it(folder, disk):
    before_and_after = [
        (b"\n", b"id,name\n1,a\n"),
        (b"\xef\xbb\xbf", b"\xef\xbb\xbfid,name\n1,a\n"),
        (b"\xef\xbb\xbf\r\n", b"\xef\xbb\xbfid,name\r\n1,a\r\n"),
        (b"\nID, Name \n", b"\nID, Name \n1,a\n"),
    ]
    outputs = [to_file("nulls.csv", mode="append", header=False)]
    (disk / "nulls.csv").write_bytes(b",\n")
    for number, (before, _) in enumerate(before_and_after):
        (disk / f"{number}.csv").write_bytes(before)
        outputs.append(to_file(str(number), mode="append"))
    write(folder, ROW, *outputs)
    for number, (_, after) in enumerate(before_and_after):
        assert (disk / f"{number}.csv").read_bytes() == after
    assert (disk / "nulls.csv").read_bytes() == b",\n1,a\n"


def test_appending_finds_awkward_names_again(folder, disk):
    sql = AWKWARD + ', 1 AS "a,\nb", 2 AS "=c"'
    write(folder, sql, to_file("t.csv", mode="append", for_spreadsheet=True))
    folder.run("flow")
    assert len(read_csv(disk / "t.csv")) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name,id\n", 'first row is "name", "id", and the new rows\' columns are "id", "name"'),
        (b"id;name\n", "not separated by commas"),
        (b"id,name\n0,citt\xe0\n", "not text in UTF-8"),
    ],
)
def test_appending_to_another_kind_of_file_is_refused(folder, disk, content, message):
    (disk / "t.csv").write_bytes(content)
    run = write(folder, ROW, to_file("t.csv", mode="append"), status="FAILURE")
    assert message in run["error"]
    assert (disk / "t.csv").read_bytes() == content


def test_overlapping_appends_lose_nothing(folder, disk):
    sql = "SELECT {} AS writer FROM range(200000)"
    folder.save(
        *(output_flow(sql.format(n), to_file("t.csv", mode="append"), name=n) for n in "1234")
    )
    for run_id in [folder.launch(name) for name in "1234"]:
        folder.client.wait(run_id, "SUCCESS")
    text = (disk / "t.csv").read_text()
    assert [text.count(line) for line in ("writer", *"1234")] == [1, *[200000] * 4]


def test_if_empty(folder, disk):
    empty = ROW + " WHERE false"
    run = write(folder, empty, to_file("written.csv"), to_file("skipped.csv", if_empty="skip"))
    assert statuses(run) == ["written", "skipped"]
    failing = {"to": to_file("failed.csv"), "if_empty": "fail"}
    run = write(folder, empty, to_file("first.csv"), failing, status="FAILURE")
    assert "The result is empty" in run["error"]
    assert files_under(disk) == ["written.csv"]
    assert (disk / "written.csv").read_text() == "id,name\n"


def test_a_broken_contract_or_a_dry_run_sends_nothing(folder, disk):
    guarded = {"to": to_file("second.csv"), "contract": [{"rule": "row_count", "min": 2}]}
    run = write(folder, ROW, to_file("first.csv"), guarded, status="FAILURE")
    assert run["failure"]["code"] == "contract_failed"
    [output] = write(folder, ROW, to_file("a/{date}"), dry_run=True, as_of=AS_OF)["outputs"]
    assert (output["status"], output["path"], output["rows"]) == ("dry_run", "a/2026-10-27.csv", 1)
    assert list(disk.iterdir()) == []


def test_a_failed_delivery_skips_the_later_ones(folder, disk):
    outside = disk.parent / "outside"
    outside.mkdir()
    (disk / "link").symlink_to(outside)
    run = write(folder, ROW, *map(to_file, ["a.csv", "link/b.csv", "c.csv"]), status="FAILURE")
    assert "a link that leaves the folder" in run["error"]
    assert statuses(run) == ["written", "failed", "not_written"]
    assert files_under(disk.parent) == ["root/a.csv"]


def test_a_superseded_run_delivers_nothing(server, folder, disk, request):
    gate = Gate(server)
    request.addfinalizer(gate.close)
    write(folder, ROW, to_datasource())
    folder.save(output_flow("SELECT $n AS n", to_datasource(), to_file("t.csv"), params={"n": 1}))
    earlier = gate.hold(lambda: folder.launch("flow"))
    folder.run("flow", params={"n": 2})
    gate.release(earlier)
    assert statuses(folder.client.wait(earlier)) == ["superseded", "superseded"]
    assert (disk / "t.csv").read_text() == "n\n2\n"


TREE = to_file("lake/sales", format="csv", partition_by=["kind"])


def contents(root):
    return {name: (root / name).read_text() for name in files_under(root)}


def test_a_tree_of_partitions_takes_the_old_ones_place(folder, disk):
    write(folder, "SELECT 1 AS id, unnest(['a', 'old']) AS kind", TREE, to_file("lake/sales.csv"))
    (disk / "lake/sales/_SUCCESS").touch()
    (disk / "lake/sales").chmod(0o750)
    run = write(folder, "SELECT 2 AS id, unnest(['a', '../b', NULL]) AS kind", TREE)
    assert contents(disk / "lake/sales") == {
        f"kind={name}/part-0.csv": "id\n2\n"
        for name in ("a", "..%2Fb", "__HIVE_DEFAULT_PARTITION__")
    }
    assert sorted(path.name for path in (disk / "lake").iterdir()) == ["sales", "sales.csv"]
    assert not (disk / "lake/sales/kind=old").exists()
    assert (disk / "lake/sales").stat().st_mode & 0o777 == 0o750
    assert (run["outputs"][0]["files"], run["outputs"][0]["removed"]) == (3, 2)


def test_a_refused_tree_leaves_the_folder_as_it_was(folder, disk, tmp_path):
    write(folder, "SELECT 1 AS id, 'a' AS kind", TREE)
    (disk / "outside").symlink_to(tmp_path)
    before = contents(disk / "lake")
    for path, kind, message in [
        ("lake/sales", "è" * 50, "255 for a folder's name"),
        ("lake", "b", "sales/kind=a/part-0.csv is no partition"),
        ("lake/sales/kind=a/part-0.csv", "b", "Not a directory"),
        ("outside", "b", "a link that leaves the folder"),
    ]:
        sql = f"SELECT 2 AS id, '{kind}' AS kind"
        assert message in write(folder, sql, TREE | {"path": path}, status="FAILURE")["error"]
    assert contents(disk / "lake") == before
