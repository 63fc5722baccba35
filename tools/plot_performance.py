#!/usr/bin/env python3
"""plot_performance.py [--check]: draws docs/performance.svg from the tables of docs/performance.md.

With --check it writes nothing, and fails if the picture is out of date.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

COLUMNS = ["Case", "What is timed", "Time", "Limit or peer", "Target"]
TIME = re.compile(r"([\d,]+(?:\.\d+)?) (ns|µs|ms)\b")
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3}
LEFT, TOP, PITCH, TARGET_WIDTH = 210, 64, 20, 400
MET, MISSED, INK = "#4c86b8", "#d4693a", "#222"


@dataclass(frozen=True)
class Figure:
    """`share` and `limit` are fractions of the target."""

    case: str
    time: str
    share: float
    limit: float | None


def seconds(cell: str) -> float | None:
    """The time that a cell starts with."""
    found = TIME.match(cell)
    return float(found[1].replace(",", "")) * SECONDS[found[2]] if found else None


def read_figures(page: str) -> Iterator[Figure]:
    """The rows that have a target, of the tables that have `COLUMNS`."""
    for block in page.split("\n\n"):
        rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines()]
        if rows[:1] != [COLUMNS]:
            continue
        for case, _, time, limit, target in rows[2:]:
            if not target:
                continue
            taken, least, most = seconds(time), seconds(limit), seconds(target)
            if taken is None or most is None:
                raise ValueError(f"{case}: its time and its target must each start with a number and ns, µs or ms")
            yield Figure(case.replace("`", ""), time, taken / most, least / most if least else None)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{INK}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y - 11:.0f}" width="{width:.0f}" height="14" fill="{colour}"/>'


def dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.0f}" cy="{y - 4:.0f}" r="4" fill="white" stroke="{INK}" stroke-width="1.5"/>'


def draw(figures: list[Figure]) -> Iterator[str]:
    reach = max(1.1, *(figure.share for figure in figures)) + 0.03
    times_at = LEFT + reach * TARGET_WIDTH + 64
    bottom = TOP + PITCH * len(figures)
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" width="{times_at + 16:.0f}" height="{bottom + 16}" '
           'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>')
    yield text(16, 22, "Time as a share of the target. Shorter is better.")
    yield bar(LEFT + 150, 22, 14, MET) + text(LEFT + 170, 22, "met") + bar(LEFT + 210, 22, 14, MISSED)
    yield text(LEFT + 230, 22, "missed") + dot(LEFT + 296, 22) + text(LEFT + 306, 22, "limit or peer, if in range")
    for quarter, name in enumerate(["0", "25%", "50%", "75%", "target"]):
        x = LEFT + quarter * TARGET_WIDTH // 4
        yield f'<path d="M{x} {TOP - 16}V{bottom - 12}" stroke="{INK if name == "target" else "#ddd"}"/>'
        yield text(x, TOP - 20, name, "middle") + text(x, bottom + 2, name, "middle")
    for row, figure in enumerate(figures):
        y = TOP + PITCH * row
        yield text(LEFT - 8, y, figure.case, "end") + text(times_at, y, figure.time, "end")
        yield bar(LEFT, y, figure.share * TARGET_WIDTH, MET if figure.share <= 1 else MISSED)
        if figure.limit is not None and figure.limit <= reach:
            yield dot(LEFT + figure.limit * TARGET_WIDTH, y)
    yield "</svg>\n"


def main(check: bool) -> None:
    page = Path(__file__).resolve().parent.parent / "docs/performance.md"
    picture = page.with_suffix(".svg")
    drawn = "\n".join(draw(list(read_figures(page.read_text(encoding="utf-8")))))
    if not check:
        picture.write_text(drawn, encoding="utf-8")
    elif not picture.exists() or picture.read_text(encoding="utf-8") != drawn:
        sys.exit("docs/performance.svg is out of date; run tools/plot_performance.py")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit(__doc__)
    main(check=len(sys.argv) > 1)
