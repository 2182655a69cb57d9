"""Trino as a coordinator and a separate worker, whose catalog `hive` is on a MinIO of its own."""

import subprocess
from collections.abc import Iterator
from typing import Any

import pytest

from servers.database import Database, DatabaseError, DatabaseServer
from servers.minio import ACCESS_KEY, SECRET_KEY, Minio
from servers.trino import VARIABLES, Properties, Trino
from support import free_port, wait_until

# A node that died is given up after this time, and not after a minute.
IMPATIENCE: Properties = {"query.remote-task.max-error-duration": "10s"}


class TrinoCluster(Trino):
    name = "trino_cluster"
    minio: Minio | None = None
    worker: subprocess.Popen[bytes] | None = None

    def catalogs(self) -> dict[str, Properties]:
        assert self.minio is not None
        hive: Properties = {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.metastore.catalog.dir": f"file://{self.home}/hive",
            "hive.security": "allow-all",
            "hive.non-managed-table-writes-enabled": "true",
            "hive.temporary-staging-directory-enabled": "false",
            "hive.timestamp-precision": "MICROSECONDS",
            "hive.parquet.time-zone": "UTC",
            "hive.s3.endpoint": f"http://{self.minio.host}",
            "hive.s3.region": "us-east-1",
            "hive.s3.path-style-access": "true",
            "hive.s3.aws-access-key": ACCESS_KEY,
            "hive.s3.aws-secret-key": SECRET_KEY,
            "hive.s3.max-error-retries": 1,
            "hive.s3.max-client-retries": 1,
            "hive.s3.max-retry-time": "5s",
        }
        return {"iceberg": super().catalogs()["iceberg"], "hive": hive}

    def start(self) -> None:
        (self.home / "minio").mkdir()
        self.minio = Minio(self.home / "minio")
        config: Properties = {"coordinator": "false", "http-server.http.port": free_port()}
        self._worker_command = self.set_up_node(self.home / "worker", config | IMPATIENCE)
        coordinator = self.set_up_node(self.home, {"http-server.http.port": self.port} | IMPATIENCE)
        self.launch(*coordinator, variables=VARIABLES)
        self.start_worker()

    def start_worker(self) -> None:
        """Returns once it takes tasks."""
        with (self.home / "worker/log").open("wb") as log:
            self.worker = subprocess.Popen(
                self._worker_command,
                cwd=self.home / "worker",
                env={"LC_ALL": "C.UTF-8"} | VARIABLES,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: self.count_nodes() == 2, "Trino's worker")

    def count_nodes(self) -> int:
        """Those that answer. A node that died is listed for a while, and fails the query."""
        try:
            self.sql("SELECT count(*) FROM system.runtime.tasks")
            return len(self.sql("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'"))
        except DatabaseError:
            return 0

    def kill_worker(self) -> None:
        if self.worker is not None:
            self.worker.kill()
            self.worker.wait()

    def new_hive_schema(self) -> Database:
        schema = self.new_database()
        self.sql(f"CREATE SCHEMA hive.{schema.name}")
        return schema

    def hive_document(self, schema: Database, path: str = "~/db") -> dict[str, Any]:
        return schema.document(path, database="hive")

    def stop(self) -> None:
        self.kill_worker()
        if self.minio is not None:
            self.minio.stop()
        super().stop()


@pytest.fixture(scope="session")
def trino_cluster_server() -> Iterator[DatabaseServer]:
    yield from TrinoCluster().serving()
