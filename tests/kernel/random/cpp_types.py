"""The C++ types that random kernels use, and the language's rules for converting numbers."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    """A number or a bool, under its name in vocabulary.hpp."""

    name: str
    bits: int
    signed: bool
    is_float: bool = False

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def most(self) -> int:
        return (1 << self.bits - self.signed) - 1


BOOL = Scalar("bool", 1, False)
I8, I16, I32, I64 = (Scalar(f"i{bits}", bits, True) for bits in (8, 16, 32, 64))
U8, U16, U32, U64 = (Scalar(f"u{bits}", bits, False) for bits in (8, 16, 32, 64))
F32, F64 = Scalar("float", 32, True, True), Scalar("double", 64, True, True)
# A type that is listed twice is chosen twice as often.
INTEGERS = (BOOL, I8, U8, I16, U16, I32, I32, I32, U32, U32, U32, I64, U64)
FLOATS = (F32, F32, F32, F32, F64)
SCALARS = INTEGERS + FLOATS


def promoted(scalar: Scalar) -> Scalar:
    return I32 if scalar.bits < 32 else scalar


def common(a: Scalar, b: Scalar) -> Scalar:
    """The result of the usual arithmetic conversions."""
    return max(promoted(a), promoted(b), key=lambda scalar: (scalar.is_float, scalar.bits, not scalar.signed))


def unsigned(scalar: Scalar) -> Scalar:
    return U64 if scalar.bits == 64 else U32


@dataclass(frozen=True)
class Vector:
    """One of glm's vectors."""

    element: Scalar
    count: int

    @property
    def name(self) -> str:
        return f"glm::{'' if self.element == F32 else self.element.name[0]}vec{self.count}"


@dataclass(frozen=True)
class Matrix:
    """One of glm's square matrices of floats."""

    count: int

    @property
    def element(self) -> Vector:
        return Vector(F32, self.count)

    @property
    def name(self) -> str:
        return f"glm::mat{self.count}"


@dataclass(frozen=True)
class Array:
    """A `std::array`, or a built-in array, which cannot be assigned, passed by value or returned."""

    element: "Type"
    count: int
    built_in: bool

    @property
    def name(self) -> str:
        return f"{'BuiltInArray' if self.built_in else 'std::array'}<{self.element.name}, {self.count}>"


@dataclass(frozen=True)
class Struct:
    """A class with public members. It is an aggregate unless it has a constructor, whose parameters are given."""

    name: str
    fields: tuple[tuple[str, "Type"], ...]
    base: "Struct | None" = None
    constructor: tuple[Scalar, ...] = ()
    operators: tuple[str, ...] = ()

    @property
    def members(self) -> tuple[tuple[str, "Type"], ...]:
        return (self.base.members if self.base else ()) + self.fields


Type = Scalar | Vector | Matrix | Array | Struct

VECTORS = (Vector(F32, 2), Vector(F32, 3), Vector(F32, 3), Vector(F32, 4), Vector(I32, 2), Vector(U32, 3),
           Vector(F64, 2))
MATRICES = (Matrix(2), Matrix(2), Matrix(3))

# As in vocabulary.hpp, without `trace`.
DATA = Struct("Data", (
    ("longs", Array(I64, 2, True)), ("wide", U64), ("doubles", Array(F64, 2, True)),
    ("ints", Array(I32, 4, False)), ("word", U32), ("cells", Array(U32, 40, True)), ("real", F32),
    ("floats", Array(F32, 4, True)), ("point", Vector(F32, 3)), ("tile", Vector(I32, 2)), ("turn", Matrix(2)),
    ("shorts", Array(I16, 3, True)), ("half", U16), ("bytes", Array(U8, 5, False)), ("tiny", I8),
    ("flags", Array(BOOL, 2, True))))


def pair_of(first: Type, second: Type) -> Struct:
    return Struct(f"std::pair<{first.name}, {second.name}>", (("first", first), ("second", second)))


def construct(type_: Type, *arguments: str) -> str:
    """A cast or a constructor's call that never looks like the type of a function, as `T(U(a))` does."""
    if isinstance(type_, Vector | Matrix):
        return f"{type_.name}{{{', '.join(arguments)}}}"
    if arguments and re.match(r"[\w:]+\(", arguments[0]):
        arguments = (f"({arguments[0]})", *arguments[1:])
    return f"{type_.name}({', '.join(arguments)})"


def is_copyable(type_: Type) -> bool:
    return not (isinstance(type_, Array) and type_.built_in)


def parts_of(type_: Type) -> list[Type]:
    """The types of its elements, or of its members and base."""
    if isinstance(type_, Scalar):
        return []
    if isinstance(type_, Struct):
        return [member for _, member in type_.members] + ([type_.base] if type_.base else [])
    return [type_.element]
