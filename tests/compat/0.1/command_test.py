"""command_test.py PROGRAM: uses each subcommand, flag and JSON key of the throng command."""

import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

PROGRAM = Path(sys.argv.pop(1)).resolve()
SLIDER = Path(__file__).resolve().with_name("slider.gltf")
DEVICE = os.environ.get("THRONG_TEST_DEVICE")
VALIDATING = os.environ.get("THRONG_TEST_VALIDATION") != "0"


def jpeg_size(data: bytes) -> tuple[int, int]:
    """The width and height in the frame header, which follows other segments that each give their length."""
    at = 2
    while data[at + 1] not in (0xC0, 0xC1, 0xC2):
        at += 2 + int.from_bytes(data[at + 2:at + 4], "big")
    height, width = struct.unpack_from(">2H", data, at + 5)
    return width, height


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(SLIDER, self.folder)
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(Path.cwd() / "cache")}

    def words(self, line: str) -> list[str]:
        words = [word for word in line.split()[1:] if VALIDATING or word != "--validate"]
        return [str(PROGRAM), *words, *(["--device", DEVICE] if DEVICE and "--device" not in words else [])]

    def output(self, line: str, status: int = 0) -> str:
        done = subprocess.run(self.words(line), cwd=self.folder, env=self.environment, capture_output=True, text=True,
                              check=False, timeout=300)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def add_far_model(self) -> None:
        """inner/far.gltf, whose buffer is outside its own folder."""
        model = json.loads(SLIDER.read_text(encoding="utf-8"))
        model["buffers"][0]["uri"] = "../far.bin"
        (self.folder / "far.bin").write_bytes(struct.pack("<12f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 2))
        (self.folder / "inner").mkdir()
        (self.folder / "inner/far.gltf").write_text(json.dumps(model), encoding="utf-8")

    def trace_events(self, phase: str) -> list[dict[str, Any]]:
        trace = json.loads((self.folder / "trace.json").read_text(encoding="utf-8"))
        return [event for event in trace["traceEvents"] if event["ph"] == phase]

    def test_help_version_and_exit_statuses(self) -> None:
        self.assertIn("crowd", self.output("throng --help"))
        self.assertIn("--count", self.output("throng crowd -h"))
        self.assertRegex(self.output("throng --version"), r"\d+\.\d+\.\d+")
        self.output("throng crowd --count many", status=2)
        self.output("throng info nowhere.glb", status=1)
        self.output("throng --device no-such-device pose slider.gltf", status=1)

    def test_info_lists_devices(self) -> None:
        (device,) = (each for each in json.loads(self.output("throng info --json"))["devices"] if each["chosen"])
        self.assertIn(device["kind"], ("discrete", "integrated", "other", "software"))
        self.assertTrue(device["driver"] and device["memory_bytes"] > 0 and device["missing"] == "")
        index = device["index"]
        report = json.loads(self.output(f"throng crowd --count 1 --frames 1 --json --device {index}"))
        self.assertEqual(report["device"], device["name"])

    def test_info_describes_a_model(self) -> None:
        self.add_far_model()
        self.output("throng info inner/far.gltf", status=1)
        info = json.loads(self.output("throng info inner/far.gltf --json --reachable-folder ."))
        self.assertIn("far.gltf", info["model"])
        self.assertEqual([info[key] for key in ("nodes", "primitives", "vertices", "triangles")], [1, 1, 3, 1])
        self.assertEqual([(skin["name"], skin["joints"]) for skin in info["skins"]], [("unused", 1)])
        (clip,) = info["clips"]
        self.assertEqual([clip[key] for key in ("name", "start", "duration")], ["slide", 0, 2])
        self.assertTrue(clip["frames"] + clip["own_curves"] > 0 and clip["gpu_bytes"] > 0)
        self.assertTrue(all(info["gpu_bytes"][key] > 0 for key in ("skeleton", "clips", "meshes", "per_character")))

    def test_pose_agrees_on_every_path(self) -> None:
        for line in ("throng pose slider.gltf --clip slide --time 0.5 --vertices --json --validate",
                     "throng pose slider.gltf --clip 0 --time 0.5 --vertices --json --cpu",
                     "throng pose slider.gltf --time 0.5 --vertices --json --entities"):
            with self.subTest(line):
                pose = json.loads(self.output(line))
                (node,), (mesh,) = pose["nodes"], pose["meshes"]
                self.assertEqual([node["node"], node["name"], mesh["node"], mesh["primitive"]], [0, "slider", 0, 0])
                self.assertAlmostEqual(node["world"][12], 0.5, places=5)
                self.assertAlmostEqual(mesh["positions"][1][0], 1.5, places=5)

    def test_crowd_writes_the_trace_event_format(self) -> None:
        start = time.monotonic()
        self.output("throng crowd --count 2 --frames 3 --clip Walk Run --trace trace.json")
        microseconds = 1e6 * (time.monotonic() - start)
        spans = self.trace_events("X")
        named = {(each["pid"], each["tid"]) for each in self.trace_events("M") if each["name"] == "thread_name"}
        for span in spans:
            self.assertTrue(span["name"] and (span["pid"], span["tid"]) in named, span)
            self.assertTrue(0 <= span["ts"] <= span["ts"] + span["dur"] <= microseconds, span)
        self.assertLessEqual({"frame", "transfer", "compile", "pass"}, {span["cat"] for span in spans})
        device, cpu = ({(span["pid"], span["tid"]) for span in spans if span["cat"] == category}
                       for category in ("pass", "frame"))
        self.assertTrue(device.isdisjoint(cpu))
        self.assertGreater(sum(span.get("args", {}).get("bytes", 0) for span in spans if span["cat"] == "transfer"), 0)

        plots = self.trace_events("C")
        self.assertTrue(all(0 <= plot["ts"] <= microseconds and plot["args"]["value"] >= 0 for plot in plots))
        names = [plot["name"] for plot in plots]
        self.assertGreaterEqual(len({name for name in names if names.count(name) >= 3}), 3)

    def test_crowd_writes_a_jpeg_for_either_ending(self) -> None:
        for name in ("a.jpg", "b.jpeg"):
            with self.subTest(name):
                self.output(f"throng crowd slider.gltf --count 1 --frames 1 --size 96x64 --out {name}")
                data = (self.folder / name).read_bytes()
                self.assertEqual(data[:3] + data[-2:], b"\xff\xd8\xff\xff\xd9")
                self.assertEqual(jpeg_size(data), (96, 64))

    def test_crowd_times_and_draws(self) -> None:
        report = json.loads(self.output("throng crowd slider.gltf --count 3 --frames 2 --out a.png --size 96x64 --json"))
        self.assertEqual([report[key] for key in ("count", "frames", "clips")], [3, 2, [0]])
        self.assertTrue(all(report[key] >= 0 for key in ("gpu_bytes", "setup_ms", "pose_ms", "host_ms", "frame_ms")))
        picture = report["picture"]
        self.assertEqual([picture[key] for key in ("file", "width", "height", "visible")], ["a.png", 96, 64, 3])
        self.assertTrue(picture["triangles"] == 3 and picture["draw_ms"] >= 0)
        camera = picture["camera"]
        self.assertTrue(camera["eye"] != camera["target"] and 0 < camera["field_of_view"] < 3.14)
        self.assertEqual((self.folder / "a.png").read_bytes()[12:24], b"IHDR" + struct.pack(">2I", 96, 64))

    def start(self, words: list[str]) -> subprocess.Popen[str]:
        process = self.enterContext(subprocess.Popen(words, cwd=self.folder, env=self.environment, text=True,
                                                     stdout=subprocess.PIPE))
        self.addCleanup(process.terminate)
        return process

    def xdotool(self, line: str) -> str:
        return subprocess.run(["xdotool", *line.split()], env=self.environment, capture_output=True, text=True,
                              check=False).stdout

    def view(self, line: str) -> tuple[int | None, str]:
        """Quits once a window is 320x240. Returns the exit status, and the geometry of the windows that were seen."""
        # The device is left to the viewer, because few can present to such a display.
        viewer = self.start([str(PROGRAM), *line.split()[1:]])
        windows = ""
        deadline = time.monotonic() + 300
        while viewer.poll() is None and time.monotonic() < deadline:
            windows += self.xdotool("search --onlyvisible --name . getwindowgeometry %@")
            if "320x240" in windows:
                self.xdotool("mousemove 200 150 key q")
            time.sleep(0.2)
        return viewer.poll(), windows

    @unittest.skipUnless(PROGRAM.with_name("throng-view").exists(), "the viewer is not built")
    def test_view_opens_a_window(self) -> None:
        server = self.start("Xvfb -displayfd 1 -screen 0 400x300x24 -nolisten tcp -noreset".split())
        assert server.stdout is not None
        self.environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        self.add_far_model()
        for line in ("throng view --count 2 --size 320x240 --paused --trace trace.json",
                     "throng view inner/far.gltf --count 2 --size 320x240 --reachable-folder ."):
            with self.subTest(line):
                status, windows = self.view(line)
                self.assertEqual(status, 0)
                self.assertIn("320x240", windows)
        self.assertIn("frame", {span["cat"] for span in self.trace_events("X")})
        self.assertEqual(self.view("throng view inner/far.gltf --count 2 --size 320x240")[0], 1)


if __name__ == "__main__":
    unittest.main()
