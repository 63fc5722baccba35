"""Integer arithmetic that cannot be undefined, because the bounds of each operand are known."""

from dataclasses import dataclass

from chance import Chance
from cpp_types import BOOL, I8, I16, I32, I64, U32, U64, Scalar, common, construct, promoted, unsigned


@dataclass(frozen=True)
class Integer:
    """An expression of an integer type or bool, with bounds on its value. Its text needs no brackets."""

    text: str
    type: Scalar
    least: int
    most: int


def anything(text: str, type_: Scalar) -> Integer:
    return Integer(text, type_, type_.least, type_.most)


def wrapped(text: str, type_: Scalar, least: int, most: int) -> Integer:
    """The result of converting a number with those bounds to the type."""
    return Integer(text, type_, least, most) if type_.least <= least and most <= type_.most else anything(text, type_)


def cast(a: Integer, type_: Scalar) -> Integer:
    return a if a.type == type_ else wrapped(construct(type_, a.text), type_, a.least, a.most)


def literal(chance: Chance, type_: Scalar) -> Integer:
    edges = (type_.most, type_.least + type_.signed, 1 << chance.between(0, type_.bits - 1 - type_.signed))
    value = chance.pick((chance.between(0, 9), chance.between(-100, 100), chance.between(type_.least + 1, type_.most),
                         chance.pick(edges)))
    value = min(value if type_.signed else abs(value), type_.most)
    forms = {BOOL: "true" if value else "false", I32: f"({value})" if value < 0 else f"{value}", U32: f"{value}u",
             U64: f"u64{{{value}u}}"}
    return Integer(forms.get(type_, f"{type_.name}{{{value}}}"), type_, value, value)


def extremes(operator: str, a: Integer, b: Integer) -> tuple[int, int]:
    """Of +, - or *, with no limit on the size of numbers."""
    ends = [{"+": x + y, "-": x - y, "*": x * y}[operator] for x in (a.least, a.most) for y in (b.least, b.most)]
    return min(ends), max(ends)


def can_overflow(operator: str, a: Integer, b: Integer) -> bool:
    type_ = common(a.type, b.type)
    least, most = extremes(operator, a, b)
    return type_.signed and (least < type_.least or most > type_.most)


def shrunk(chance: Chance, a: Integer) -> Integer:
    """Few enough of its bits that a product of two such fits their type."""
    if -(1 << 15) <= a.least and a.most <= 1 << 15:
        return a
    type_ = promoted(a.type)
    limit, count = chance.between(2, 30000), type_.bits // 2 + 1
    if type_ == I64 and chance.one_in(2):
        return cast(cast(a, I32), I64)
    return chance.pick((Integer(f"({a.text} % {limit})", type_, -limit * type_.signed, limit),
                        Integer(f"({a.text} >> {count})", type_, a.least >> count, a.most >> count),
                        cast(a, chance.pick((I8, I16)))))


def arithmetic(chance: Chance, operator: str, a: Integer, b: Integer) -> Integer:
    if can_overflow(operator, a, b) and not chance.one_in(3):
        a, b = shrunk(chance, a), shrunk(chance, b)
    if can_overflow(operator, a, b):
        b = cast(b, unsigned(common(a.type, b.type)))
    return wrapped(f"({a.text} {operator} {b.text})", common(a.type, b.type), *extremes(operator, a, b))


def negated(chance: Chance, a: Integer) -> Integer:
    if a.least == promoted(a.type).least and a.type.signed:
        a = shrunk(chance, a)
    return wrapped(f"(-{a.text})", promoted(a.type), -a.most, -a.least)


def divisor(chance: Chance, b: Integer) -> str:
    """Neither 0 nor -1, and of a type no narrower."""
    if b.least > 0 or b.most < -1:
        return b.text
    mask = chance.pick((7, 255, 0xFFFFF))
    return chance.pick((f"(({b.text} & {mask}) + 1)", f"(-2 - ({b.text} & {mask}))", f"(({b.text} | 2) & ~1)"))


def shift_count(a: Scalar, b: Integer) -> str:
    bits = promoted(a).bits
    return b.text if 0 <= b.least and b.most < bits else f"({b.text} & {bits - 1})"
