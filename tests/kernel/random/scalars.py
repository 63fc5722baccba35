"""Expressions that give a number or a bool, and have no side effects."""

from cpp_types import (BOOL, F32, F64, FLOATS, I32, INTEGERS, U8, U16, U32, U64, Matrix, Scalar, Type, Vector, common,
                       construct, promoted)
from integers import Integer, anything, arithmetic, cast, divisor, literal, negated, shift_count, wrapped
from places import Wanted, any_place, bit_test, find_place, is_integer, is_scalar, place_of
from scope import Function, Parameter, Passing, Scope

REALS = ("0.5", "1.0", "2.0", "3.0", "0.1", "41.0", "1e8", "1e-3", "7.25", "0.75", "16777216.0", "1.5", "10.0")
COMPARISONS = ("<", "<", "<=", ">", ">=", "==", "!=")
# C++ and IEEE 754 define every bit of these. Each has its number of arguments.
DEFINED = (("std::sqrt", 1), ("std::floor", 1), ("std::ceil", 1), ("std::trunc", 1), ("std::round", 1),
           ("std::rint", 1), ("std::abs", 1), ("std::fmod", 2), ("std::min", 2), ("std::max", 2), ("std::lerp", 3),
           ("glm::fract", 1), ("glm::sign", 1), ("glm::mod", 2), ("glm::step", 2), ("glm::mix", 3), ("glm::clamp", 3))
# These agree only under `exact_floats`.
ROUNDED = (*((f"std::{name}", 1) for name in (
    "sin cos exp log sin cos exp log tan asin acos atan sinh cosh tanh asinh acosh atanh exp2 expm1 log2 log10 log1p "
    "cbrt erf erfc lgamma tgamma").split()),
    *((f"std::{name}", 2) for name in "pow atan2 pow atan2 hypot remainder fmin fmax fdim copysign nextafter".split()),
    ("std::fma", 3))


def argument(scope: Scope, parameter: Parameter, earlier: dict[Type, str], depth: int) -> str | None:
    """`earlier` has the places that other arguments refer to, which this one is likely to alias."""
    type_, passing = parameter.type, parameter.passing
    writes = passing in (Passing.REFERENCE, Passing.POINTER)
    if passing != Passing.VALUE and type_ in earlier and scope.chance.one_in(2):
        text = earlier[type_]
    elif isinstance(type_, Scalar) and not writes and (passing == Passing.VALUE or scope.chance.one_in(3)):
        return exactly(scope, type_, depth) if parameter.exact else convertible(scope, type_, depth)
    elif place := place_of(scope, type_, writes):
        text = place.text
    else:
        return None
    if writes:
        earlier[type_] = text
    return f"&{text}" if passing == Passing.POINTER else text


def call(scope: Scope, function: Function, depth: int) -> str | None:
    """None if the scope lacks something to pass."""
    name, arguments = function.name, [] if function.pure else [scope.trace]
    earlier: dict[Type, str] = {}
    if function.owner:
        owner = place_of(scope, function.owner, not function.pure)
        if owner is None:
            return None
        name = f"{owner.text}.{name}"
    for parameter in function.parameters:
        if parameter.optional and scope.chance.one_in(2):
            break
        text = argument(scope, parameter, earlier, depth)
        if text is None:
            return None
        arguments.append(text)
    scope.program.called.append(function)
    return f"{name}({', '.join(arguments)})"


def pure_call(scope: Scope, wanted: Wanted, depth: int) -> tuple[str, Type] | None:
    able = [(function, function.result) for function in scope.functions
            if function.pure and function.result and wanted(function.result)
            and scope.program.called.count(function) < 3]
    if not able:
        return None
    function, result = scope.chance.pick(able)
    text = call(scope, function, depth)
    return (text, result) if text else None


def integer_leaf(scope: Scope) -> Integer:
    place = None if scope.chance.one_in(7) else any_place(scope, is_integer) or find_place(scope, is_scalar)
    if place is None or not isinstance(place.type, Scalar):
        return literal(scope.chance, scope.chance.pick(INTEGERS))
    if place.type.is_float:
        return anything(f"truncated<i32>({place.text})", I32)
    return Integer(place.text, place.type, *place.bounds) if place.bounds else anything(place.text, place.type)


def integer(scope: Scope, depth: int) -> Integer:
    """Of whichever type C++'s conversions give it."""
    if depth <= 0:
        return integer_leaf(scope)
    chance = scope.chance

    def operand() -> Integer:
        return integer(scope, depth - chance.between(1, 2))

    def bitwise() -> Integer:
        a, b = operand(), operand()
        return anything(f"({a.text} {chance.pick('^^&|')} {b.text})", common(a.type, b.type))

    def complement() -> Integer:
        a = operand()
        return wrapped(f"(~{a.text})", promoted(a.type), ~a.most, ~a.least)

    def shift() -> Integer:
        a = operand()
        return anything(f"({a.text} {chance.pick(('<<', '>>'))} {shift_count(a.type, operand())})", promoted(a.type))

    def division() -> Integer:
        a, b, operator = operand(), integer_leaf(scope), chance.pick("/%")
        guarded = f"({b.text} != 0 && {b.text} != -1 ? {a.text} {operator} {b.text} : {a.text})"
        text = guarded if chance.one_in(2) else f"({a.text} {operator} {divisor(chance, b)})"
        return anything(text, common(a.type, b.type))

    def choice() -> Integer:
        a, b = operand(), operand()
        text = chance.pick(("({} ? {} : {})", "CHOOSE({}, ({}), ({}))")).format(bit_test(scope), a.text, b.text)
        if chance.one_in(2):
            text = f"({condition(scope, depth - 1)} ? {a.text} : {b.text})"
        type_ = a.type if a.type == b.type else common(a.type, b.type)
        return wrapped(text, type_, min(a.least, b.least), max(a.most, b.most))

    def limited() -> Integer:
        a = operand()
        if chance.one_in(2):
            return anything(f"std::{chance.pick(('min', 'max'))}<{a.type.name}>({a.text}, {operand().text})", a.type)
        low, high = sorted((literal(chance, a.type), literal(chance, a.type)), key=lambda end: end.least)
        return Integer(f"std::clamp({a.text}, {low.text}, {high.text})", a.type, low.least, high.most)

    def of_bits() -> Integer:
        a = cast(operand(), chance.pick((U8, U16, U32, U32, U64)))
        if chance.one_in(3):
            return anything(f"std::{chance.pick(('rotl', 'rotr'))}({a.text}, {cast(operand(), U8).text})", a.type)
        return Integer(f"std::{chance.pick(('popcount', 'countl_zero', 'countr_zero'))}({a.text})", I32, 0, 64)

    def truncated() -> Integer:
        type_ = chance.pick(INTEGERS[1:])
        return anything(f"truncated<{type_.name}>({real(scope, chance.pick(FLOATS), depth - 1)})", type_)

    def called() -> Integer | None:
        made = pure_call(scope, is_integer, depth - 1)
        return anything(made[0], made[1]) if made and isinstance(made[1], Scalar) else None

    return chance.first_of(
        (10, lambda: arithmetic(chance, chance.pick("+-*"), operand(), operand())), (4, bitwise), (1, complement),
        (1, lambda: negated(chance, operand())), (4, shift), (4, division), (2, choice), (2, limited), (1, of_bits),
        (2, lambda: cast(operand(), chance.pick(INTEGERS))), (2, truncated), (6, called),
        (1, lambda: anything(condition(scope, depth - 1), BOOL)))


def real_literal(scope: Scope, type_: Scalar) -> str:
    text = scope.chance.pick(REALS) + ("f" if type_ == F32 else "")
    return f"(-{text})" if scope.chance.one_in(4) else text


def real(scope: Scope, type_: Scalar, depth: int) -> str:
    """Of exactly that type."""
    chance = scope.chance
    if depth <= 0:
        place = None if chance.one_in(7) else place_of(scope, type_) or find_place(scope, is_scalar)
        if place is None:
            return real_literal(scope, type_)
        return place.text if place.type == type_ else construct(type_, place.text)

    def operand() -> str:
        return real(scope, type_, depth - chance.between(1, 2))

    def binary() -> str:
        # Zeros tempt an optimiser. They stay on the right, since GCC itself folds `0.0f - float(i)` to a negation.
        right = chance.first_of((10, operand), (2, lambda: integer(scope, depth - 2).text),
                                (1, lambda: real(scope, F32, depth - 1)),
                                (1, lambda: chance.pick(("0.0f", "-0.0f", "1"))))
        return f"({operand()} {chance.pick('++--**/')} {right})"

    def library(functions: tuple[tuple[str, int], ...]) -> str:
        name, count = chance.pick(functions)
        return f"{name}({', '.join(operand() for _ in range(count))})"

    def geometric() -> str | None:
        a = find_place(scope, lambda t: t.element == type_ if isinstance(t, Vector)
                       else isinstance(t, Matrix) and type_ == F32)
        if a is None:
            return None
        if isinstance(a.type, Matrix):
            return f"glm::determinant({a.text})"
        b = place_of(scope, a.type) or a
        return chance.pick(("glm::dot({}, {})", "glm::distance({}, {})", "glm::length({})")).format(a.text, b.text)

    def called() -> str | None:
        made = pure_call(scope, lambda result: result == type_, depth - 1)
        return made[0] if made else None

    return chance.first_of(
        (12, binary), (1, lambda: f"(-{operand()})"), (5, lambda: library(DEFINED)), (2, geometric), (5, called),
        (8 * scope.program.exact_floats, lambda: library(ROUNDED)),
        (2, lambda: f"({condition(scope, depth - 1)} ? {operand()} : {operand()})"),
        (1, lambda: construct(type_, integer(scope, depth - 1).text)),
        (1, lambda: construct(type_, real(scope, F64 if type_ == F32 else F32, depth - 1))))


def condition(scope: Scope, depth: int) -> str:
    """A bool."""
    chance = scope.chance

    def integers() -> str:
        a = integer(scope, depth - 1)
        b = place_of(scope, a.type) if not chance.one_in(3) else None
        return f"({a.text} {chance.pick(COMPARISONS)} {b.text if b else integer_leaf(scope).text})"

    def reals() -> str:
        type_ = chance.pick(FLOATS)
        return f"({real(scope, type_, depth - 1)} {chance.pick(COMPARISONS)} {real(scope, type_, 0)})"

    def classified() -> str:
        return f"std::{chance.pick(('isnan', 'isinf', 'isfinite'))}({real(scope, chance.pick(FLOATS), depth - 1)})"

    def lanes() -> str | None:
        a = find_place(scope, lambda type_: isinstance(type_, Vector))
        b = a and place_of(scope, a.type)
        test = f"glm::{chance.pick(('any', 'all'))}(glm::{chance.pick(('lessThan', 'greaterThanEqual'))}({{}}, {{}}))"
        return chance.pick((test, test, "({} == {})")).format(a.text, b.text) if a and b else None

    def logical() -> str:
        return f"({condition(scope, depth - 1)} {chance.pick(('&&', '||', '!='))} {condition(scope, depth - 1)})"

    return chance.first_of(
        (6, lambda: f"({bit_test(scope)} {chance.pick(('==', '!='))} 0)"), (5, integers), (4, reals), (1, classified),
        (1, lanes), (3 * (depth > 0), logical), (int(depth > 0), lambda: f"(!{condition(scope, depth - 1)})"))


def exactly(scope: Scope, type_: Scalar, depth: int) -> str:
    if type_.is_float:
        return real(scope, type_, depth)
    return condition(scope, depth) if type_ == BOOL else cast(integer(scope, depth), type_).text


def convertible(scope: Scope, type_: Scalar, depth: int) -> str:
    """Of a type whose implicit conversion to that one is defined for every value."""
    chance = scope.chance
    if type_.is_float or type_ == BOOL:
        return exactly(scope, chance.pick(INTEGERS + FLOATS * 2) if chance.one_in(4) else type_, depth)
    return integer(scope, depth).text
