"""Fixtures of every end-to-end test. Most tests need only `folder`."""

import os
import zlib
from contextlib import ExitStack

import pytest

from servers.clickhouse import chdb_server, clickhouse_server  # noqa: F401
from servers.mailpit import mailpit, mailpit_server  # noqa: F401
from servers.minio import bucket, minio_server  # noqa: F401
from servers.mysql import mariadb, mariadb_server, mysql_server  # noqa: F401
from servers.odbc import odbc_drivers, odbc_mariadb_server, odbc_postgres_server  # noqa: F401
from servers.openssh import openssh_server, sftp  # noqa: F401
from servers.postgresql import postgres, postgres_server  # noqa: F401
from servers.trino import trino_server  # noqa: F401
from servers.trino_cluster import trino_cluster_server  # noqa: F401
from support import Client, Server
from support.store import Store


def pytest_collection_modifyitems(config, items):
    """TESTS_ONE_IN=5 keeps a fifth of the tests, by a hash, so that adding one moves no other."""
    one_in = int(os.environ.get("TESTS_ONE_IN") or 1)

    def is_kept(item):
        is_drawn = zlib.crc32(item.nodeid.encode()) % one_in == 0
        return is_drawn or item.get_closest_marker("always_sampled") is not None

    config.hook.pytest_deselected(items=[item for item in items if not is_kept(item)])
    items[:] = filter(is_kept, items)


@pytest.fixture(scope="session", autouse=True)
def store_of_snapshots(request):
    """TESTS_STORE=s3 runs any test with its snapshots in a bucket."""
    chosen = os.environ.get("TESTS_STORE") or "folder"
    assert chosen in ("folder", "s3"), "TESTS_STORE is folder or s3."
    if chosen == "s3":
        Store.bucket = request.getfixturevalue("minio_server").new_bucket()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The server that tests share, with the default settings."""
    shared = Server(tmp_path_factory.mktemp("server"))
    yield shared
    shared.stop()


@pytest.fixture
def admin(server):
    return server.admin


@pytest.fixture
def folder(server):
    """A new folder on the shared server."""
    return server.new_folder()


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts a server for this test alone: `start_server(MILLRACE_WORKERS=1)`."""
    with ExitStack() as cleanup:

        def start(**variables):
            own = Server(tmp_path_factory.mktemp("server"), **variables)
            cleanup.callback(own.stop)
            return own

        yield start


@pytest.fixture
def local(tmp_path):
    """A client of a new data folder that no server has open: `local.cli("ls")`."""
    return Client(tmp_path / "data")
