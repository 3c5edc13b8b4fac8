import numba
import numpy as np
import pytest
from scipy.special import erfcx

from gamelearn.engine.lanes import WIDTH, lane, spread, with_lane
from gamelearn.engine.special import exp, log, scaled_tail


def on_lanes(function, x):
    @numba.njit
    def apply(numbers):
        result = np.empty_like(numbers)
        for i in range(len(numbers)):
            result[i] = lane(function(with_lane(spread(1.0), i % WIDTH, numbers[i])), i % WIDTH)
        return result

    return apply(np.asarray(x, float))


@pytest.mark.parametrize(
    ("function", "reference", "x", "tolerance"),
    [
        (exp, np.exp, np.linspace(-700, 700, 20_001), 1e-15),
        (log, np.log, np.r_[np.geomspace(1e-300, 1e300, 10_000), np.linspace(0.5, 2, 10_000)], 1e-15),
        (scaled_tail, lambda x: erfcx(x / np.sqrt(2)) / 2, np.r_[0, np.geomspace(1e-6, 1e4, 10_000)], 1e-13),
    ],
)
def test_accuracy(function, reference, x, tolerance):
    np.testing.assert_allclose(on_lanes(function, x), reference(x), rtol=tolerance)


def test_the_ends_of_the_range():
    np.testing.assert_array_equal(on_lanes(exp, [-np.inf, -1e4, 0, np.nan]), [0, 0, 1, np.nan])
    np.testing.assert_array_equal(on_lanes(log, [0, 1, -1, np.nan]), [-np.inf, 0, np.nan, np.nan])


@pytest.mark.parametrize(
    "expression",
    [
        lambda x: x**2.0,
        lambda x: x**-3.0,
        lambda x: x**0.5,
        lambda x: x**3,
        lambda x: (-2.0) ** x,
        lambda x: x != 1,
    ],
)
def test_a_rule_s_arithmetic_is_numpy_s(expression):
    x = np.array([-3, -0.5, 0.25, 1, 2])
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(on_lanes(numba.njit(expression), x), expression(x) * 1.0, rtol=1e-14)
