"""Writes the figures into docs/performance.md, between its marks, and draws its chart."""

import os
import platform
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from bench.harness import Outcome, table
from support import ROOT

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/performance.svg"

WIDTH, LINE, NAMES_WIDTH, LONGEST_BAR = 760, 22, 300, 390


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{memory:.0f} GB, {platform.freedesktop_os_release()['PRETTY_NAME']}"
    )


def write_figures(part: str, outcomes: Sequence[Outcome], heading: str) -> None:
    start, end = f"<!-- {part}: written by the benchmarks -->", f"<!-- end of {part} -->"
    before, rest = PAGE.read_text().split(start)
    _, after = rest.split(end)
    PAGE.write_text(f"{before}{start}\n\n{heading}\n\n{table(outcomes)}\n{end}{after}")


def _bars(outcome: Outcome, top: int) -> list[str]:
    """Each piece of work has a scale of its own."""
    longest = max(row.median.seconds for row in outcome.rows)
    shapes = [f'<text x="12" y="{top}" font-weight="bold">{escape(outcome.title)}</text>']
    for number, row in enumerate(outcome.rows, 1):
        y = top + number * LINE
        length = round(LONGEST_BAR * row.median.seconds / longest)
        colour = "#1971c2" if number == 1 else "#adb5bd"
        name = escape(row.name.replace("`", ""))
        shapes += [
            f'<text x="{NAMES_WIDTH - 8}" y="{y}" text-anchor="end">{name}</text>',
            f'<rect x="{NAMES_WIDTH}" y="{y - 13}" width="{length}" height="16" fill="{colour}"/>',
            f'<text x="{NAMES_WIDTH + length + 6}" y="{y}">{row.median.seconds:.2f} s</text>',
        ]
    return shapes


def draw_chart(outcomes: Sequence[Outcome]) -> None:
    shapes: list[str] = []
    top = LINE + 4
    for outcome in outcomes:
        shapes += _bars(outcome, top)
        top += (len(outcome.rows) + 1) * LINE + 12
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top - LINE}"'
        ' font-family="sans-serif" font-size="13" fill="#212529">',
        "<title>Seconds for Millrace and for its peers. Shorter is better.</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        *shapes,
        "</svg>\n",
    ]
    CHART.write_text("\n".join(lines))
