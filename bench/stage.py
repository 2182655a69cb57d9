"""What the benchmarks of one run share. Each part is made when it is first asked for."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from bench import order_lines
from bench.harness import Contender, Contest, Sample, command
from servers.database import Database
from servers.mysql import Mariadb
from servers.postgresql import Postgresql
from support import MILLRACE, Client, Server


def create_table(database: Database, name: str, query: str) -> None:
    """In PostgreSQL, with nothing left for its first reader to do."""
    database.sql(f"CREATE TABLE {name} AS {query}; VACUUM (FREEZE, ANALYZE) {name}; CHECKPOINT")


class Stage:
    """`millrace` is a data folder with no server, so that a timed command holds all the work.
    `folder` is for files, and `cleanup` ends whatever a benchmark starts."""

    def __init__(self, scale: float, cleanup: ExitStack):
        self.scale = scale
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
        self.millrace = Client(self.folder / "data")
        self._snapshots: set[int] = set()

    def rows(self, at_full_scale: int = order_lines.ROWS) -> int:
        return max(1, round(at_full_scale * self.scale))

    def apply(self, *documents: dict[str, Any]) -> None:
        self.millrace.cli("apply", "-", stdin="\n---\n".join(map(json.dumps, documents)))

    def timed(self, *arguments: object, **settings: object) -> Callable[[], Sample]:
        """A turn that is one command of Millrace: `stage.timed("run", "Bench/flow")`."""
        return command(MILLRACE, *arguments, env=self.millrace.variables | settings)

    def value(self, sql: str) -> Any:
        """The one value of a query on the catalog."""
        [row] = self.millrace.cli("sql", sql, "--format", "json").json
        [value] = row.values()
        return value

    def versions(self) -> str:
        programs = [
            self.millrace.cli("--version").stdout.strip().capitalize(),
            f"DuckDB {self.value('SELECT version()').lstrip('v')}",
            f"PostgreSQL {self.postgres_server.sql('SHOW server_version')[0][0]}".split(" (")[0],
            f"MariaDB {self.mariadb_server.sql('SELECT version()')[0][0]}".split("-")[0],
        ]
        return ", ".join(programs)

    @contextmanager
    def serving(self, name: str = "") -> Iterator[Server]:
        """A server of the stage's data folder, or with a `name` of a new one."""
        (self.folder / name).mkdir(exist_ok=True)
        server = Server(self.folder / name)
        try:
            yield server
        finally:
            server.stop()

    def snapshot(self, rows: int) -> str:
        """The path of a datasource that holds so many order lines."""
        path = f"Bench/order_lines_{rows}"
        if rows not in self._snapshots:
            script = {"kind": "sql_script", "path": f"{path} maker", "target": path}
            self.apply(script | {"sql": order_lines.query(rows)})
            self.millrace.cli("run", script["path"])
            self._snapshots.add(rows)
        return path

    def parquet(self, path: str) -> Path:
        """A datasource's rows in a file that is written as its snapshot was."""
        file = self.folder / f"{Path(path).name}.parquet"
        self.millrace.cli("sql", f'FROM "{path}"', "--output", file)
        return file

    @cached_property
    def postgres_server(self) -> Postgresql:
        server = Postgresql(max_wal_size="8GB", autovacuum="off")
        self.cleanup.callback(server.stop)
        return server

    @cached_property
    def postgres(self) -> Database:
        """A database with the table `order_lines`. Its connection is Bench/postgres."""
        database = self.postgres_server.new_database()
        create_table(database, "order_lines", order_lines.query(self.rows()))
        self.apply(database.document("Bench/postgres"))
        return database

    @cached_property
    def mariadb_server(self) -> Mariadb:
        server = Mariadb(**{"innodb-buffer-pool-size": "1G", "innodb-log-file-size": "1G"})
        self.cleanup.callback(server.stop)
        return server

    def writer(self, rows: int, connection: str, table: str) -> Callable[[], Sample]:
        """A turn that appends so many order lines from a snapshot to a table."""
        to = {"type": "table", "connection": connection, "table": table, "mode": "append"}
        nodes = [
            {"id": "lines", "op": "source", "datasource": self.snapshot(rows)},
            {"id": "out", "op": "output", "to": to},
        ]
        path = f"{connection} writer of {rows}"
        self.apply({"kind": "flow", "path": path, "nodes": nodes})
        return self.timed("run", path)

    def importer(self, connection: str, name: str, **fields: object) -> Contender:
        """Millrace, importing the datasource `name`: by default the table `order_lines`."""
        source = {"type": "database", "connection": connection, "table": "order_lines"} | fields
        self.apply({"kind": "datasource", "path": f"Bench/{name}", "source": source})

        def file_bytes() -> int:
            item = self.millrace.cli("show", f"Bench/{name}", "--json").json
            return int(item["state"]["snapshot"]["bytes"])

        return Contender(
            "Millrace",
            self.timed("run", f"Bench/{name}"),
            lambda: self.value(order_lines.digest(name)),
            file_bytes=file_bytes,
        )


Bench = Callable[[Stage], Iterator[Contest]]
BENCHES: dict[str, Bench] = {}


def bench(function: Bench) -> Bench:
    """Marks a benchmark: a generator that sets the stage, and yields one contest or several."""
    BENCHES[function.__name__] = function
    return function
