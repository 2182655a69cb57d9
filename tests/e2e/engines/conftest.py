import pytest

from engines.comparing import Engine
from engines.expressions import ROWS

SERVERS = [
    "postgres",
    pytest.param("chdb", marks=pytest.mark.slow),
    pytest.param("trino_cluster", marks=pytest.mark.slow),
]


@pytest.fixture(scope="session", params=SERVERS)
def database_server(request):
    return request.getfixturevalue(f"{request.param}_server")


@pytest.fixture
def engine(folder, database_server):
    """A test that takes this runs on every engine, with an empty database."""
    return Engine(folder, database_server.new_database())


@pytest.fixture
def pg(folder, postgres_server):
    return Engine(folder, postgres_server.new_database())


@pytest.fixture(scope="session")
def filled(server, database_server):
    """The same with the table `t` of expressions.ROWS, which no test changes."""
    engine = Engine(server.new_folder(), database_server.new_database())
    engine.load("t", ROWS)
    if engine.title == "PostgreSQL":
        engine.sql('ALTER TABLE t ALTER s TYPE text COLLATE "und-x-icu"')
    return engine
