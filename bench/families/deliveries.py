"""Writing a workbook beside Python's XlsxWriter, and a large object to S3."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import openpyxl
import xlsxwriter

from bench import peers
from bench.harness import Contender, Contest, command
from bench.stage import Stage, bench
from servers.minio import Minio

WORKBOOK_ROWS = 200_000
OBJECT_ROWS = 10_000_000  # of about 110 bytes as CSV


def apply_delivery(stage: Stage, name: str, rows: int, path: str) -> None:
    """The flow Bench/NAME, which writes order lines to the connection "Bench/NAME store"."""
    to = {"type": "file", "connection": f"Bench/{name} store", "path": path}
    nodes = [
        {"id": "lines", "op": "source", "datasource": stage.snapshot(rows)},
        {"id": "out", "op": "output", "to": to},
    ]
    stage.apply({"kind": "flow", "path": f"Bench/{name}", "nodes": nodes})


def first_rows(path: Path) -> object:
    rows = openpyxl.load_workbook(path, read_only=True).active.iter_rows(values_only=True)
    return list(itertools.islice(rows, 2000))


@bench
def xlsx_write(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(WORKBOOK_ROWS)
    store = {"kind": "connection", "path": "Bench/Workbook store", "type": "local"}
    stage.apply(store | {"root": str(stage.folder)})
    apply_delivery(stage, "Workbook", rows, "ours.xlsx")
    ours, theirs = stage.folder / "ours.xlsx", stage.folder / "theirs.xlsx"
    source = stage.parquet(stage.snapshot(rows))
    peer = command(sys.executable, peers.FOLDER / "write_workbook.py", source, theirs)
    name = f"XlsxWriter {xlsxwriter.__version__}"
    yield Contest(
        f"A snapshot to xlsx, {rows:,} rows",
        Contender("Millrace", stage.timed("run", "Bench/Workbook"), lambda: first_rows(ours)),
        [Contender(name, peer, lambda: first_rows(theirs), target=1 / 5)],
    )


@bench
def s3_upload(stage: Stage) -> Iterator[Contest]:
    (stage.folder / "minio").mkdir()
    minio = Minio(stage.folder / "minio")
    stage.cleanup.callback(minio.stop)
    bucket = minio.new_bucket()
    rows = stage.rows(OBJECT_ROWS)
    stage.apply(bucket.document("Bench/Object store"))
    apply_delivery(stage, "Object", rows, "lines.csv")

    def count_rows() -> object:
        return bucket.get("lines.csv").count(b"\n") - 1

    def size() -> int:
        [output] = stage.millrace.cli("runs", "Bench/Object", "--json").json["items"][0]["outputs"]
        return int(output["bytes"])

    ours = Contender("Millrace", stage.timed("run", "Bench/Object"), count_rows, file_bytes=size)
    yield Contest(f"A snapshot to S3 as CSV, {rows:,} rows", ours, [], rows, 200)
