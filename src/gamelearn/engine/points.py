"""From points of the box to parameters, many at a time."""

import numpy as np

from gamelearn.engine.compiling import kernel
from gamelearn.engine.lanes import lane, zeros
from gamelearn.engine.space import Layout, Space, decode


def values_at(layout: Layout, points: np.ndarray) -> np.ndarray:
    """By point and each of the layout's names, in the study's units."""
    slots = _slots_at(layout.space, np.ascontiguousarray(points))
    return slots[:, layout.actions, layout.columns] * layout.units


@kernel
def _slots_at(space: Space, points: np.ndarray) -> np.ndarray:
    actions, columns = space.slots.shape
    point, rates, values = zeros((points.shape[1],)), zeros((points.shape[1],)), zeros((actions, columns))
    slots = np.empty((len(points), actions, columns))
    for i in range(len(points)):
        for k in range(points.shape[1]):
            point[k] = points[i, k]
        decode(space.slots, space.axes, point, values, rates)
        for j in range(actions):
            for column in range(columns):
                slots[i, j, column] = lane(values[j, column], 0)
    return slots
