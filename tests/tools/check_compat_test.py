"""Runs the compatibility check on a small tree that leaves one thing of each kind unused."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/check_compat.py"
TREE = {
    "include/throng/db/a.hpp": """#pragma once
#define THRONG_USED 1
#define THRONG_IDLE 1
#define THRONG_DETAIL_IDLE 1
namespace throng {
namespace detail { void hidden(); }
enum class Mood { calm, angry };
struct Options { int size = 0; int depth = 0; };
template <class T> class Box {
 public:
  void put(int);
  void put(T*);
  int size();
 private:
  void secret();
};
}
""",
    "include/throng/db/a.glsl": "void throng_used() {}\nvoid throng_idle() {}\n",
    "include/throng/db/detail/b.glsl": "void throng_hidden() {}\n",
    "apps/a.cpp": 'key("used"); key("idle");',
    "docs/building.md": "`THRONG_OPTION`",
    "build/coins.glsl": "uint coins_size(); uint coins_first();",
    "tests/compat/0.1/CMakeLists.txt": "throng::db\n# THRONG_OPTION",
    "tests/compat/0.1/a.comp": "throng_used(); coins_size();\n// throng_idle",
    "tests/compat/0.1/a.py": '"throng pose --json --help" "used"',
    "tests/compat/0.1/a_test.cpp": """
void use() { throng::Box<char>().put(THRONG_USED); throng::Options o{.size = int(throng::Mood::calm)}; }""",
    "throng": """#!/bin/sh
echo '  -h,--help  Help'
if [ $# = 1 ]; then printf '  pose  One\\n  info  Two\\n'; else echo '  --json  Three'; fi
""",
}


class CheckCompat(unittest.TestCase):
    def test_names_exactly_what_is_unused(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in TREE.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        (root / "throng").chmod(0o700)
        done = subprocess.run([sys.executable, SCRIPT, root, root / "build", root / "throng"], capture_output=True,
                              text=True, check=False)
        self.assertEqual(done.stdout.splitlines()[:-1], [
            "include/throng/db/a.hpp:7: Mood::angry",
            "include/throng/db/a.hpp:8: Options::depth",
            "include/throng/db/a.hpp:12: Box::put(T *)",
            "include/throng/db/a.hpp:13: Box::size()",
            "macro: THRONG_IDLE",
            "GLSL: coins_first",
            "GLSL: throng_idle",
            "CMake: THRONG_OPTION",
            "JSON key: idle",
            "command: info",
            "command: info --json",
        ], done.stderr)
        self.assertEqual(done.returncode, 1)


if __name__ == "__main__":
    unittest.main()
