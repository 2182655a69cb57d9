"""Runs the benchmarks, and prints their figures as Markdown."""

import argparse
import importlib
import pickle
import pkgutil
import sys
import traceback
from contextlib import ExitStack

import pytest

from bench import families, page
from bench.harness import Outcome, hold, table
from bench.stage import BENCHES, Stage
from support import BUILD

LATEST = BUILD / "bench"  # each benchmark's outcomes, from its last run with --write
ROUNDS = 3


def find_parts() -> dict[str, list[str]]:
    """The benchmarks of each part of the page. The slow ones are in `scaling`."""
    for family in pkgutil.iter_modules(families.__path__):
        importlib.import_module(f"{families.__name__}.{family.name}")
    scaling = [name for name, each in BENCHES.items() if each.__module__.endswith(".scaling")]
    return {"figures": [name for name in BENCHES if name not in scaling], "scaling": scaling}


def parse_options(parts: dict[str, list[str]]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    choices = "; ".join(f"{part}, or of it {', '.join(names)}" for part, names in parts.items())
    parser.add_argument("names", nargs="*", metavar="NAME", default=["figures"], help=choices)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of rows")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="the turns that each one takes")
    parser.add_argument("--write", action="store_true", help="renews docs/performance.md")
    options = parser.parse_args()
    options.names = [name for given in options.names for name in parts.get(given, [given])]
    if unknown := set(options.names) - set(BENCHES):
        parser.error(f"there is no benchmark {unknown.pop()}; choose from {choices}")
    if options.write and (options.scale != 1 or options.rounds != ROUNDS):
        parser.error("--write takes neither --scale nor --rounds")
    return options


def run(name: str, stage: Stage, rounds: int) -> list[Outcome]:
    outcomes = []
    for contest in BENCHES[name](stage):
        outcomes.append(hold(contest, rounds))
        print(table(outcomes[-1:]), flush=True)
    return outcomes


def write_part(part: str, names: list[str], heading: str) -> None:
    if absent := [name for name in names if not (LATEST / name).exists()]:
        print(f"The page's {part} stay as they were, until these have run: {' '.join(absent)}")
        return
    outcomes = [each for name in names for each in pickle.loads((LATEST / name).read_bytes())]
    outcomes.sort(key=lambda each: (not each.is_charted, "PostgreSQL" not in each.title))
    if charted := [outcome for outcome in outcomes if outcome.is_charted]:
        page.draw_chart(charted)
        heading += f"\n\n![Seconds for Millrace and for its peers]({page.CHART.name})"
    page.write_figures(part, outcomes, heading)


def main() -> None:
    parts = find_parts()
    options = parse_options(parts)
    LATEST.mkdir(exist_ok=True)
    failed = []
    with ExitStack() as cleanup:
        stage = Stage(options.scale, cleanup)
        heading = f"On {page.machine()}.\n{stage.versions()}."
        print(f"{heading}\nMedians of at least {options.rounds} turns.\n")
        for name in options.names:
            try:
                outcomes = run(name, stage, options.rounds)
            except (Exception, pytest.skip.Exception):
                traceback.print_exc()
                failed.append(name)
                continue
            if options.write:
                (LATEST / name).write_bytes(pickle.dumps(outcomes))
    for part, names in parts.items():
        if options.write and set(names) & set(options.names) and not set(names) & set(failed):
            write_part(part, names, heading)
    if failed:
        sys.exit(f"Failed: {' '.join(failed)}")


main()
