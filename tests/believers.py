"""Belief learners and their likelihood, written plainly and without the engine."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_expit, log_ndtr, ndtr

HAWK_DOVE = {"rows": ["a", "b"], "payoffs": [[-2, 8], [0, 4]]}
KEYS = {"games": {"g": HAWK_DOVE}, "models": ["cheung_friedman"]}


def advantages(opponent_first, gamma):
    """Eqs. 2.1 and 2.2 in Hawk–Dove, for one run."""
    beliefs, total, weight = [0.5], 0.0, 0.0
    for seen in opponent_first[:-1]:
        total, weight = seen + gamma * total, 1 + gamma * weight
        beliefs.append(total / weight)
    return 4 - 6 * np.array(beliefs)


def believer(subject, rounds, alpha=0.0, beta=0.5, gamma=0.5, **columns):
    """One run against a persistent opponent. The draws follow from the subject's number and the run."""
    rng = np.random.default_rng([subject, columns.get("run", 0)])
    opponent = np.cumsum(rng.random(rounds) < 0.15) % 2 == rng.integers(2)
    own = rng.random(rounds) < ndtr(alpha + beta * advantages(opponent, gamma))
    choices = {"action": np.where(own, "a", "b"), "opponent_action": np.where(opponent, "a", "b")}
    return pd.DataFrame({"subject": subject, "round": np.arange(1, rounds + 1), **choices, **columns})


def logliks(run, alpha, beta, gamma, choice="probit"):
    """By round."""
    index = alpha + beta * advantages(run["opponent_action"].eq("a").to_numpy(), gamma)
    return (log_ndtr if choice == "probit" else log_expit)(np.where(run["action"] == "a", index, -index))


def best_loglik(run, starts, **held):
    """The highest over the parameters that are not held, from the starting values of each."""
    free = [name for name in ("alpha", "beta", "gamma") if name not in held]
    bounds = [(-0.9, 4) if name == "gamma" else (-10, 10) for name in free]

    def loss(values):
        return -logliks(run, **held, **dict(zip(free, values, strict=True))).sum()

    return -min(minimize(loss, start, bounds=bounds, tol=1e-10).fun for start in starts)
