"""Runs the layer check on small trees that each break one rule."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/check_layers.py"
TABLE = """
| `core` | a | |
| `gpu` | b | core |
| `db` | c | gpu |
| `model` | d | core |
"""
GPU_FOLDERS = """
| `src/gpu/low` | e | |
| `src/gpu/high` | f | db |
| `src/gpu` | g | all |
"""
APP_FOLDERS = """
| `apps/draw` | h | all |
| `apps/show` | i | all |
"""


def check(path: str, text: str, copies: int = 1) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as root:
        tables = {"docs/architecture.md": TABLE, "src/gpu/README.md": GPU_FOLDERS, "apps/README.md": APP_FOLDERS}
        for name, content in (*tables.items(), *((path.format(number), text) for number in range(copies))):
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(content, encoding="utf-8")
        return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True, check=False)


class CheckLayers(unittest.TestCase):
    def test_allows_what_a_used_layer_uses(self) -> None:
        self.assertEqual(check("src/db/a.cpp", '#include "core/b.hpp"\n// vkFree(x), or throw').returncode, 0)

    def test_allows_lower_folders_and_open_ones(self) -> None:
        self.assertEqual(check("src/gpu/high/a.cpp", '#include "gpu/low/b.hpp"').returncode, 0)
        self.assertEqual(check("src/db/a.cpp", '#include "gpu/high/b.hpp"\n#include "gpu/c.hpp"').returncode, 0)

    def test_holds_a_folder_to_thirty_files(self) -> None:
        self.assertEqual(check("tests/db/{}.cpp", "", 30).returncode, 0)
        self.assertIn("tests/db: 31 files", check("tests/db/{}.cpp", "", 31).stdout)

    def test_names_each_broken_rule(self) -> None:
        for path, text, words in (
            ("src/gpu/a.cpp", '\n#include "throng/db/b.hpp"', "a.cpp:2: layer gpu may not use db"),
            ("src/model/a.comp", '#include "gpu/b.glsl"', "layer model may not use gpu"),
            ("src/db/a.cpp", '#include "../model/b.hpp"', "path from the root"),
            ("include/throng/db/a.hpp", '#include "core/b.hpp"', "private"),
            ("apps/a.cpp", '#include "throng/db/detail/b.hpp"', "public headers only"),
            ("include/throng/db/a.hpp", "throw 1;", "may not throw"),
            ("include/throng/gpu/a.hpp", "#include <vulkan/vulkan.h>", "include Vulkan"),
            ("src/db/a.cpp", "device.vkFreeMemory(x);", "call Vulkan"),
            ("apps/a.cpp", '#include "db/b.hpp"', "public headers only"),
            ("src/db/a.cpp", "#include <sys/mman.h>", "operating system"),
            ("apps/a.cpp", "#include <unistd.h>", "operating system"),
            ("src/db/a.cpp", 'fmt::print("a");', "may not print"),
            ("include/throng/db/a.hpp", "std::cerr << 1;", "may not print"),
            ("src/gpu/low/a.cpp", '#include "gpu/high/b.hpp"', "src/gpu/low may not use src/gpu/high"),
            ("src/gpu/high/a.cpp", '#include "gpu/b.hpp"', "src/gpu/high may not use src/gpu"),
            ("src/db/a.cpp", '#include "gpu/low/b.hpp"', "src/gpu/low is not open to layer db"),
            ("apps/draw/a.cpp", '#include "show/b.hpp"', "apps/draw may not use apps/show"),
            ("src/gpu/new/a.cpp", "", "not in the table of folders"),
            ("src/new/a.cpp", "", "not in the layer table"),
        ):
            with self.subTest(words):
                result = check(path, text)
                self.assertEqual(result.returncode, 1)
                self.assertIn(words, result.stdout)


if __name__ == "__main__":
    unittest.main()
