"""Expressions of any type that have no side effects: vectors, matrices, arrays and structs as well as numbers."""

from cpp_types import F32, I32, U32, VECTORS, Array, Matrix, Scalar, Struct, Type, Vector, construct, is_copyable
from places import place_of
from scalars import condition, convertible, exactly, pure_call, real
from scope import Scope

OF_REALS = ("glm::abs({0})", "glm::floor({0})", "glm::fract({0})", "glm::normalize({0})", "glm::sqrt({0})", "(-{0})",
            "glm::min({0}, {1})", "glm::max({0}, {1})", "glm::reflect({0}, {1})", "glm::mix({0}, {1}, {s})",
            "glm::refract({0}, {1}, {s})", "({0} + {1})", "({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / {1})",
            "({0} * {s})", "({s} * {0})", "({0} / {s})", "({0} - {s})")
OF_EXACT_REALS = ("glm::sin({0})", "glm::exp({0})", "glm::pow({0}, {1})")
OF_INTEGERS = ("({0} ^ {1})", "({0} & {1})", "(~{0})", "glm::min({0}, {1})", "glm::max({0}, {s})",
               "({0} >> ({s} & 31))")
OF_UNSIGNED = ("({0} + {1})", "({0} * {1})", "({0} - {s})", "({0} % ({1} | 1u))")
OF_MATRICES = ("({0} * {1})", "({0} + {1})", "({0} * {s})", "glm::transpose({0})", "glm::inverse({0})")


def filled(scope: Scope, form: str, type_: Type, scalar: Scalar, depth: int) -> str:
    """The form with values of the type for {0} and {1}, and a scalar for {s}."""
    operands = [value(scope, type_, depth - 1) for name in ("{0}", "{1}") if name in form]
    return form.format(*operands, s=exactly(scope, scalar, 0) if "{s}" in form else "")


def braces(scope: Scope, type_: Array, depth: int) -> str:
    """A list that may leave the last elements to be value-initialised."""
    count = scope.chance.between(1, min(type_.count, 4))
    return f"{{{', '.join(initialiser(scope, type_.element, depth) for _ in range(count))}}}"


def initialiser(scope: Scope, type_: Type, depth: int) -> str:
    """For a variable or a member of any type."""
    if isinstance(type_, Array) and type_.built_in:
        return braces(scope, type_, depth - 1)
    return value(scope, type_, depth)


def constructed(scope: Scope, type_: Vector | Matrix | Array | Struct, depth: int) -> str:
    chance = scope.chance
    if isinstance(type_, Array):
        return f"{type_.name}{{{braces(scope, type_, depth)}}}"
    if isinstance(type_, Struct):
        if type_.constructor:
            count = chance.between(0, len(type_.constructor))
            return construct(type_, *(convertible(scope, t, depth) for t in type_.constructor[:count]))
        parts = [initialiser(scope, member, depth) for _, member in type_.fields]
        if type_.base:
            parts = [value(scope, type_.base, depth), *parts[:chance.between(0, len(parts))]]
        elif not type_.name.startswith("std::") and chance.one_in(2):
            parts = [f".{name} = {part}" for (name, _), part in zip(type_.fields, parts) if not chance.one_in(3)]
        return f"{type_.name}{{{', '.join(parts)}}}"
    if chance.one_in(4):
        return construct(type_, exactly(scope, type_.element if isinstance(type_, Vector) else F32, depth))
    if isinstance(type_, Vector) and type_.count > 2 and chance.one_in(3):
        shorter = value(scope, Vector(type_.element, type_.count - 1), depth)
        return construct(type_, shorter, exactly(scope, type_.element, 0))
    return construct(type_, *(value(scope, type_.element, depth) for _ in range(type_.count)))


def vector(scope: Scope, type_: Vector, depth: int) -> str:
    chance, element = scope.chance, type_.element
    if not element.is_float:
        return filled(scope, chance.pick(OF_INTEGERS + (OF_UNSIGNED if element == U32 else ())), type_, element, depth)

    def operand(of: Type = type_) -> str:
        return value(scope, of, depth - 1)

    def turned() -> str:
        ways = [f"glm::quat_cast({operand(Matrix(3))})", f"glm::quatLookAt({operand()}, {operand()})",
                f"glm::quat{{{real(scope, F32, 0)}, {operand()}}}"]
        return f"({chance.pick(ways)} * {operand()})"

    def converted() -> str:
        return construct(type_, operand(chance.pick([v for v in (*VECTORS, Vector(I32, 4)) if v.count >= type_.count])))

    forms = OF_REALS + (OF_EXACT_REALS if scope.program.exact_floats else ())
    in_space, has_matrix = type_ == Vector(F32, 3), element == F32 and type_.count < 4
    return chance.first_of(
        (16, lambda: filled(scope, chance.pick(forms), type_, element, depth)), (2, converted), (int(in_space), turned),
        (3 * in_space, lambda: f"glm::cross({operand()}, {operand()})"),
        (2 * has_matrix, lambda: f"({operand(Matrix(type_.count))} * {operand()})"),
        (int(has_matrix), lambda: f"({operand()} * {operand(Matrix(type_.count))})"))


def value(scope: Scope, type_: Type, depth: int) -> str:
    """Of exactly that type, which can be copied."""
    assert is_copyable(type_)
    if isinstance(type_, Scalar):
        return exactly(scope, type_, depth)
    chance, compound = scope.chance, type_

    def placed() -> str | None:
        place = place_of(scope, compound)
        return place.text if place else None

    def computed() -> str | None:
        if isinstance(compound, Vector):
            return vector(scope, compound, depth)
        if isinstance(compound, Matrix):
            return filled(scope, chance.pick(OF_MATRICES), compound, F32, depth)
        if isinstance(compound, Struct) and compound.operators:
            return filled(scope, f"({{0}} {chance.pick(compound.operators)} {{1}})", compound, F32, depth)
        return None

    def called() -> str | None:
        made = pure_call(scope, lambda result: result == compound, depth - 1)
        return made[0] if made else None

    def chosen() -> str:
        return f"({condition(scope, 0)} ? {value(scope, compound, depth - 1)} : {value(scope, compound, depth - 1)})"

    deep = int(depth > 0)
    return chance.first_of((3 if deep else 16, placed), (2, lambda: constructed(scope, compound, depth - 1)),
                           (8 * deep, computed), (4 * deep, called), (deep, chosen))
