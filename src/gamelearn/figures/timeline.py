"""One player's choices and predictions along a single axis of time, and how a panel shows them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gamelearn.presentation.style import model_style, model_title

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHOICES: dict[str, Any] = {"color": "black", "marker": "x", "linestyle": "none"}
NASH = model_style("nash").line
LIMITS = (-0.07, 1.07)


@dataclass(frozen=True)
class Timeline:
    """A player's rows of the predictions, with the runs laid end to end."""

    time: np.ndarray
    run: np.ndarray  # counted from 0
    model: np.ndarray
    action: np.ndarray  # "" for a timeout
    probability: dict[str, np.ndarray]  # by action
    nash: dict[str, float]  # by action; empty where no equilibrium is known

    @classmethod
    def of(cls, rows: Mapping[str, np.ndarray], actions: Sequence[str], nash: np.ndarray | None) -> Timeline:
        run, runs = pd.factorize(rows["run"], use_na_sentinel=False)
        time = rows["round"].astype(float)
        if len(runs) > 1:
            ends = pd.Series(time).groupby(run).agg(["min", "max"])
            time += ((ends["max"] - ends["min"] + 1).cumsum() - ends["max"]).to_numpy()[run]
        return cls(
            time,
            run,
            rows["model"],
            np.where(pd.isna(rows["action"]), "", rows["action"]),
            {action: rows[f"p_{action}"].astype(float) for action in actions},
            {} if nash is None else dict(zip(actions, nash, strict=True)),
        )

    @property
    def span(self) -> tuple[float, float]:
        return self.time.min() - 0.5, self.time.max() + 0.5

    @property
    def has_runs(self) -> bool:
        return bool(self.run.any())

    def most_chosen(self, count: int) -> list[str]:
        """In the game's order."""
        favourites = sorted(self.probability, key=lambda action: -np.sum(self.action == action))[:count]
        return [action for action in self.probability if action in favourites]

    def choices(self, action: str) -> tuple[np.ndarray, np.ndarray]:
        made = (self.model == self.model[0]) & (self.action != "")
        return self.time[made], self.action[made] == action

    def path(self, model: str, action: str) -> list[np.ndarray]:
        """A model's predictions, with a gap between runs."""
        own = self.model == model
        starts = np.flatnonzero(np.diff(self.run[own])) + 1
        return [np.insert(values[own], starts, np.nan) for values in (self.time, self.probability[action])]

    def run_borders(self) -> np.ndarray:
        return np.unique(self.time[1:][np.diff(self.run) > 0]) - 0.5


class Panel:
    """Axes whose lines are made once and then given any player's data, which keeps a book quick."""

    def __init__(self, axes: Axes, models: Iterable[str], rounds_per_inch: float) -> None:
        scale = float(np.clip(14 / rounds_per_inch, 0.45, 1))
        sizes: dict[str, Any] = {"markersize": 3.5 * scale, "markeredgewidth": 0.7 * scale}
        self.axes = axes
        (self.borders,) = axes.plot([], [], color="0.75", linewidth=0.6)
        self.nash = axes.axhline(0, **NASH)
        self.paths = {}
        for model in models:
            width = model_style(model).linewidth  # thick lines go under thin ones
            style = model_style(model).line | sizes | {"linewidth": width * scale, "zorder": 4 - width}
            (self.paths[model],) = axes.plot([], [], **style)
        (self.choices,) = axes.plot([], [], **CHOICES, **sizes, zorder=5)
        axes.set(ylim=LIMITS, yticks=[0, 0.5, 1])
        axes.locator_params("x", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)

    def show(self, timeline: Timeline, action: str) -> None:
        borders = timeline.run_borders()
        self.borders.set_data(np.repeat(borders, 3), np.tile([*LIMITS, np.nan], len(borders)))
        self.nash.set_ydata([timeline.nash.get(action, np.nan)] * 2)
        self.choices.set_data(*timeline.choices(action))
        for model, line in self.paths.items():
            line.set_data(*timeline.path(model, action))


def legend_entries(models: Sequence[str], with_nash: bool) -> list[tuple[str, dict[str, Any]]]:
    entries = [("Choice", CHOICES), *((model_title(model), model_style(model).line) for model in models)]
    return [*entries, ("Nash", NASH)] if with_nash and "nash" not in models else entries
