#!/usr/bin/env python3
"""fit_math.py: prints src/kernel/math/coefficients.hpp, which clang-format then wraps.

Each polynomial interpolates its function at Chebyshev nodes, with the fewest terms that meet its tolerance.
"""

import math
from collections.abc import Callable
from decimal import Decimal as D
from decimal import getcontext
from fractions import Fraction
from functools import cache, reduce

getcontext().prec = 100
DIGITS = {"float": 24, "double": 53}
Function = Callable[[D], D]


def series(first: D, ratio: Callable[[int], D]) -> D:
    """The sum of terms of which number n is `ratio(n)` times the one before."""
    total, term, n = first, first, 0
    while abs(term) > D(10) ** -(getcontext().prec + 5):
        n += 1
        term *= ratio(n)
        total += term
    return total


def sin(x: D) -> D:
    return series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def cos(x: D) -> D:
    return series(D(1), lambda n: -x * x / (2 * n * (2 * n - 1)))


def atan(x: D) -> D:
    return series(x, lambda n: -x * x * (2 * n - 1) / (2 * n + 1))


def asin(x: D) -> D:
    return series(x, lambda n: x * x * (2 * n - 1) ** 2 / (2 * n * (2 * n + 1)))


def pi() -> D:
    return 6 * asin(D(1) / 2)


PI = pi()
LN2 = D(2).ln()


def erf(x: D) -> D:
    return 2 / PI.sqrt() * series(x, lambda n: -x * x * (2 * n - 1) / (n * (2 * n + 1)))


def erfcx(x: D) -> D:
    if x < 8:
        return (1 - erf(x)) * (x * x).exp()
    fraction = x
    for n in range(80, 0, -1):
        fraction = x + n / (2 * fraction)
    return 1 / (fraction * PI.sqrt())


@cache
def bernoulli(n: int) -> Fraction:
    return -sum((math.comb(n + 1, k) * bernoulli(k) for k in range(n)), Fraction(0)) / (n + 1) if n else Fraction(1)


def stirling(x: D) -> D:
    return (x - D("0.5")) * x.ln() - x + (2 * PI).ln() / 2


def lgamma(x: D) -> D:
    z = x + 60
    terms = ((bernoulli(n) / (n * (n - 1)), n - 1) for n in range(2, 40, 2))
    rest = sum(c.numerator / (c.denominator * z**power) for c, power in terms)
    return stirling(z) + rest - reduce(lambda product, n: product * (x + n), range(60), D(1)).ln()


def of_square(function: Function) -> Function:
    return lambda z: function(z.sqrt())


def nodes(low: float, high: float, count: int) -> list[D]:
    # The small offset keeps them off the points where a function is 0 / 0.
    angles = (PI * (2 * n + 1) / (2 * count) + D("1e-9") for n in range(count))
    return [D(low) + (D(high) - D(low)) * (1 + cos(angle)) / 2 for angle in angles]


def interpolate(function: Function, points: list[D]) -> list[D]:
    """Newton's divided differences, multiplied out. The constant term is first."""
    differences = [function(x) for x in points]
    for gap in range(1, len(points)):
        for n in range(len(points) - 1, gap - 1, -1):
            differences[n] = (differences[n] - differences[n - 1]) / (points[n] - points[n - gap])
    terms: list[D] = []
    for x, difference in zip(reversed(points), reversed(differences)):
        terms = [lower - x * same for lower, same in zip([difference, *terms], [*terms, D(0)])]
    return terms


def fit(function: Function, low: float, high: float, tolerance: D) -> list[D]:
    samples = [(x, function(x)) for x in nodes(low, high, 61)]
    for count in range(2, 40):
        terms = interpolate(function, nodes(low, high, count))
        if all(abs(sum(c * x**n for n, c in enumerate(terms)) - y) < tolerance for x, y in samples):
            return terms
    raise ValueError("no polynomial is close enough")


def rounded(x: D, digits: int) -> float:
    exponent = math.frexp(x)[1] - digits
    return math.ldexp(round(x / D(2) ** exponent), exponent)


def literal(x: float, kind: str) -> str:
    fraction, exponent = x.hex().split("p")
    return f"{fraction.rstrip('0').rstrip('.')}p{int(exponent)}{'f' if kind == 'float' else ''}"


def pieces(x: D, kind: str, widths: list[int]) -> str:
    """Numbers of so many digits, and a last one of full width, whose sum is `x`."""
    parts = []
    for width in [*widths, DIGITS[kind]]:
        parts.append(rounded(x, width))
        x -= D(parts[-1])
    return "{" + ", ".join(literal(part, kind) for part in parts) + "}"


def two_over_pi(count: int) -> str:
    getcontext().prec = 450
    bits = int(2 / pi() * 2 ** (32 * (count - 2)))
    getcontext().prec = 100
    return "{" + ", ".join(f"0x{bits >> 32 * n & 0xFFFFFFFF:08x}" for n in reversed(range(count))) + "}"


# Name, what it gives, the function, its interval, and the tolerance in units of 2^-digits.
POLYNOMIALS = [
    ("exp_rest", "(e^x - 1 - x) / x^2", lambda x: (x.exp() - 1 - x) / x**2, -0.35, 0.35, 0.3),
    ("log_rest", "(log(1 + x) - x + x^2 / 2) / x^3", lambda x: ((1 + x).ln() - x + x * x / 2) / x**3, -0.293, 0.415, 0.8),
    ("atanh_rest", "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 of x = s^2",
     of_square(lambda s: (((1 + s) / (1 - s)).ln() - 2 * s - 2 * s**3 / 3) / s**5), 0, 0.0295, 0.3),
    ("sin_rest", "(sin(s) - s) / s^3 of x = s^2", of_square(lambda s: (sin(s) - s) / s**3), 0, 0.618, 0.2),
    ("cos_rest", "(cos(s) - 1 + s^2 / 2) / s^4 of x = s^2",
     of_square(lambda s: (cos(s) - 1 + s * s / 2) / s**4), 0, 0.618, 0.2),
    ("atan_rest", "(atan(s) - s) / s^3 of x = s^2", of_square(lambda s: (atan(s) - s) / s**3), 0, 0.25, 0.5),
    ("asin_rest", "(asin(s) - s) / s^3 of x = s^2", of_square(lambda s: (asin(s) - s) / s**3), 0, 0.25, 0.5),
    ("erf_rest", "erf(s) / s - 1 of x = s^2", of_square(lambda s: erf(s) / s - 1), 0, 1, 0.2),
    ("erfc_rest", "(1 + 2 s) e^(s^2) erfc(s) - 1 of x = (s - 3) / (s + 3)",
     lambda x: (1 + 2 * (s := 3 * (1 + x) / (1 - x))) * erfcx(s) - 1, -0.72, 0.83, 0.3),
    ("lgamma_rest", "lgamma(s) / ((s - 1) (s - 2)) of x = s - 1.5",
     lambda x: lgamma(x + D("1.5")) / (x * x - D("0.25")), -0.75, 0.75, 0.2),
    ("stirling_rest", "s (lgamma(s) - (s - 1 / 2) log(s) + s - log(2 pi) / 2) of x = 1 / s^2",
     of_square(lambda r: (lgamma(1 / r) - stirling(1 / r)) / r), 0, 1 / 64, 0.1),
]


def print_constants(kind: str) -> None:
    digits = DIGITS[kind]
    short_bits = 10 if kind == "float" else 20
    print(f"template <>\nstruct Constants<{kind}> {{")
    twofold = {"pi": PI, "ln2": LN2, "log2_e": 1 / LN2, "log10_e": 1 / D(10).ln(), "two_thirds": D(2) / 3,
               "log_root_two_pi": (2 * PI).ln() / 2}
    for name, value in twofold.items():
        print(f"static constexpr Twofold<{kind}> {name}{pieces(value, kind, [digits])};")
    print(f"static constexpr Twofold<{kind}> short_ln2{pieces(LN2, kind, [digits - 12])};")
    print(f"static constexpr Twofold<{kind}> short_quarter_pi{pieces(PI / 4, kind, [digits - 3])};")
    print(f"static constexpr int quadrant_bits = {short_bits};")
    print(f"static constexpr {kind} half_pi_pieces[] = {pieces(PI / 2, kind, [digits - short_bits] * 3)};")
    print(f"static constexpr std::uint32_t two_over_pi[] = {two_over_pi(9 if kind == 'float' else 39)};")
    print("};\n")


def main() -> None:
    print("""// Written by tools/fit_math.py.
#pragma once

#include <cstdint>

#include "kernel/math/twofold.hpp"

namespace throng::detail::math {

/// Mathematical constants, to more digits than a `T` has.
///
/// The high part of `short_ln2` can be multiplied exactly by a whole number of 12 bits, and that of `short_quarter_pi` by
/// one of 3. So can all but the last of `half_pi_pieces` by one of `quadrant_bits`. `two_over_pi` has two words of zeros,
/// and then the bits after the point.
template <class T>
struct Constants;

// NOLINTBEGIN(modernize-use-std-numbers): these are pieces of constants.""")
    for kind in DIGITS:
        print_constants(kind)
    print("// NOLINTEND(modernize-use-std-numbers)\n")
    for name, meaning, function, low, high, tolerance in POLYNOMIALS:
        print(f"/// {meaning}, for x from {low} to {high}.")
        for kind, digits in DIGITS.items():
            terms = fit(function, low, high, D(tolerance) / 2**digits)
            listed = ", ".join(literal(rounded(term, digits), kind) for term in terms)
            print(f"inline {kind} {name}({kind} x) {{ return polynomial(x, {listed}); }}")
        print()
    print("}  // namespace throng::detail::math")


if __name__ == "__main__":
    main()
