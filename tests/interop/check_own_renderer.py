#!/usr/bin/env python3
"""check_own_renderer.py PROGRAM: runs examples/own_renderer under validation, and compares every pixel's colour and
motion with a picture worked out here in closed form, by no code of Throng's."""

import math
import os
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path

WIDTH, HEIGHT, SCALE = 960, 540, 30
FRAMES, DT = 30, 1 / 60
BACKGROUND, BLUE, SKIN, RED = (0.08, 0.08, 0.16), (0.2, 0.4, 0.8), (1.0, 0.8, 0.6), (0.8, 0.2, 0.2)
TINTS = ((1.0, 0.8, 0.0), (0.2, 1.0, 0.6), (1.0, 0.4, 0.8), (1.0, 1.0, 1.0))
# Pivot, low corner, high corner, first and last angle, colour.
LIMBS = (((-0.2, 1.2), (-0.14, -1.2), (0.14, 0.1), -30, 5, BLUE),
         ((0.2, 1.2), (-0.14, -1.2), (0.14, 0.1), 30, -5, BLUE),
         ((-0.35, 2.1), (-0.1, -0.95), (0.1, 0), -20, -150, SKIN),
         ((0.35, 2.1), (-0.1, -0.95), (0.1, 0), 20, 150, SKIN),
         ((0, 1.2), (-0.38, 0), (0.38, 1.05), 0, 0, RED),
         ((0, 2.3), (-0.26, 0), (0.26, 0.55), -12, 12, SKIN))
# Vulkan may snap a vertex to a sixteenth of a pixel, so centres this near an edge can go either way.
EDGE = 0.07 / SCALE
MOTION_TOLERANCE = 0.01  # Pixels.

Pose = Callable[[int], tuple[complex, complex]]  # From a frame to an origin and a rotation.
Shape = tuple[Pose, tuple[float, float], tuple[float, float], tuple[float, ...]]


def limbs() -> Iterator[Shape]:
    for row in range(5):
        for place in range(-4, 15):
            for pivot, low, high, first, last, colour in LIMBS:
                def pose(frame: int) -> tuple[complex, complex]:
                    along = 1 - abs((0.17 * place + 0.4 * row + frame * DT) % 2 - 1)
                    angle = math.radians(first + (last - first) * along)
                    origin = complex(3 * place + (row - 2) * frame * DT, 0.4 + 3.5 * row) + complex(*pivot)
                    return origin, complex(math.cos(angle), math.sin(angle))
                yield pose, low, high, colour


def flakes() -> Iterator[Shape]:
    # Systems visit the archetype without Tint first, so the others are drawn over it.
    for i in sorted(range(400), key=lambda i: i % 4 != 3):
        def pose(frame: int) -> tuple[complex, complex]:
            start = complex(i * 197 % 401 * 0.08, i * i * 31 % 397 * 0.05)
            return start + complex(i % 7 - 3, -(i % 5)) / 2 * frame * DT - 1j * DT * DT * frame * (frame + 1), 1
        yield pose, (-0.1, -0.1), (0.1, 0.1), TINTS[i % 4]


Picture = dict[int, list[tuple[tuple[float, ...], complex]]]


def paint(picture: Picture, shape: Shape) -> None:
    """Each pixel of `picture` is the list of the colours and motions that it may have."""
    pose, low, high, colour = shape
    (origin, turn), (old_origin, old_turn) = pose(FRAMES), pose(FRAMES - 1)
    corners = [(origin + turn * complex(x, y)) * SCALE for x in (low[0], high[0]) for y in (low[1], high[1])]
    xs, ys = [c.real for c in corners], [HEIGHT - c.imag for c in corners]
    for y in range(max(0, int(min(ys)) - 1), min(HEIGHT, int(max(ys)) + 2)):
        for x in range(max(0, int(min(xs)) - 1), min(WIDTH, int(max(xs)) + 2)):
            point = complex(x + 0.5, HEIGHT - y - 0.5) / SCALE
            local = (point - origin) / turn
            depth = min(local.real - low[0], high[0] - local.real, local.imag - low[1], high[1] - local.imag)
            if depth > -EDGE:
                motion = ((point - old_origin - old_turn * local) * SCALE).conjugate()
                under = [] if depth > EDGE else picture.get(y * WIDTH + x, [(BACKGROUND, 0)])
                picture[y * WIDTH + x] = [(colour, motion), *under]


def pixels_of(path: Path, kind: bytes) -> bytes:
    found, size, _, pixels = path.read_bytes().split(b"\n", 3)
    if (found, size) != (kind, f"{WIDTH} {HEIGHT}".encode()):
        sys.exit(f"{path.name} is a {found!r} of {size!r}")
    return pixels


def main() -> None:
    validate = ["--validate"] if os.environ.get("THRONG_TEST_VALIDATION") != "0" else []
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run([sys.argv[1], folder, *validate], capture_output=True, text=True, check=False)
        if run.returncode != 0 or "reading back 0 bytes" not in run.stdout:
            sys.exit(f"status {run.returncode}\n{run.stdout}{run.stderr}")
        colours = pixels_of(Path(folder, "colour.ppm"), b"P6")
        motions = array("f", pixels_of(Path(folder, "motion.pfm"), b"PF"))

    picture: Picture = {}
    for shapes in (limbs(), flakes()):
        for shape in shapes:
            paint(picture, shape)
    wrong = []
    for pixel in range(WIDTH * HEIGHT):
        y, x = divmod(pixel, WIDTH)
        at = 3 * ((HEIGHT - 1 - y) * WIDTH + x)
        colour, motion = colours[3 * pixel:3 * pixel + 3], complex(motions[at], motions[at + 1])
        choices = picture.get(pixel, [(BACKGROUND, 0)])
        if not any(abs(motion - m) < MOTION_TOLERANCE and all(abs(a - 255 * b) <= 1 for a, b in zip(colour, c))
                   for c, m in choices):
            wrong.append(f"({x}, {y}) is {tuple(colour)} moving {motion:.3f}; expected one of {choices}")
    if wrong:
        sys.exit("\n".join([f"{len(wrong)} pixels are wrong", *wrong[:10]]))
    print(f"{run.stdout}All pixels are right, {len(picture)} of them on dancers and confetti.")


if __name__ == "__main__":
    main()
