"""The files of a datasource, for tests that read them without Millrace."""

import io

from support import require_module


def read_parquet(content):
    return require_module("pyarrow.parquet").read_table(io.BytesIO(content))


def new_files(server, before):
    """The contents of the files that `server.store.files()` did not list `before`."""
    return [server.store.read(file) for file in server.store.files() - before]


def snapshots_of(folder, name="t"):
    """Newest first."""
    return folder.client.get(f"/api/datasources/{folder.item(name)['id']}/snapshots")["items"]
