"""A loaded study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd

from gamelearn.engine.model import Model
from gamelearn.reading.audit import Audit
from gamelearn.simulation.design import Design
from gamelearn.study.games import Game
from gamelearn.study.players import Player
from gamelearn.study.settings import Settings


@dataclass(frozen=True, eq=False)
class Study:
    path: Path
    settings: Settings
    origin: Literal["observed", "simulated", "published"]
    games: dict[str, Game]
    models: dict[str, Model]
    rounds: pd.DataFrame  # the checked round table, in order
    audit: Audit
    players: tuple[Player, ...]
    truth: pd.DataFrame | None = None  # each simulated player's model and parameters
    design: Design | None = None  # what was simulated

    @property
    def name(self) -> str:
        return self.settings.name

    def models_for(self, players: Sequence[Player]) -> list[str]:
        """The names of the models that apply to any of the players."""
        return [name for name, model in self.models.items() if any(map(model.applies_to, players))]
