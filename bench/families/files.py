"""Importing a CSV file beside a bare DuckDB, and a workbook beside openpyxl."""

import sys
from collections.abc import Iterator
from pathlib import Path

import openpyxl
import pyarrow.parquet

from bench import order_lines
from bench.harness import Contender, Contest, command
from bench.peers import duckdb
from bench.stage import Stage, bench

CSV_ROWS = 4_500_000  # 500 MB
WORKBOOK_ROWS = 500_000
MOST_MEGABYTES = 300

READ_WORKBOOK = """
import sys, openpyxl
for row in openpyxl.load_workbook(sys.argv[1], read_only=True).active.iter_rows(values_only=True):
    pass
"""


def export(stage: Stage, rows: int, name: str) -> tuple[Path, object]:
    """A file of so many order lines, and their digest."""
    table = f'"{stage.snapshot(rows)}"'
    stage.millrace.cli("sql", f"FROM {table}", "--output", stage.folder / name)
    return stage.folder / name, stage.value(order_lines.digest(table))


def importing(stage: Stage, file: Path) -> Contender:
    path = f"Bench/from_{file.suffix[1:]}"
    return Contender(
        "Millrace",
        stage.timed("import", file, "--as", path),
        lambda: stage.value(order_lines.digest(f'"{path}"')),
    )


@bench
def csv_import(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(CSV_ROWS)
    file, expected = export(stage, rows, "lines.csv")
    theirs = stage.folder / "from_csv.parquet"
    copy = duckdb(
        f"COPY (FROM read_csv('{file}')) TO '{theirs}' (COMPRESSION zstd, COMPRESSION_LEVEL 1)"
    )
    peer = Contender("Bare DuckDB, CSV to Parquet", copy, target=1.5)
    title = f"A CSV file of {file.stat().st_size / 2**20:,.0f} MB to a snapshot, {rows:,} rows"
    yield Contest(title, importing(stage, file), [peer], expected, MOST_MEGABYTES)
    assert pyarrow.parquet.read_metadata(theirs).num_rows == rows


@bench
def xlsx_import(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(WORKBOOK_ROWS)
    file, expected = export(stage, rows, "lines.xlsx")
    read = command(sys.executable, "-c", READ_WORKBOOK, file)
    peer = Contender(f"openpyxl {openpyxl.__version__}, read-only", read, target=1 / 8)
    title = f"A workbook to a snapshot, {rows:,} rows"
    yield Contest(title, importing(stage, file), [peer], expected, MOST_MEGABYTES)
