"""Fit one model to one history."""

from typing import NamedTuple

import numpy as np

from gamelearn.engine.diagnose import STATUSES, diagnose
from gamelearn.engine.history import History
from gamelearn.engine.plan import plan_for
from gamelearn.engine.scores import Scores, forecast, score
from gamelearn.engine.search import search
from gamelearn.engine.space import Layout
from gamelearn.errors import StudyError


class Estimate(NamedTuple):
    status: str
    scores: Scores
    parameters: np.ndarray  # an ESTIMATE for each of the layout's names, in the study's units
    probabilities: np.ndarray  # by round and action
    point: np.ndarray  # in the box


def maximise(layout: Layout, history: History, effort: int = 1) -> tuple[np.ndarray, float]:
    """The maximum-likelihood point of the box and its log-likelihood, and nothing more."""
    return search(layout.space, history, plan_for(layout, effort))


def estimate(layout: Layout, history: History, effort: int = 1) -> Estimate:
    point, highest = maximise(layout, history, effort)
    if highest == -np.inf:
        raise StudyError(
            f"{layout.model.name}: the likelihood is not a number anywhere inside the bounds."
            " Look for a division by 0, or the logarithm or root of a negative number, in the rule."
        )
    status, slots = diagnose(layout.space, history, point)
    parameters = slots[layout.actions, layout.columns]
    parameters["estimate"] *= layout.units
    parameters["se"] *= layout.units
    probabilities, loglik = forecast(layout.space, history, point)
    return Estimate(
        STATUSES[status], score(probabilities, history.rounds, loglik), parameters, probabilities, point
    )
