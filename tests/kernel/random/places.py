"""Lvalues: variables and their parts, at indices that are always in bounds."""

from collections.abc import Callable
from dataclasses import dataclass

from cpp_types import BOOL, Scalar, Struct, Type, Vector, is_copyable, parts_of
from scope import Scope, Variable

Wanted = Callable[[Type], bool]


@dataclass(frozen=True)
class Place:
    """An lvalue whose evaluation has no side effect."""

    text: str
    type: Type
    bounds: tuple[int, int] | None = None


def is_scalar(type_: Type) -> bool:
    return isinstance(type_, Scalar)


def is_integer(type_: Type) -> bool:
    return isinstance(type_, Scalar) and not type_.is_float


def holds(type_: Type, wanted: Wanted) -> bool:
    return wanted(type_) or any(holds(part, wanted) for part in parts_of(type_))


def index(scope: Scope, count: int, depth: int) -> str:
    chance = scope.chance
    counters = [v.text for v in scope.variables if v.bounds and v.bounds[0] >= 0 and v.bounds[1] < count]
    if counters and not chance.one_in(3):
        return chance.pick(counters)
    source = find_place(scope, is_integer, depth=depth - 1) if depth > 0 and chance.one_in(2) else None
    if source is None:
        return str(chance.between(0, count - 1))
    return f"{source.text} & {count - 1}" if count & count - 1 == 0 else f"u32({source.text}) % {count}"


def descend(scope: Scope, variable: Variable, wanted: Wanted, depth: int) -> Place:
    chance = scope.chance
    text, type_ = variable.text, variable.type
    while not isinstance(type_, Scalar):
        if wanted(type_) and (chance.one_in(2) or not any(holds(part, wanted) for part in parts_of(type_))):
            break
        if isinstance(type_, Struct):
            ways = [(f"{text}.{name}", member) for name, member in type_.members]
            if type_.base:
                const = "" if variable.writable else "const "
                ways.append((f"static_cast<{const}{type_.base.name}&>({text})", type_.base))
            text, type_ = chance.pick([way for way in ways if holds(way[1], wanted)])
        elif isinstance(type_, Vector) and chance.one_in(2):
            text, type_ = f"{text}.{chance.pick('xyzw'[:type_.count])}", type_.element
        else:
            text, type_ = f"{text}[{index(scope, type_.count, depth)}]", type_.element
    return Place(text, type_, variable.bounds)


def find_place(scope: Scope, wanted: Wanted, writable: bool = False, depth: int = 1) -> Place | None:
    """A part of a variable. Those that were declared last are the likeliest."""
    able = [v for v in scope.program.tables + scope.variables if (v.writable or not writable) and holds(v.type, wanted)]
    if not able:
        return None
    at = max(scope.chance.between(0, len(able) - 1) for _ in range(1 + scope.chance.one_in(2)))
    return descend(scope, able[at], wanted, depth)


def bit_test(scope: Scope) -> str:
    """A condition that holds for about half of the rows."""
    source = find_place(scope, is_integer, depth=0)
    if source is None:
        source = find_place(scope, is_scalar, depth=0)
        return f"({source.text} > 0)" if source else scope.chance.pick(("true", "false"))
    return source.text if source.type == BOOL else f"({source.text} & {scope.chance.pick((1, 1, 2, 4))})"


def any_place(scope: Scope, wanted: Wanted, writable: bool = False) -> Place | None:
    """The same, or else a choice between two such that is made at run time."""
    first = find_place(scope, wanted, writable)
    if first is None or not is_copyable(first.type) or not scope.chance.one_in(8):
        return first
    type_ = first.type
    second = find_place(scope, lambda other: other == type_, writable) or first
    if isinstance(type_, Scalar) and not writable and scope.chance.one_in(2):
        return Place(f"std::{scope.chance.pick(('min', 'max'))}({first.text}, {second.text})", type_)
    form = scope.chance.pick(("({} ? {} : {})", "({} ? {} : {})", "either({}, {}, {})"))
    return Place((form if writable else "({} ? {} : {})").format(bit_test(scope), first.text, second.text), type_)


def place_of(scope: Scope, type_: Type, writable: bool = False) -> Place | None:
    return any_place(scope, lambda other: other == type_, writable)
