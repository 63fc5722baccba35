"""Runs the check of a frozen folder on a small one, before and after each kind of edit."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/check_frozen.py"
# The SHA-256 of "abc", from FIPS 180.
ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
LIST = f"{ABC}  0.1/a.cpp\n{ABC}  0.1/inner/b c.world\n"


class CheckFrozen(unittest.TestCase):
    def setUp(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = root / "0.1"
        self.list = root / "0.1.sha256"
        (self.folder / "inner").mkdir(parents=True)
        (self.folder / "a.cpp").write_bytes(b"abc")
        (self.folder / "inner/b c.world").write_bytes(b"abc")
        self.list.write_text(LIST, encoding="utf-8")

    def outcome(self, *flags: str) -> tuple[int, list[str]]:
        done = subprocess.run([sys.executable, SCRIPT, *flags, self.folder], capture_output=True, text=True, check=False)
        return done.returncode, done.stdout.splitlines()[:-1]

    def test_passes_a_folder_that_is_as_listed(self) -> None:
        self.assertEqual(self.outcome(), (0, []))

    def test_names_a_changed_file(self) -> None:
        (self.folder / "a.cpp").write_bytes(b"abd")
        self.assertEqual(self.outcome(), (1, ["0.1/a.cpp: changed"]))

    def test_names_a_missing_file(self) -> None:
        (self.folder / "inner/b c.world").unlink()
        self.assertEqual(self.outcome(), (1, ["0.1/inner/b c.world: missing"]))

    def test_names_an_extra_file(self) -> None:
        (self.folder / ".hidden").touch()
        self.assertEqual(self.outcome(), (1, ["0.1/.hidden: extra"]))

    def test_fails_without_a_list(self) -> None:
        self.list.unlink()
        self.assertEqual(self.outcome()[0], 1)

    def test_writes_the_list(self) -> None:
        self.list.unlink()
        self.assertEqual(self.outcome("--write"), (0, []))
        self.assertEqual(self.list.read_text(encoding="utf-8"), LIST)


if __name__ == "__main__":
    unittest.main()
