"""What lies in a bucket and in a cache, as seen without Millrace."""

import uuid

from snapshots.files import read_parquet
from support import wait_until


def numbers(first, end):
    return f"SELECT * FROM range({first}, {end}) AS numbers(n)"


def column_in(bucket, key):
    return read_parquet(bucket.get(key))["n"].to_pylist()


def cached(server):
    return set((server.data / "cache").iterdir())


def empty_cache(server):
    for file in cached(server):
        file.unlink()


def push(folder, name, *values, mode="append", **options):
    rows = {"mode": mode, "rows": [{"n": value} for value in values], **options}
    return folder.client.post(f"/api/datasources/{folder.item(name)['id']}/rows", rows)


def noise(megabytes, seed=0):
    """A query whose file is of about that size, since it cannot be compressed."""
    return f"SELECT hash(n + {seed}) AS n FROM range({int(megabytes * 2**17)}) AS numbers(n)"


def cache_bytes(server):
    return server.admin.get("/api/store")["cache_bytes"]


def await_sweep(server, bucket, prefix="millrace"):
    """Returns after one that began and ended since this call. The grace period must be short."""
    wait_until(lambda: bucket.keys(f"{prefix}/millrace-owner.json".lstrip("/")), "the first sweep")
    stray = f"{prefix}/snapshots/{uuid.uuid4()}/1/stray".lstrip("/")
    bucket.put(stray, "")
    server.new_folder().table("reason to sweep", "SELECT 1 AS n WHERE false")
    wait_until(lambda: stray not in bucket.keys(prefix), "the sweep")
