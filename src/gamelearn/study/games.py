"""Games, and each role's view of them."""

from dataclasses import dataclass

import numpy as np

from gamelearn.study.section import Section


class GameSettings(Section):
    rows: list[str]
    columns: list[str] = []
    payoffs: list[list[float | tuple[float, float]]] | None = None


@dataclass(frozen=True, eq=False)
class Side:
    """A game as one role sees it."""

    game: str
    role: str
    actions: tuple[str, ...]
    opposing: tuple[str, ...]
    matrix: np.ndarray | None  # own action × opposing action; None where the data gives forgone payoffs


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    sides: dict[str, Side]  # by role: "row", and "column" where that side's payoffs are known
    symmetric: bool
