#!/usr/bin/env python3
"""start_up.py BUILD_FOLDER MODEL: the wall time of `throng pose` with a warm cache, against that of a bare device."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 15


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def main(build: Path, model: str) -> None:
    commands = [[str(build / "throng-bare-device")], [str(build / "throng"), "pose", model]]
    # In turn, so that both meet the same load. The first round fills the caches.
    rounds = [[milliseconds(command) for command in commands] for _ in range(RUNS + 1)][1:]
    bare, pose = (statistics.median(times) for times in zip(*rounds))
    print(f"bare device {bare:.0f} ms, throng pose {pose:.0f} ms: {pose / bare:.2f} times as long")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
