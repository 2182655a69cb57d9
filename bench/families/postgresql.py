"""Out of PostgreSQL and into it, beside psql's binary COPY, ADBC and ConnectorX."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

import pyarrow.parquet

from bench import order_lines, peers
from bench.harness import Contender, Contest, Sample, command, verdict
from bench.stage import Stage, bench, create_table
from servers.database import PASSWORD, USER

ADBC = "adbc-driver-postgresql"


def uri(stage: Stage) -> str:
    address = f"127.0.0.1:{stage.postgres_server.port}/{stage.postgres.name}"
    return f"postgresql://{USER}:{quote(PASSWORD)}@{address}?sslmode=disable"


def psql(stage: Stage, sql: str, **files: Path) -> Callable[[], Sample]:
    client = stage.postgres_server.psql(stage.postgres.name)
    return command(*client, "--command", sql, env={"PGPASSWORD": PASSWORD}, **files)


@bench
def postgresql_import(stage: Stage) -> Iterator[Contest]:
    expected = stage.postgres.value(order_lines.digest("order_lines"))
    ours = stage.importer("Bench/postgres", "from_postgres")
    copy = psql(stage, "COPY order_lines TO STDOUT (FORMAT binary)")
    file = stage.folder / "peer.parquet"
    adbc = peers.python(ADBC, "adbc_import.py", uri(stage), file)
    others = [
        Contender("`psql`, binary COPY to `/dev/null`", copy, target=1),
        peers.importer("ADBC {}", ADBC, adbc, file, 0.5),
    ]
    for name, count in ("ConnectorX {}", 1), ("The same in 2 partitions", 2):
        turn = peers.python("connectorx", "connectorx_import.py", uri(stage), file, count)
        others.append(peers.importer(name, "connectorx", turn, file, 0.5))

    def compare_files() -> str:
        rows = pyarrow.parquet.read_table(stage.parquet("Bench/from_postgres"))
        pyarrow.parquet.write_table(rows, stage.folder / "pyarrow.parquet", compression="zstd")
        assert ours.file_bytes
        share = ours.file_bytes() / (stage.folder / "pyarrow.parquet").stat().st_size
        return f"Our file is {share:.2f} of pyarrow's zstd of the same types; {verdict(share, 1)}"

    title = f"PostgreSQL to a snapshot, {stage.rows():,} rows"
    yield Contest(title, ours, others, expected, 150, compare_files, is_charted=True)


def adbc_ingest(stage: Stage, rows: int) -> Contender:
    """ADBC 0.11 sends some decimals wrongly, so it gets doubles, which are less work."""
    decimals = ["unit_price", "discount_pct"]

    def retype(to: str) -> object:
        changes = ", ".join(f"ALTER {name} TYPE {to}" for name in decimals)
        return stage.postgres.sql(f"ALTER TABLE ingested {changes}")

    def reset() -> object:
        stage.postgres.sql("TRUNCATE ingested; CHECKPOINT")
        return retype("float8")

    def result() -> object:
        retype("numeric(12,2)")
        return stage.postgres.value(order_lines.digest("ingested"))

    stage.postgres.sql("CREATE TABLE ingested (LIKE order_lines)")
    file = stage.folder / "doubles.parquet"
    doubles = ", ".join(f"{name}::DOUBLE AS {name}" for name in decimals)
    query = f'SELECT * REPLACE ({doubles}) FROM "{stage.snapshot(rows)}"'
    stage.millrace.cli("sql", query, "--output", file)
    turn = peers.python(ADBC, "adbc_ingest.py", file, uri(stage), "ingested")
    return Contender(f"ADBC {peers.version(ADBC)}, with doubles", turn, result, reset, target=1)


@bench
def postgresql_write(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(2_000_000)
    file = stage.folder / "lines.copy"
    stage.postgres.sql("CREATE TABLE written (LIKE order_lines)")
    psql(stage, f"COPY ({order_lines.query(rows)}) TO STDOUT (FORMAT binary)", stdout=file)()

    def result() -> object:
        return stage.postgres.value(order_lines.digest("written"))

    def reset() -> object:
        return stage.postgres.sql("TRUNCATE written; CHECKPOINT")

    ours = Contender("Millrace", stage.writer(rows, "Bench/postgres", "written"), result, reset)
    copy = psql(stage, "COPY written FROM STDIN (FORMAT binary)", stdin=file)
    others = [
        Contender("`psql`, binary COPY from a file", copy, result, reset, target=1.05),
        adbc_ingest(stage, rows),
    ]
    title = f"A snapshot to PostgreSQL, {rows:,} rows"
    yield Contest(title, ours, others, most_megabytes=200, is_charted=True, is_close=True)


@bench
def incremental_refresh(stage: Stage) -> Iterator[Contest]:
    rows, more = stage.rows(), stage.rows(order_lines.ROWS // 100)
    create_table(stage.postgres, "growing", order_lines.query(rows))
    stage.postgres.sql(
        "ALTER TABLE growing ADD PRIMARY KEY (id); CREATE INDEX ON growing (updated_at)"
    )
    incremental = {"column": "updated_at", "keys": ["id"]}
    ours = stage.importer("Bench/postgres", "growing", table="growing", incremental=incremental)
    ours.turn()
    firsts = itertools.count(rows + 1, more)
    ours.reset = lambda: stage.postgres.sql(
        f"INSERT INTO growing {order_lines.query(more, next(firsts))}; ANALYZE growing; CHECKPOINT"
    )
    full = stage.importer("Bench/postgres", "grown", table="growing")
    full.name, full.target = "Our own full refresh", 0.1
    yield Contest(f"A refresh of {rows:,} rows, with 1% new", ours, [full])
