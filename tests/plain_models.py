"""Each model as its paper writes it: slow, in the study's own units, and sharing no code with the engine."""

import numpy as np
from scipy.special import log_softmax
from scipy.stats import norm


class Beliefs:
    def __init__(self, matrix, p):
        self.matrix, self.gamma, self.past = matrix, p.get("gamma"), []

    def attractions(self, stated):
        if not self.past:
            return self.matrix.mean(axis=1)
        weights = [self.gamma**age for age in range(len(self.past))]
        return self.matrix @ np.average(self.past[::-1], axis=0, weights=weights)

    def learn(self, choice, met, seen):
        self.past.append(seen)


class Stated(Beliefs):
    def attractions(self, stated):
        return self.matrix @ stated


class Ewa:
    def __init__(self, matrix, p):
        self.matrix, self.p, self.a, self.n = matrix, p, np.array(p["a0"], float), p["n0"]

    def attractions(self, stated):
        return self.a

    def learn(self, choice, met, seen):
        weight = np.array([1 if j == choice else self.p["delta"] for j in range(len(self.a))])
        n = self.p["rho"] * self.n + 1
        self.a, self.n = (self.p["phi"] * self.n * self.a + weight * (self.matrix @ met)) / n, n


class SelfTuning(Ewa):
    def __init__(self, matrix, p):
        self.matrix, self.a, self.n, self.past = matrix, matrix.mean(axis=1), 1, []

    def learn(self, choice, met, seen):
        self.past.append(seen)
        phi = 1 - np.sum((np.mean(self.past, axis=0) - seen) ** 2) / 2
        paid = self.matrix @ met
        weight = 1 if choice is None else paid >= paid[choice] - 1e-9
        n = phi * self.n + 1
        self.a, self.n = (phi * self.n * self.a + weight * paid) / n, n


class Reinforcement:
    def __init__(self, matrix, p):
        self.rewards, self.p = matrix - matrix.min(), p
        self.q = np.full(len(matrix), p["strength"] * self.rewards.mean() / len(matrix))

    def attractions(self, stated):
        return np.log(self.q + 1e-300)  # all of a propensity can be forgotten

    def learn(self, choice, met, seen):
        self.q = (1 - self.p.get("forgetting", 0)) * self.q
        if choice is not None:
            spilled = self.p.get("experimentation", 0)
            shares = np.full(len(self.q), spilled / (len(self.q) - 1))
            shares[choice] = 1 - spilled
            self.q = self.q + shares * (self.rewards[choice] @ met)


class AveragePayoff:
    def __init__(self, matrix, p):
        self.matrix, self.earned = matrix, [[] for _ in matrix]

    def attractions(self, stated):
        return np.array(
            [np.mean(earned or row) for earned, row in zip(self.earned, self.matrix, strict=True)]
        )

    def learn(self, choice, met, seen):
        if choice is not None:
            self.earned[choice].append(self.matrix[choice] @ met)


LEARNERS = {
    "stated_belief": (Stated, {}),
    "cournot": (Beliefs, {"gamma": 0}),
    "fictitious_play": (Beliefs, {"gamma": 1}),
    "gamma_belief": (Beliefs, {}),
    "cheung_friedman": (Beliefs, {}),
    "average_payoff": (AveragePayoff, {}),
    "ewa": (Ewa, {}),
    "self_tuning_ewa": (SelfTuning, {}),
    "reinforcement": (Reinforcement, {}),
    "reinforcement_forgetting": (Reinforcement, {}),
}


def log_probabilities(model, parameters, rounds, matrix, own, opposing, observe=None):
    """By round and action, for one player's rows of a round table."""
    learner_type, constants = LEARNERS[model]
    p = dict(parameters) | constants
    p["a0"] = [p.get(f"a0_{label}") for label in own]
    alpha = np.array([p.get(f"alpha_{label}", 0) for label in own])
    result, run = [], None
    for row in rounds.to_dict("records"):
        if row["run"] != run:
            learner, run, last = learner_type(np.asarray(matrix, float), p), row["run"], None
        stated = np.array([row.get(f"belief_{label}", np.nan) for label in opposing])
        utility = alpha + p.get("beta", p.get("lambda", 1)) * learner.attractions(stated)
        utility = utility + p.get("inertia", 0) * np.array([j == last for j in range(len(own))])
        if model in ("cheung_friedman", "average_payoff"):
            result.append(norm.logcdf([utility[0] - utility[1], utility[1] - utility[0]]))
        else:
            result.append(log_softmax(utility))

        choice = own.index(row["action"]) if row["action"] in own else None
        last = last if choice is None else choice
        shares = np.array([row.get(f"share_{label}", np.nan) for label in opposing])
        met = np.array([label == row["opponent_action"] for label in opposing], float)
        met = met if met.any() else shares
        if not np.isnan(met).any():
            learner.learn(choice, met, shares if observe == "shares" and not np.isnan(shares).any() else met)
    return np.array(result)


def log_scores(model, parameters, rounds, matrix, own, opposing, observe=None):
    """The log-probability of each scored choice."""
    logs = log_probabilities(model, parameters, rounds, matrix, own, opposing, observe)
    scored = rounds["scored"].to_numpy()
    return logs[scored, [own.index(action) for action in rounds["action"][scored]]]
