import pytest

from servers.minio import Minio
from support.store import Store


@pytest.fixture(autouse=True)
def own_choice_of_store(monkeypatch):
    """These tests say themselves where the snapshots are, whatever TESTS_STORE is."""
    monkeypatch.setattr(Store, "bucket", None)


@pytest.fixture
def start_stored(start_server, bucket):
    """Starts a server whose snapshots are in `bucket`, with further settings."""
    return lambda **variables: start_server(**bucket.store_settings() | variables)


@pytest.fixture
def stored(start_stored):
    return start_stored()


@pytest.fixture
def own_minio(tmp_path_factory):
    """One that the test may kill."""
    minio = Minio(tmp_path_factory.mktemp("minio"))
    yield minio
    minio.stop()
