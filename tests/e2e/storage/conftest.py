import pytest

from servers.minio import Minio


@pytest.fixture
def stored(start_server, bucket):
    """A server of this test's own, whose snapshots are in `bucket`."""
    return start_server(**bucket.store_settings())


@pytest.fixture
def own_minio(tmp_path_factory):
    """One that the test may kill."""
    minio = Minio(tmp_path_factory.mktemp("minio"))
    yield minio
    minio.stop()
