"""Experience-weighted attraction (Camerer and Ho 1999)."""

from typing import Any

from gamelearn.engine.model import Action, Model, Parameter, Round, Rule, State

PARAMETERS = (
    Parameter("phi", 0, 1, focus=1, detail=0.05),
    Parameter("rho", 0, 1, focus=1, detail=0.02),
    Parameter("delta", 0, 1),
    Parameter("n0", 0, 100, focus=0, detail=0.3, below_limit_of="rho"),
    Parameter("a0", 0, 1, unit=1, per_action=True, relative=True),
)


def start(p: Any, action: Action) -> State:
    return p.a0, p.n0 * p.a0, p.n0


def update(state: State, p: Any, action: Action, seen: Round) -> State:
    _, total, experience = state  # the total is N·A
    total = p.phi * total + (seen.chosen + (1 - seen.chosen) * p.delta) * seen.payoff
    experience = p.rho * experience + 1
    return total / experience, total, experience


ewa = Model("ewa", "EWA", Rule(PARAMETERS, start, update))
