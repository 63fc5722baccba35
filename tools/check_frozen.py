#!/usr/bin/env python3
"""check_frozen.py [--write] FOLDER: compares the folder's files with the list FOLDER.sha256, or writes that list.

The list is in the format of sha256sum, with paths that start at the folder's own name.
"""

import hashlib
import sys
from pathlib import Path


def checksums(folder: Path) -> dict[str, str]:
    return {file.relative_to(folder.parent).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
            for file in sorted(folder.rglob("*")) if file.is_file()}


def list_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.sha256")


def write(folder: Path) -> None:
    lines = (f"{checksum}  {name}\n" for name, checksum in checksums(folder).items())
    list_of(folder).write_text("".join(lines), encoding="utf-8")


def check(folder: Path) -> int:
    lines = list_of(folder).read_text(encoding="utf-8").splitlines()
    listed = {name: checksum for checksum, name in (line.split("  ", 1) for line in lines)}
    actual = checksums(folder)
    differing = sorted(name for name in listed | actual if listed.get(name) != actual.get(name))
    for name in differing:
        print(f"{name}: {'missing' if name not in actual else 'extra' if name not in listed else 'changed'}")
    print("A release's folder is never edited: undo this, and put what is new in the next release's." if differing
          else f"{folder.name} is as {list_of(folder).name} lists it.")
    return 1 if differing else 0


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--write", path] if Path(path).is_dir():
            write(Path(path).resolve())
        case [path] if not path.startswith("-"):
            sys.exit(check(Path(path).resolve()))
        case _:
            raise SystemExit(__doc__)
