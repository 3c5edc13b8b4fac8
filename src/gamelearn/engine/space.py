"""The unit box that is searched, and how its points map to a model's parameters.

A *slot* is one parameter for one action. It holds a constant, or follows an *axis* of the box.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gamelearn.engine.compiling import inner
from gamelearn.engine.lanes import Lanes, spread
from gamelearn.engine.model import Model, Parameter
from gamelearn.engine.special import exp, log
from gamelearn.engine.walk import address_of

INTERCEPT, SLOPE, INERTIA, MEMORY = range(4)  # columns of slots; the rule's parameters start at MEMORY
LOGIT, PROBIT, POWER = range(3)
FIXED = -1

SLOT = np.dtype([("axis", "i8"), ("constant", "f8")])
AXIS = np.dtype(
    [
        ("column", "i8"),
        ("limit", "i8"),  # the column whose 1/(1 − value) caps this axis, or FIXED
        ("low", "f8"),
        ("high", "f8"),
        ("focus", "f8"),
        ("detail", "f8"),  # 0 for a linear axis
        ("first", "f8"),  # the bounds on the axis's own scale
        ("last", "f8"),
        ("capping", "i8"),  # the axis that this one caps, or FIXED
        ("knee", "f8"),  # the position from which that axis's own bound is the lower one
    ]
)


class Space(NamedTuple):
    """A model for one game, as kernels take it."""

    rule: int  # the address of its walk
    choice: int
    subtract_minimum: bool
    offset: float
    slots: np.ndarray  # SLOT, by action and column
    axes: np.ndarray  # AXIS; the choice rule's come first, then the rule's for each action, then its others
    choice_axes: int
    relative: int  # the column in which only differences matter, or FIXED


@dataclass(frozen=True, eq=False)
class Layout:
    """A space, and the parameters that are reported from it."""

    model: Model
    space: Space
    names: tuple[str, ...]
    actions: np.ndarray  # each name's slot
    columns: np.ndarray
    units: np.ndarray  # multiplies the engine's values into the study's units
    fixed: np.ndarray  # or tied
    n_params: int
    parameters: tuple[Parameter, ...]  # by axis

    @property
    def families(self) -> dict[str, str]:
        """By axis, the name of its parameter and that of the model's: `alpha_red` and `alpha`."""
        columns = zip(self.parameters, self.space.axes["column"], strict=True)
        return {parameter.name: self.model.parameters[column].name for parameter, column in columns}


@lru_cache(maxsize=1024)
def lay_out(model: Model, actions: tuple[str, ...], scale: float) -> Layout:
    constants, ties = dict(model.constants), dict(model.ties)
    own_bounds = {name: (low, high) for name, low, high in model.bounds}
    column_of = {parameter.name: column for column, parameter in enumerate(model.parameters)}
    slots = np.zeros((len(actions), len(model.parameters)), SLOT)
    slots["axis"] = FIXED
    axes: list[tuple[int, Parameter]] = []
    reported: list[tuple[str, int, int, float, bool]] = []
    relative = FIXED

    in_axis_order = sorted(enumerate(model.parameters), key=lambda c: c[0] >= MEMORY and not c[1].per_action)
    for column, parameter in in_axis_order:
        if parameter.name in constants or (parameter.low == parameter.high and column < MEMORY):
            slots["constant"][:, column] = constants.get(parameter.name, parameter.low)
            continue
        unit = scale**parameter.unit
        labels = actions[:-1] if column == INTERCEPT else actions
        names = (
            [f"{parameter.name}_{label}" for label in labels] if parameter.per_action else [parameter.name]
        )
        for action, name in enumerate(names):
            own = own_bounds.get(name, own_bounds.get(parameter.name))
            low, high = (own[0] / unit, own[1] / unit) if own else (parameter.low, parameter.high)
            free = low < high and name not in ties
            slots[action if parameter.per_action else slice(None), column] = (
                len(axes) if free else FIXED,
                low,
            )
            reported.append((name, action, column, unit, not free))
            if free:
                axes.append((column, replace(parameter, name=name, low=low, high=high)))
        alike = {(axis.low, axis.high) for at, axis in axes if at == column}
        if parameter.relative and model.choice != "power" and len(alike) == 1:
            relative = column if (slots["axis"][:, column] != FIXED).all() else FIXED
    for follower, leader in ties.items():
        slots[:, column_of[follower]] = slots[:, column_of[leader]]

    reported.sort(key=lambda row: row[2])
    space = Space(
        address_of(model.rule),
        ["logit", "probit", "power"].index(model.choice),
        model.subtract_minimum,
        model.offset,
        slots,
        _describe_axes(axes, column_of, slots),
        sum(column < MEMORY for column, _ in axes),
        relative,
    )
    return Layout(
        model,
        space,
        names=tuple(row[0] for row in reported),
        actions=np.array([row[1] for row in reported], int),
        columns=np.array([row[2] for row in reported], int),
        units=np.array([row[3] for row in reported], float),
        fixed=np.array([row[4] for row in reported], bool),
        n_params=len(axes) - (relative != FIXED),
        parameters=tuple(parameter for _, parameter in axes),
    )


def _describe_axes(
    free: list[tuple[int, Parameter]], column_of: dict[str, int], slots: np.ndarray
) -> np.ndarray:
    axes = np.zeros(len(free), AXIS)
    for k, (column, parameter) in enumerate(free):
        focus, detail = (0, 0) if parameter.focus is None else (parameter.focus, parameter.detail)
        limit = column_of[parameter.below_limit_of] if parameter.below_limit_of else FIXED
        axes[k] = column, limit, parameter.low, parameter.high, focus, detail, 0, 0, FIXED, 1
        axes[k]["first"], axes[k]["last"] = _scaled(axes[k], parameter.low), _scaled(axes[k], parameter.high)
        if limit != FIXED and (capping := slots["axis"][0, limit]) != FIXED:
            knee = locate(axes[capping], 1 - 1 / parameter.high)
            if 0 < knee < 1:
                axes[capping]["capping"], axes[capping]["knee"] = k, knee
    return axes


def _scaled(axis: np.void, value: float) -> float:
    return math.asinh((value - axis["focus"]) / axis["detail"]) if axis["detail"] else value


def locate(axis: np.void, value: float) -> float:
    """Where a value lies between an axis's own bounds, from 0 to 1."""
    return min(max((_scaled(axis, value) - axis["first"]) / (axis["last"] - axis["first"]), 0.0), 1.0)


@inner
def ceiling(axes: np.ndarray, point: np.ndarray, k: int) -> Lanes:
    """How far up axis k the likelihood is smooth. Where a cap and a bound meet, the region has a corner."""
    if axes[k].capping == FIXED:
        return spread(1.0)
    return np.where((point[k] <= axes[k].knee) * (point[axes[k].capping] == 1), axes[k].knee, 1.0)


@inner
def _warp(axis: np.void, value: Lanes) -> Lanes:
    if axis["detail"] == 0:
        return value
    x = (value - axis["focus"]) / axis["detail"]
    return np.where(x < 0, -1.0, 1.0) * log(abs(x) + np.sqrt(x * x + 1))


@inner
def _top(axis: np.void, values: np.ndarray) -> tuple[Lanes, Lanes]:
    """An axis's upper bound, and the same on the axis's own scale."""
    if axis["limit"] == FIXED:
        return spread(axis["high"]), spread(axis["last"])
    high = np.maximum(1 / np.maximum(1 - values[0, axis["limit"]], 1 / axis["high"]), axis["low"])
    return high, _warp(axis, high)


@inner
def value_at(axis: np.void, position: Lanes, values: np.ndarray) -> tuple[Lanes, Lanes]:
    """The parameter at a position on its axis, and its derivative there."""
    high, last = _top(axis, values)
    slope = last - axis["first"]
    value = axis["first"] + position * slope
    if axis["detail"] != 0:
        growth = exp(value)
        shrinkage = 1 / growth
        value = axis["focus"] + 0.5 * axis["detail"] * (growth - shrinkage)
        slope = slope * 0.5 * axis["detail"] * (growth + shrinkage)
    return np.where(position == 0, axis["low"], np.where(position == 1, high, value)), slope


@inner
def position_of(axis: np.void, value: Lanes, values: np.ndarray) -> Lanes:
    """The inverse of `value_at`, kept inside the box."""
    high, last = _top(axis, values)
    position = (_warp(axis, value) - axis["first"]) / (last - axis["first"])
    return np.where(value <= axis["low"], 0.0, np.where(value >= high, 1.0, position))


@inner
def decode(
    slots: np.ndarray, axes: np.ndarray, point: np.ndarray, values: np.ndarray, rates: np.ndarray
) -> None:
    """Set values[action, column] to the parameters at a point, and `rates` to their derivatives by axis."""
    for column in range(slots.shape[1]):
        for j in range(len(slots)):
            k = slots[j, column].axis
            if k == FIXED:
                values[j, column] = slots[j, column].constant
            elif j > 0 and k == slots[0, column].axis:
                values[j, column] = values[0, column]
            else:
                values[j, column], rates[k] = value_at(axes[k], point[k], values)
