"""exp, log, sin and their relatives on vectors, good to a few units of float32's last place.

The system's own versions take one value at a time. Each of these shrinks its argument to a short interval
and evaluates a polynomial there, which is fitted to NumPy's function when the engine compiles.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from glassnet.engine.kernels.emit import FLOATS, INTS, LANES, Vector, call, code, where

ROUNDER = 1.5 * 2**23  # adding this rounds a float32 to a whole number, left in its lowest bits
MANTISSA_BITS, EXPONENT_BIAS = 23, 127
LN2 = math.log(2)


def maximum(a: Vector, b: Vector | float) -> Vector:
    """A NaN in `a` comes through."""
    return where(a < b, b, a)


def minimum(a: Vector, b: Vector | float) -> Vector:
    return where(a > b, b, a)


def sign(x: Vector) -> Vector:
    return where(x > 0, 1, where(x < 0, -1, 0))


def sqrt(x: Vector) -> Vector:
    return Vector(call(f"llvm.sqrt.v{LANES}f32", FLOATS, x.ir))


def _polynomial(x: Vector, function: Callable[[Any], Any], low: float, high: float, degree: int) -> Vector:
    fit = np.polynomial.Chebyshev.interpolate(function, degree, (low, high))
    *lower, highest = np.array(fit.convert(kind=np.polynomial.Polynomial).coef, float)
    total = Vector.of(highest)
    for coefficient in reversed(lower):
        total = total * x + coefficient
    return total


def _on_bits(instruction: str, x: Vector, operand: int) -> Vector:
    """An integer instruction on the bits of floats."""
    bits = getattr(code(), instruction)(code().bitcast(x.ir, INTS), INTS([operand] * LANES))
    return Vector(code().bitcast(bits, FLOATS))


def _minus_multiple(x: Vector, n: Vector, constant: float) -> Vector:
    """x - n * constant. The constant goes in two parts, the first so short that its product is exact."""
    head = round(constant * 512) / 512
    remainder: Vector = (x - n * head) - n * (constant - head)
    return remainder


def _exp_parts(x: Vector) -> tuple[Vector, Vector]:
    """(2^n, e^r - 1), where x = n ln 2 + r."""
    rounded = x * (1 / LN2) + (ROUNDER + EXPONENT_BIAS)
    r = _minus_multiple(x, rounded - (ROUNDER + EXPONENT_BIAS), LN2)
    rest = r * _polynomial(r, lambda r: np.expm1(r) / r, -LN2 / 2, LN2 / 2, 5)
    return _on_bits("shl", rounded, MANTISSA_BITS), rest


def exp(x: Vector) -> Vector:
    scale, rest = _exp_parts(minimum(maximum(x, -88), 89))  # at these ends 2^n is 0 and infinity
    result: Vector = scale * (rest + 1)
    return result


def sigmoid(x: Vector) -> Vector:
    result: Vector = 1 / (1 + exp(-x))
    return result


def tanh(x: Vector) -> Vector:
    scale, rest = _exp_parts(2 * minimum(maximum(x, -10), 10))
    less_one = scale * rest + (scale - 1)  # e^2x - 1, without losing small values
    result: Vector = less_one / (less_one + 2)
    return result


def _log1p(u: Vector) -> Vector:
    """log(1 + u) for u from -1/2 to 1."""
    s = u / (2 + u)
    result: Vector = s * _polynomial(s * s, lambda t: 2 * np.arctanh(t**0.5) / t**0.5, 0, 1 / 9, 4)
    return result


def log(x: Vector) -> Vector:
    rounder_bits = int(np.float32(ROUNDER).view(np.int32))
    biased = _on_bits("lshr", x * math.sqrt(2), MANTISSA_BITS)
    n = _on_bits("or_", biased, rounder_bits) - (ROUNDER + EXPONENT_BIAS)
    near_one = x / _on_bits("shl", biased, MANTISSA_BITS)
    ordinary = where(x > 2e38, x, n * LN2 + _log1p(near_one - 1))
    return where(x < 0, math.nan, where(x < 1.2e-38, -math.inf, ordinary))


def softplus(x: Vector) -> Vector:
    """log(1 + e^x), without overflow."""
    result: Vector = maximum(x, 0) + _log1p(exp(-abs(x)))
    return result


def _odd(rounded: Vector) -> Vector:
    """Whether a number with ROUNDER added is odd."""
    return _on_bits("shl", _on_bits("and_", rounded, 1), 30) > 0


def _wave(x: Vector, half_turns: float) -> Vector:
    """sin(x + half_turns * pi)."""
    rounded = (x * (1 / math.pi) + half_turns) + ROUNDER
    r = minimum(maximum(_minus_multiple(x, (rounded - ROUNDER) - half_turns, math.pi), -1.6), 1.6)
    sine = r * _polynomial(r * r, lambda t: np.sin(t**0.5) / t**0.5, 0, 1.6**2, 5)
    return where(_odd(rounded), -sine, sine)


def sin(x: Vector) -> Vector:
    return _wave(x, 0)


def cos(x: Vector) -> Vector:
    return _wave(x, 0.5)


def power(base: Vector, exponent: Vector) -> Vector:
    """A negative base needs a whole exponent."""
    size = where(exponent.differs(0), exp(exponent * log(abs(base))), 1)
    rounded = exponent + ROUNDER
    signed = where(exponent.differs(rounded - ROUNDER), math.nan, where(_odd(rounded), -size, size))
    return where(base < 0, signed, size)
