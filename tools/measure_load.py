#!/usr/bin/env python3
"""measure_load.py THRONG [CASE...]: the CPU time and peak memory of loading glTF files of a usual size and of ten times
that, under a memory cap. It prints the table of docs/limits.md, and fails if a case grows faster than its file."""

import base64
import json
import math
import os
import resource
import struct
import subprocess
import sys
import tempfile
import zlib
from array import array
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

MEMORY_CAP = 2 << 30
RUNS = 5
WORST_GROWTH = 20  # For ten times the size. Sorting and caches take it past 10; a quadratic step gives 100.
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
COMPONENTS = {"B": 5121, "I": 5125, "f": 5126}

Object = dict[str, object]


class Asset:
    """A glTF file with one buffer."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Object]] = {}
        self.buffer = bytearray()
        self.embedded = False

    def add(self, kind: str, item: Object) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data)})

    def accessor(self, kind: str, code: str, values: Iterable[float]) -> int:
        numbers = array(code, values)
        return self.add("accessors", {"bufferView": self.view(numbers.tobytes()), "type": kind,
                                      "componentType": COMPONENTS[code], "count": len(numbers) // WIDTHS[kind]})

    def attributes(self, vertices: int) -> Object:
        return {"POSITION": self.accessor("VEC3", "f", (math.sin(i * i) for i in range(3 * vertices))),
                "NORMAL": self.accessor("VEC3", "f", [0, 0, 1] * vertices),
                "TEXCOORD_0": self.accessor("VEC2", "f", [0.5, 0.5] * vertices),
                "JOINTS_0": self.accessor("VEC4", "B", [0, 1, 2, 3] * vertices),
                "WEIGHTS_0": self.accessor("VEC4", "f", [0.25] * 4 * vertices)}

    def mesh(self, vertices: int, **members: object) -> int:
        indices = self.accessor("SCALAR", "I", (i % vertices for i in range(6 * vertices)))
        return self.add("meshes", {"primitives": [{"attributes": self.attributes(vertices), "indices": indices, **members}]})

    def skeleton(self, joints: int, parent_of: Callable[[int], int], vertices: int = 3, **members: object) -> None:
        children: list[list[int]] = [[] for _ in range(joints)]
        for joint in range(1, joints):
            children[parent_of(joint)].append(joint)
        for joint in range(joints):
            self.add("nodes", {"name": f"joint {joint}", "translation": [0, 0.01, 0], "children": children[joint]})
        skin = self.add("skins", {"joints": list(range(joints))})
        self.add("nodes", {"mesh": self.mesh(vertices, **members), "skin": skin})

    def character(self, vertices: int = 3, **members: object) -> None:
        self.skeleton(64, lambda joint: (joint - 1) // 2, vertices, **members)

    def clip(self, joints: int, keys: int, own_times: bool = False) -> None:
        samplers: list[Object] = []
        for joint in range(joints):
            start = joint / joints / 30 if own_times else 0
            turns = (part for key in range(keys) for part in (math.sin(key + joint), 0, 0, math.cos(key + joint)))
            samplers.append({"input": self.accessor("SCALAR", "f", (start + key / 30 for key in range(keys))),
                             "output": self.accessor("VEC4", "f", turns)})
        channels = [{"sampler": joint, "target": {"node": joint, "path": "rotation"}} for joint in range(joints)]
        self.add("animations", {"samplers": samplers, "channels": channels})

    def save(self, file: Path) -> None:
        uri = {"uri": "data:;base64," + base64.b64encode(self.buffer).decode()} if self.embedded else {}
        buffer: Object = {"byteLength": len(self.buffer), **uri}
        text = json.dumps({"asset": {"version": "2.0"}, "buffers": [buffer], **self.lists}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        file.write_bytes(text if self.embedded else struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def png(pixels: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    side = math.isqrt(pixels)
    noise = bytes(i * i // 97 % 251 for i in range(5 * side))
    rows = b"".join(b"\0" + noise[row:row + 4 * side] for row in range(side))
    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(rows, 1)) + chunk(b"IEND")


def wide(asset: Asset, size: int) -> None:
    asset.skeleton(size, lambda _: 0)
    asset.clip(size, 2)


def deep(asset: Asset, size: int) -> None:
    asset.skeleton(size, lambda joint: joint - 1)
    asset.clip(size, 2)


def keys(asset: Asset, size: int) -> None:
    asset.character()
    asset.clip(64, size)


def own_keys(asset: Asset, size: int) -> None:
    asset.character()
    asset.clip(64, size, own_times=True)


def clips(asset: Asset, size: int) -> None:
    asset.character()
    for _ in range(size):
        asset.clip(64, 30)


def vertices(asset: Asset, size: int) -> None:
    asset.character(size)


def embedded(asset: Asset, size: int) -> None:
    asset.character(size)
    asset.embedded = True


def morphs(asset: Asset, size: int) -> None:
    moves = asset.accessor("VEC3", "f", [0.1] * 3 * 10_000)
    asset.character(10_000, targets=[{"POSITION": moves}] * size)


def meshes(asset: Asset, size: int) -> None:
    for _ in range(size):
        asset.add("nodes", {"mesh": asset.mesh(24)})


def instances(asset: Asset, size: int) -> None:
    mesh = asset.mesh(1000)
    for _ in range(size):
        asset.add("nodes", {"mesh": mesh})


def extras(asset: Asset, size: int) -> None:
    asset.character()
    asset.add("nodes", {"extras": [{f"key {i}": i / 7} for i in range(size)]})


def image(asset: Asset, size: int) -> None:
    texture = asset.add("textures", {"source": asset.add("images", {"bufferView": asset.view(png(size))})})
    asset.character(material=asset.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}))


@dataclass(frozen=True)
class Case:
    title: str
    usual: int
    build: Callable[[Asset, int], None]


CASES = [
    Case("Animated joints under one root", 1000, wide),
    Case("Animated joints in one chain", 1000, deep),
    Case("Keys on each of 64 joints", 2000, keys),
    Case("The same, at differing times", 2000, own_keys),
    Case("Clips of 64 joints and 30 keys", 50, clips),
    Case("Skinned vertices", 100_000, vertices),
    Case("The same, in base64", 100_000, embedded),
    Case("Morph targets of 10,000 vertices", 50, morphs),
    Case("Meshes of 24 vertices", 500, meshes),
    Case("Nodes that share 1,000 vertices", 500, instances),
    Case("JSON objects in `extras`", 100_000, extras),
    Case("Pixels of a PNG", 2048 * 2048, image),
]


def generate(case: Case, size: int, file: Path) -> None:
    asset = Asset()
    case.build(asset, size)
    asset.save(file)


def run(command: list[str]) -> tuple[float, float]:
    """Milliseconds of CPU time, and MiB of peak resident memory."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return 1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024


def measure(program: str, case: Case, size: int, folder: Path) -> tuple[float, float]:
    file = folder / "model.glb"
    with ProcessPoolExecutor(1) as other:  # A child starts with its parent's peak, so this process must stay small.
        other.submit(generate, case, size, file).result()
    draw = ["crowd", "--count", "1", "--frames", "1", "--size", "8x8", "--out", str(folder / "picture.png")]
    words = draw if case.build is image else ["pose", "--cpu", "--time", "0.5", "--json"]
    return min(run([program, *words, str(file)]) for _ in range(RUNS))


def main(program: str, names: list[str]) -> int:
    print("| What grows | Usual size | Time | Memory | Time at ten times | Memory at ten times |")
    print("| --- | --- | --- | --- | --- | --- |")
    linear = True
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            if names and case.build.__name__ not in names:
                continue
            small, large = (measure(program, case, size, Path(folder)) for size in (case.usual, 10 * case.usual))
            figures = " | ".join(f"{time:,.0f} ms | {memory:,.0f} MiB" for time, memory in (small, large))
            print(f"| {case.title} | {case.usual:,} | {figures} |", flush=True)
            linear = linear and all(after <= WORST_GROWTH * before for before, after in zip(small, large))
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
