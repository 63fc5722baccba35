#!/usr/bin/env python3
"""check_compat.py ROOT BUILD PROGRAM: lists what is public and is not used by ROOT/tests/compat.

BUILD is that folder in the build tree, and PROGRAM is the throng command. Clang resolves the C++, so each overload and
each member counts apart. Macros, GLSL, CMake, flags and JSON keys are compared by name.
"""

import importlib
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

# Throng makes these and hands them out, so their constructors are not promised.
VIEWS = {"Animator", "Changes", "Compute", "Events", "Index", "Optional", "Resource", "SnapshotReader", "SnapshotWriter"}
# Members that only Throng calls or reads.
INTERNAL = {"ClipTargets::load", "ClipTargets::save", "Joints::load", "Joints::save", "CrowdView::opaque",
            "Request::batch", "Request::first", "RigView::opaque", "SkinnedView::opaque"}
SCOPES = {"CLASS_DECL", "STRUCT_DECL", "CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION", "ENUM_DECL"}
ALIASES = {"TYPE_ALIAS_DECL", "TYPE_ALIAS_TEMPLATE_DECL", "CONCEPT_DECL"}
MEMBERS = {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD", "CONSTRUCTOR", "CONVERSION_FUNCTION", "FIELD_DECL",
           "VAR_DECL", "ENUM_CONSTANT_DECL"}


class Named(Protocol):
    name: str


class Location(Protocol):
    file: Named | None
    line: int
    column: int


class Cursor(Protocol):
    """The part of clang.cindex.Cursor that is used here."""

    kind: Named
    access_specifier: Named
    spelling: str
    displayname: str
    location: Location
    canonical: "Cursor"
    referenced: "Cursor | None"

    def get_children(self) -> Iterator["Cursor"]: ...
    def walk_preorder(self) -> Iterator["Cursor"]: ...
    def is_definition(self) -> bool: ...
    def is_deleted_method(self) -> bool: ...
    def is_move_constructor(self) -> bool: ...


def file_of(cursor: Cursor) -> str:
    return cursor.location.file.name if cursor.location.file else ""


def place(cursor: Cursor) -> tuple[str, int, int]:
    """The same for a template's member and for each instance of it."""
    first = cursor.canonical
    return file_of(first), first.location.line, first.location.column


def is_promised(cursor: Cursor, scope: str) -> bool:
    name = cursor.spelling.partition("<")[0]
    if cursor.kind.name == "FIELD_DECL" and "detail::" in "".join(p.spelling for p in cursor.get_children()):
        return False
    return not (cursor.is_deleted_method() or cursor.is_move_constructor() or name == "operator="
                or "detail::" in cursor.displayname or scope + name in INTERNAL
                or (cursor.kind.name == "CONSTRUCTOR" and name in VIEWS))


def public_declarations(parent: Cursor, scope: str = "") -> Iterator[tuple[str, Cursor]]:
    for cursor in parent.get_children():
        kind = cursor.kind.name
        if kind == "FRIEND_DECL":
            yield from (friend for friend in public_declarations(cursor, scope) if "operator" in friend[0])
        elif cursor.access_specifier.name in ("PRIVATE", "PROTECTED"):
            continue
        elif kind in SCOPES and cursor.is_definition():
            members = list(public_declarations(cursor, f"{scope}{cursor.spelling}::"))
            yield from members if members or "SPECIALIZATION" in kind else [(scope + cursor.spelling, cursor)]
        elif (kind in ALIASES and not scope) or (kind in MEMBERS and is_promised(cursor, scope)):
            if not cursor.spelling.startswith("throng_"):  # What THRONG_FIELDS and its kin declare.
                yield scope + cursor.displayname, cursor


def unused_cpp(root: Path, build: Path, headers: list[Path]) -> Iterator[str]:
    compat = root / "tests/compat"
    sources = [*headers, *sorted(compat.rglob("*_test.cpp"))]
    folders = [root / "include", *{file.parent for file in build.rglob("*.kernels.hpp")}]
    unit = importlib.import_module("clang.cindex").Index.create().parse(
        "all.cpp", ["-std=c++20", "-w", '-DCOMPAT_SOURCE=""', '-DCOMPAT_OUTPUT=""', *(f"-I{each}" for each in folders)],
        [("all.cpp", "".join(f'#include "{source}"\n' for source in sources))])
    if unit.diagnostics:
        raise SystemExit("\n".join(map(str, unit.diagnostics)))
    tops: list[Cursor] = list(unit.cursor.get_children())
    used = {place(cursor.referenced) for top in tops if file_of(top).startswith(str(compat))
            for cursor in top.walk_preorder() if cursor.referenced is not None}
    for top in tops:
        if top.spelling == "throng" and Path(file_of(top)) in headers:
            for name, cursor in public_declarations(top):
                if place(cursor) not in used:
                    yield f"{Path(file_of(cursor)).relative_to(root)}:{cursor.location.line}: {name}"


def found(pattern: str, files: Iterable[Path]) -> set[str]:
    """Leaves out lines that are comments."""
    texts = (re.sub(r"(?m)^\s*(//|# ).*", "", file.read_text(encoding="utf-8")) for file in files)
    return {name for text in texts for name in re.findall(pattern, text)}


def unused_names(root: Path, build: Path, headers: list[Path]) -> Iterator[str]:
    def words(*patterns: str) -> set[str]:
        return found(r"\w+", (file for pattern in patterns for file in (root / "tests/compat").rglob(pattern)))

    glsl = found(r"\b(?:throng_|Throng)\w+", (root / "include/throng").glob("*/*.glsl"))
    for generated in build.rglob("*.glsl"):
        glsl |= found(rf"\b{generated.stem}_\w+", [generated])
    cmake = found(r"function\((\w+)", root.glob("cmake/kernels.cmake"))
    cmake |= found(r"`(THRONG_\w+)`", root.glob("docs/building.md"))
    kernel_headers = [file for file in (root / "tests/compat").rglob("*.hpp") if found("THRONG_KERNEL", [file])]
    for kind, public, used in (
        ("macro", found(r"#define (THRONG_(?!DETAIL)\w+)", headers), words("*.cpp", "*.hpp")),
        ("name for kernels", found(r"using (?:glm|std|throng)::(\w+);", headers), found(r"\w+", kernel_headers)),
        ("GLSL", glsl, words("*.comp", "*.glsl")),
        ("CMake", cmake | {header.parent.name for header in headers}, words("CMakeLists.txt")),
        ("JSON key", found(r'key\("(\w+)"\)', (root / "apps").rglob("*.cpp")),
         found(r'"(\w+)"', (root / "tests/compat").rglob("*.py"))),
    ):
        yield from (f"{kind}: {name}" for name in sorted(public - used))


def unused_flags(root: Path, program: Path) -> Iterator[str]:
    def listed(pattern: str, *command: str) -> set[str]:
        text = subprocess.run([program, *command, "--help"], capture_output=True, text=True, check=True).stdout
        return set(re.findall(pattern, text, re.MULTILINE))

    flag = r"^ +(?:-\w, ?)?(--[\w-]+)"
    lines = [set(line.split()) for line in found(r'"(throng [^"]*)"', (root / "tests/compat").rglob("*.py"))]
    common = listed(flag)
    wanted = [[each] for each in common]
    for command in listed(r"^  ([a-z]+)  "):
        wanted += [[command], *([command, each] for each in listed(flag, command) - common)]
    yield from (f"command: {' '.join(words)}" for words in sorted(wanted) if not any(set(words) <= line for line in lines))


def main(root: Path, build: Path, program: Path) -> int:
    headers = sorted((root / "include/throng").glob("*/*.hpp"))
    unused = [*unused_cpp(root, build, headers), *unused_names(root, build, headers), *unused_flags(root, program)]
    print("\n".join([*unused, "Use these in tests/compat, in the folder of the next release."]) if unused
          else "tests/compat uses all that is public.")
    return 1 if unused else 0


if __name__ == "__main__":
    if len(sys.argv) != 4:
        raise SystemExit(__doc__)
    sys.exit(main(*(Path(argument).resolve() for argument in sys.argv[1:])))
