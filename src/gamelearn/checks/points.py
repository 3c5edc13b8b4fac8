"""From points of the unit box to parameters, many at a time."""

import numpy as np

from gamelearn.engine.compiling import kernel
from gamelearn.engine.lanes import lane, zeros
from gamelearn.engine.space import Layout, Space, decode
from gamelearn.simulation.population import as_reported


def parameters_at(layout: Layout, points: np.ndarray) -> dict[str, np.ndarray]:
    """Each free parameter at each point, as a fit would report it."""
    slots = _slots_at(layout.space, np.ascontiguousarray(points))
    values = slots[:, layout.actions, layout.columns] * layout.units
    return as_reported(layout, {p.name: values[:, layout.names.index(p.name)] for p in layout.parameters})


def families(layout: Layout) -> dict[str, str]:
    """`alpha` for `alpha_green`."""
    columns = zip(layout.parameters, layout.space.axes["column"], strict=True)
    return {parameter.name: layout.model.parameters[column].name for parameter, column in columns}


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
