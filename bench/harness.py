"""Lets Millrace and its peers take turns at one piece of work, and compares their medians."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from support.command import environment

CLOSE_CONTEST_TURNS = 5  # for each of another's


@dataclass
class Sample:
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: float = 0  # the peak of the largest process


@dataclass
class Contender:
    """`turn` does the work once. `reset` runs before each turn, off the clock. `result` says what
    the last turn made, and must equal the contest's `expected` and every other contender's."""

    name: str
    turn: Callable[[], Sample]
    result: Callable[[], object] | None = None
    reset: Callable[[], object] | None = None
    target: float | None = None  # of a peer: the most that our time may be, as a share of its own
    memory_target: float | None = None  # the same for our memory
    file_bytes: Callable[[], int] | None = None  # of what the last turn wrote


@dataclass
class Contest:
    title: str
    ours: Contender
    peers: Sequence[Contender] = ()
    expected: object = None
    most_megabytes: float | None = None  # our target
    notes: Callable[[], str] | None = None  # more figures, asked for after the last turn
    is_charted: bool = False
    is_close: bool = False  # its target is narrower than a machine's noise, so it takes more turns


@dataclass
class Row:
    name: str
    median: Sample
    file_megabytes: float
    share: float  # our time, of this one's
    verdicts: list[str]


@dataclass
class Outcome:
    """The first row is ours."""

    title: str
    rows: list[Row]
    notes: str
    is_charted: bool


def command(
    *arguments: object,
    env: Mapping[str, object] | None = None,
    stdin: Path = Path("/dev/null"),
    stdout: Path = Path("/dev/null"),
) -> Callable[[], Sample]:
    """A turn that runs a program, and measures it together with the processes that it waits for."""

    def turn() -> Sample:
        # A child of this process would start with Python's own peak memory; one of time's does not.
        with tempfile.NamedTemporaryFile("r") as usage, stdin.open() as i, stdout.open("w") as o:
            timed = ["time", "--format=%U %S %M", f"--output={usage.name}", *map(str, arguments)]
            start = time.perf_counter()
            process = subprocess.run(
                timed, env=environment(env or {}), stdin=i, stdout=o, stderr=subprocess.PIPE
            )
            seconds = time.perf_counter() - start
            assert process.returncode == 0, f"{arguments[0]}: {process.stderr.decode()}"
            user, system, kilobytes = map(float, usage.read().split())
        return Sample(seconds, user + system, kilobytes / 1024)

    return turn


def verdict(figure: float, target: float, unit: str = "") -> str:
    return f"at most {target:.3g}{unit}: {'met' if figure <= target else '**missed**'}"


def _median(turns: Sequence[Sample]) -> Sample:
    return Sample(
        statistics.median(turn.seconds for turn in turns),
        statistics.median(turn.cpu_seconds for turn in turns),
        statistics.median(turn.megabytes for turn in turns),
    )


def _row(contest: Contest, contender: Contender, median: Sample, ours: Sample) -> Row:
    is_ours = contender is contest.ours
    share = 0 if is_ours else ours.seconds / median.seconds
    verdicts = []
    if is_ours and contest.most_megabytes:
        verdicts.append(verdict(ours.megabytes, contest.most_megabytes, " MB"))
    if contender.target:
        verdicts.append(verdict(share, contender.target))
    if contender.memory_target:
        memory = ours.megabytes / median.megabytes
        verdicts.append(verdict(memory, contender.memory_target, " of its memory"))
    size = contender.file_bytes() / 2**20 if contender.file_bytes else 0
    return Row(contender.name, median, size, share, verdicts)


def hold(contest: Contest, rounds: int) -> Outcome:
    """Fails if the results differ."""
    contenders = [contest.ours, *contest.peers]
    samples: list[list[Sample]] = [[] for _ in contenders]
    expected = contest.expected
    rounds *= CLOSE_CONTEST_TURNS if contest.is_close else 1
    for number in range(rounds):
        for each, turns in zip(contenders, samples, strict=True):
            if each.reset:
                each.reset()
            turns.append(each.turn())
            if each.result and number == rounds - 1:
                result = each.result()
                expected = result if expected is None else expected
                assert result == expected, f"{each.name} gave {result}, not {expected}"
    rows = [
        _row(contest, each, _median(turns), _median(samples[0]))
        for each, turns in zip(contenders, samples, strict=True)
    ]
    return Outcome(
        contest.title, rows, contest.notes() if contest.notes else "", contest.is_charted
    )


def _figure(number: float) -> str:
    """Three digits, or nothing for what was not measured."""
    return "" if number == 0 else f"{number:.0f}" if number >= 100 else f"{number:#.3g}"


def table(outcomes: Sequence[Outcome]) -> str:
    """The medians as Markdown."""
    lines = [
        "| | Seconds | CPU seconds | Peak MB | File MB | Our time / its time | Target |",
        "|---|--:|--:|--:|--:|--:|---|",
    ]
    for outcome in outcomes:
        lines.append(f"| **{outcome.title}** | | | | | | {outcome.notes} |")
        for row in outcome.rows:
            cpu = f"{row.median.cpu_seconds:.2f}" if row.median.cpu_seconds else ""
            sizes = [f"{n:.0f}" if n else "" for n in (row.median.megabytes, row.file_megabytes)]
            cells = [row.name, _figure(row.median.seconds), cpu, *sizes, _figure(row.share)]
            lines.append(f"| {' | '.join(cells)} | {'; '.join(row.verdicts)} |")
    return "\n".join(lines) + "\n"
