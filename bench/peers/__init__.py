"""Starts the peers. The other files here are their programs, each run by the peer's own Python."""

import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

from bench import order_lines
from bench.harness import Contender, Sample, command
from support import BUILD, ROOT, conda_tools

FOLDER = Path(__file__).parent


@cache
def _environment(package: str) -> Path:
    lines = (ROOT / "scripts/tools-peers.txt").read_text().splitlines()
    [packages] = [line.split() for line in lines if line.split()[:1] == [package]]
    return conda_tools(f"peer-{package}", *packages)


def version(package: str, beside: str | None = None) -> str:
    """That of a peer's package, or of one that is installed `beside` a peer."""
    [record] = (_environment(beside or package) / "conda-meta").glob(f"{package}-[0-9]*.json")
    return record.name.split("-")[-2]


def python(package: str, program: str, *arguments: object) -> Callable[[], Sample]:
    """A turn that runs a program of this folder in the environment of a peer's package."""
    return command(_environment(package) / "bin/python", FOLDER / program, *arguments)


def duckdb(sql: str) -> Callable[[], Sample]:
    """A turn that is a bare process of Millrace's own DuckDB."""
    build = ["cmake", "--build", str(BUILD), "--target", "bare-duckdb"]
    subprocess.run(build, check=True, capture_output=True)
    return command(BUILD / "bare-duckdb", sql)


def digest(file: Path) -> str:
    """That of a file of order lines. Some peers make text or doubles of the decimals."""
    decimals = [f"{name}::DECIMAL(12,2) AS {name}" for name in ("unit_price", "discount_pct")]
    rows = f"(SELECT * REPLACE ({', '.join(decimals)}) FROM '{file}')"
    answer = file.with_suffix(".digest")
    duckdb(f"COPY ({order_lines.digest(rows)}) TO '{answer}' (FORMAT csv, HEADER false)")()
    return answer.read_text().strip()


def importer(
    name: str, package: str, turn: Callable[[], Sample], file: Path, target: float
) -> Contender:
    """A peer whose `turn` writes order lines to a Parquet `file`. The versions go at the
    {} of its `name`."""
    title = name.format(f"{version(package)}, pyarrow {version('pyarrow', beside=package)}")
    return Contender(
        title, turn, lambda: digest(file), target=target, file_bytes=lambda: file.stat().st_size
    )
