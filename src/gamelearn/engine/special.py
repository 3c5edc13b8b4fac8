"""Special functions on lanes, to within a few units of rounding. The C library's take one number at a time."""

import math
import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from gamelearn.engine.compiling import inner
from gamelearn.engine.lanes import DOUBLES, INTEGERS, WIDTH, Lanes, instruction, involves_lanes, spread

LOG2_HIGH, LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # the high part multiplies exactly
ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, which lands in the lowest bits
EXP_SERIES = tuple(1 / math.factorial(k) for k in range(14))
ATANH_SERIES = tuple(1 / (2 * k + 1) for k in range(12))


def _shift(direction: str) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        bits = getattr(builder, direction)(builder.bitcast(x, INTEGERS), INTEGERS([52] * WIDTH))
        if direction == "shl":
            return builder.bitcast(bits, DOUBLES)
        return builder.sitofp(bits, DOUBLES)

    return instruction(emit)


_from_exponent_bits, _exponent_bits = _shift("shl"), _shift("lshr")


def _erfcx(x: float) -> float:
    if x < 20:
        return math.exp(x * x) * math.erfc(x)
    terms = (math.prod(range(1, 2 * k, 2)) / (-2 * x * x) ** k for k in range(12))
    return sum(terms) / (x * math.sqrt(math.pi))


def _tail_series() -> tuple[float, ...]:
    """Interpolate (x + 5)·exp(x²/2)·Φ(−x), which is smooth in t = (x − 5)/(x + 5)."""
    nodes = np.polynomial.chebyshev.chebpts1(22)
    values = [(x + 5) * _erfcx(x / math.sqrt(2)) / 2 for x in 5 * (1 + nodes) / (1 - nodes)]
    series = np.polynomial.chebyshev.cheb2poly(np.polynomial.chebyshev.chebfit(nodes, values, 21))
    return tuple(series.tolist())


TAIL_SERIES = _tail_series()


@inner
def _polynomial(coefficients: tuple[float, ...], x: Lanes) -> Lanes:
    """Horner's rule on the even and the odd terms apart, which the processor can overlap."""
    even = odd = spread(0.0)
    for k in range(len(coefficients) - 2, -1, -2):
        even = even * (x * x) + coefficients[k]
        odd = odd * (x * x) + coefficients[k + 1]
    return even + odd * x


@inner
def exp(x: Lanes) -> Lanes:
    x = np.minimum(709.0, np.maximum(-709.0, x))  # the lower end gives exactly 0
    shifted = x * (1 / math.log(2)) + (ROUNDER + 1023)
    twos = shifted - (ROUNDER + 1023)
    return _polynomial(EXP_SERIES, x - twos * LOG2_HIGH - twos * LOG2_LOW) * _from_exponent_bits(shifted)


@inner
def log(x: Lanes) -> Lanes:
    twos = _exponent_bits(x * math.sqrt(2)) - 1023
    near_one = x * _from_exponent_bits(ROUNDER + 1023 - twos)
    ratio = (near_one - 1) / (near_one + 1)
    result = 2 * ratio * _polynomial(ATANH_SERIES, ratio * ratio) + twos * math.log(2)
    return np.where(x > 0, result, np.where(x == 0, -np.inf, np.nan))


@inner
def scaled_tail(x: Lanes) -> Lanes:
    """exp(x²/2)·Φ(−x) for x ≥ 0: the normal tail without the factor that underflows."""
    reciprocal = 1 / (x + 5)
    return _polynomial(TAIL_SERIES, (x - 5) * reciprocal) * reciprocal


@inner
def _real_power(x: Lanes, y: Lanes) -> Lanes:
    x, y = spread(x), spread(y)
    sign = np.where(_is_whole(y / 2), 1.0, np.where(_is_whole(y), -1.0, np.nan))  # of a negative base's power
    return np.where(y == 0, 1.0, np.where(x < 0, sign, 1.0) * exp(y * log(abs(x))))


@inner
def _is_whole(x: Lanes) -> Lanes:
    return x + ROUNDER - ROUNDER == x


@inner
def _whole_power(x: Lanes, y: int) -> Lanes:
    result = spread(1.0)
    for _ in range(abs(y)):
        result = result * x
    return result if y >= 0 else 1 / result


# Let rules write these as they would for numbers.
overload(np.exp)(lambda x: (lambda x: exp(x)) if involves_lanes(x) else None)
overload(np.log)(lambda x: (lambda x: log(x)) if involves_lanes(x) else None)
overload(operator.pow)(
    lambda x, y: (
        (lambda x, y: _whole_power(x, y)) if involves_lanes(x) and isinstance(y, types.Integer) else None
    )
)
overload(operator.pow)(
    lambda x, y: (
        (lambda x, y: _real_power(x, y))
        if involves_lanes(x, y) and not isinstance(y, types.Integer)
        else None
    )
)
