"""With TESTS_STORE=s3, each data folder keeps its snapshots under a prefix of one bucket."""

import hashlib
from pathlib import Path
from typing import Protocol


class Bucket(Protocol):
    def store_settings(self, prefix: str) -> dict[str, str]: ...
    def snapshot_keys(self, prefix: str) -> set[str]: ...
    def get(self, key: str) -> bytes: ...


class Store:
    """A data folder's snapshot files, wherever the tests have them kept."""

    bucket: Bucket | None = None  # conftest.py sets it

    def __init__(self, data: Path):
        self._folder = data / "snapshots"
        self._prefix = hashlib.sha256(bytes(data)).hexdigest()[:16]

    def settings(self) -> dict[str, object]:
        return dict(self.bucket.store_settings(self._prefix)) if self.bucket else {}

    def files(self) -> set[str]:
        """Their names or keys."""
        if self.bucket:
            return self.bucket.snapshot_keys(self._prefix)
        return {file.name for file in self._folder.iterdir()}

    def read(self, file: str) -> bytes:
        return self.bucket.get(file) if self.bucket else (self._folder / file).read_bytes()
