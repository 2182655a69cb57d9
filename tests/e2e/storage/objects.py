"""What lies in a bucket and in a cache, as seen without Millrace."""

import io

from snapshots.files import read_parquet


def numbers(first, end):
    return f"SELECT * FROM range({first}, {end}) AS numbers(n)"


def column_in(bucket, key):
    return read_parquet(io.BytesIO(bucket.get(key)))["n"].to_pylist()


def cached(server):
    return set((server.data / "cache").iterdir())


def empty_cache(server):
    for file in cached(server):
        file.unlink()


def push(folder, name, *values, mode="append", **options):
    rows = {"mode": mode, "rows": [{"n": value} for value in values], **options}
    return folder.client.post(f"/api/datasources/{folder.item(name)['id']}/rows", rows)
