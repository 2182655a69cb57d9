"""Seeded random flows on each engine, beside DuckDB and the answers of flows/model.py."""

from dataclasses import replace
from random import Random

import pytest

from engines.comparing import assert_none, live
from engines.random_expressions import random_steps
from flows.model import assert_flow_gives, random_flow, random_table
from support import ApiError

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))]


@pytest.fixture(params=SEEDS)
def random(request, database_server):
    """The engines that are slow to plan a query take a smaller set."""
    if request.param > 2 and database_server.title != "PostgreSQL":
        pytest.skip("Only PostgreSQL takes every seed.")
    return Random(request.param)


def test_of_expressions(filled, random):
    found = {}
    for _ in range(12):
        steps = random_steps(random)
        try:
            found[str(steps)] = filled.differences(live("t"), *steps, zone="America/New_York")
        except ApiError as error:
            found[str(steps)] = error.detail
    assert_none({steps: each for steps, each in found.items() if each})


def test_of_every_node(engine, random):
    tables = {f"t{n}": replace(random_table(random), is_ordered=False) for n in range(3)}
    for name, table in tables.items():
        engine.load(name, table.to_sql())
    nodes, ends = random_flow(random, tables, chains=12)
    for fields in ({}, {"engine": "~/db"}):
        assert_flow_gives(engine.folder, [*map(live, tables), *nodes], ends, **fields)
