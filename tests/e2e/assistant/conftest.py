import pytest

from assistant.scripted import Model


@pytest.fixture
def start_model():
    started = []

    def start(folder):
        started.append(Model(folder))
        return started[-1]

    yield start
    for model in started:
        model.server.stop()


@pytest.fixture
def model(start_model, folder):
    return start_model(folder)
