"""conda-forge's Trino, with the catalogs `iceberg` and `memory`."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest

from servers.database import USER, Database, DatabaseError, DatabaseServer, Rows, post
from support import conda_tools, free_port

JAVA_OPTIONS = ["-Xmx2G", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC"]
VARIABLES = {"AWS_EC2_METADATA_DISABLED": "true"}

Properties = dict[str, object]


class Trino(DatabaseServer):
    name = "trino"
    type = "trino"
    title = "Trino"
    family = "trino"
    has_transactions = False
    needs_owner = False

    def catalogs(self) -> dict[str, Properties]:
        return {
            "memory": {"connector.name": "memory"},
            "iceberg": {
                "connector.name": "iceberg",
                "iceberg.catalog.type": "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir": f"file://{self.home}/iceberg",
            },
        }

    def set_up_node(self, home: Path, config: Properties) -> list[Any]:
        """Writes a node's settings, and returns the command that starts it in `home`."""
        tools = conda_tools("trino", "trino-server")
        root = tools / "opt/trino-server"
        common: Properties = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://127.0.0.1:{self.port}",
        }
        files = {f"catalog/{name}": catalog for name, catalog in self.catalogs().items()}
        (home / "etc/catalog").mkdir(parents=True)
        for name, properties in (files | {"config": common | config}).items():
            lines = [f"{key}={value}\n" for key, value in properties.items()]
            (home / f"etc/{name}.properties").write_text("".join(lines))
        (home / "plugin").mkdir()
        for plugin in self.catalogs():
            os.symlink(root / "plugin" / plugin, home / "plugin" / plugin)
        java = [tools / "bin/java", *JAVA_OPTIONS, "-Dconfig=etc/config.properties"]
        return [*java, "-cp", f"{root}/lib/*", "io.trino.server.TrinoServer"]

    def start(self) -> None:
        self.tls_port = free_port()
        identity = self.home / "identity.pem"
        identity.write_text(
            self.certificates.key.read_text() + self.certificates.certificate.read_text()
        )
        config: Properties = {
            "http-server.http.port": self.port,
            "http-server.https.enabled": "true",
            "http-server.https.port": self.tls_port,
            "http-server.https.keystore.path": identity,
        }
        self.launch(*self.set_up_node(self.home, config), variables=VARIABLES)

    def sql(self, text: str, database: str | None = None) -> Rows:
        headers = {
            "X-Trino-User": USER,
            "X-Trino-Catalog": "iceberg",
            "X-Trino-Schema": database or "information_schema",
            "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        }
        status, body = post(self.port, "/v1/statement", text, headers)
        rows = []
        while status == 200:
            page = json.loads(body, parse_int=str, parse_float=str)
            rows += page.get("data", [])
            if "error" in page:
                raise DatabaseError(page["error"]["message"])
            if "nextUri" not in page:
                return rows
            status, body = post(self.port, urlsplit(page["nextUri"]).path, None, headers)
        raise DatabaseError(body)

    def connection(self, database: str) -> dict[str, Any]:
        return super().connection("iceberg") | {"schema": database, "password": None}

    def new_database(self) -> Database:
        name = f"test{next(self._numbers)}"
        self.sql(f"CREATE SCHEMA {name}")
        return Database(self, name)

    def insert(self, database: str, table: str, rows: list[list[Any]]) -> None:
        """Trino takes no text for a date."""
        types = [row[1] for row in self.sql(f"DESCRIBE {self.quote(table)}", database)]
        casts = [
            ", ".join(f"CAST({self.literal(v)} AS {t})" for v, t in zip(row, types, strict=True))
            for row in rows
        ]
        if rows:
            self.sql(f"INSERT INTO {self.quote(table)} VALUES ({'), ('.join(casts)})", database)

    def numbers(self, count: int) -> str:
        number = "(a * 10000 + b) * 10000 + c"
        lasts = [min((count - 1) // 10000**place, 9999) for place in (2, 1, 0)]
        tables = [
            f"UNNEST(sequence(0, {last})) AS {name}({name})"
            for name, last in zip("abc", lasts, strict=True)
        ]
        return f"SELECT {number} + 1 AS n FROM {', '.join(tables)} WHERE {number} < {count}"

    def endless_query(self, column: str) -> str:
        return f"SELECT max(n) AS {column} FROM ({self.numbers(10**12)})"

    def running_queries(self) -> list[str]:
        running = "SELECT query FROM system.runtime.queries WHERE state = 'RUNNING'"
        return [row[0] or "" for row in self.sql(running)]


@pytest.fixture(scope="session")
def trino_server() -> Iterator[DatabaseServer]:
    yield from Trino().serving()
