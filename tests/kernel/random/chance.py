"""Random choices that are the same on every machine and in every version of Python."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
MASK = (1 << 64) - 1


class Chance:
    """Makes every choice of one kernel from its seed, by SplitMix64."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def bits(self) -> int:
        self._state = z = (self._state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
        return z ^ z >> 31

    def between(self, least: int, most: int) -> int:
        return least + self.bits() % (most - least + 1)

    def one_in(self, count: int) -> bool:
        return self.bits() % count == 0

    def pick(self, items: Sequence[T]) -> T:
        return items[self.bits() % len(items)]

    def some(self, items: Sequence[T], count: int) -> list[T]:
        """Up to `count` of them, in any order."""
        left = list(items)
        return [left.pop(self.bits() % len(left)) for _ in range(min(count, len(left)))]

    def first_of(self, *ways: tuple[int, Callable[[], T | None]]) -> T:
        """Tries ways, chosen by their weights, until one gives something. One of them always must."""
        while True:
            at = self.bits() % sum(weight for weight, _ in ways)
            for weight, way in ways:
                at -= weight
                if at < 0:
                    made = way()
                    if made is not None:
                        return made
                    break
