"""Into MariaDB and out of it, beside its own client and PyMySQL."""

from collections.abc import Callable, Iterator
from pathlib import Path

from bench import order_lines, peers
from bench.harness import Contender, Contest, Sample, command
from bench.stage import Stage, bench
from servers.database import PASSWORD, USER

COLUMNS = """
    id BIGINT, order_id BIGINT, product_id INT, quantity INT, unit_price DECIMAL(12,2),
    discount_pct DECIMAL(5,2), weight DOUBLE, order_date DATE, updated_at DATETIME,
    channel VARCHAR(20), returned BOOLEAN, note VARCHAR(50)
"""


@bench
def mariadb(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(1_000_000)
    database = stage.mariadb_server.new_database()
    database.create("order_lines", COLUMNS)
    stage.apply(database.document("Bench/mariadb"))

    def client(sql: str, **files: Path) -> Callable[[], Sample]:
        start = stage.mariadb_server.client(database.name)
        options = ["--quick", "--batch", "--skip-column-names", f"--execute={sql}"]
        return command(*start, *options, env={"MYSQL_PWD": PASSWORD}, **files)

    def result() -> object:
        return database.value(order_lines.digest("order_lines"))

    def reset() -> object:
        return database.sql("TRUNCATE order_lines")

    expected = stage.value(order_lines.digest(f'"{stage.snapshot(rows)}"'))
    write = stage.writer(rows, "Bench/mariadb", "order_lines")
    write()
    file = stage.folder / "lines.tsv"
    client("SELECT * FROM order_lines", stdout=file)()
    file.write_bytes(file.read_bytes().replace(b"\tNULL\n", b"\t\\N\n"))

    ours = Contender("Millrace", write, result, reset)
    load = client(f"LOAD DATA LOCAL INFILE '{file}' INTO TABLE order_lines")
    peer = Contender("`mariadb`, LOAD DATA from a file", load, result, reset, target=1.2)
    yield Contest(f"A snapshot to MariaDB, {rows:,} rows", ours, [peer], expected, 200)

    ours = stage.importer("Bench/mariadb", "from_mariadb")
    file = stage.folder / "pymysql.parquet"
    login = [stage.mariadb_server.port, USER, PASSWORD, database.name]
    pymysql = peers.python("pymysql", "pymysql_import.py", *login, file)
    others = [
        Contender(
            "`mariadb --quick` to `/dev/null`", client("SELECT * FROM order_lines"), target=1.1
        ),
        peers.importer("PyMySQL {}", "pymysql", pymysql, file, 1 / 12),
    ]
    title = f"MariaDB to a snapshot, {rows:,} rows"
    yield Contest(title, ours, others, expected, 200, is_charted=True)
