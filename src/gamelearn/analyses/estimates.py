"""The γ models' estimates with a column for each parameter, and the samples in which they are compared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from gamelearn.analyses.gamma_counts import without_lone_model
from gamelearn.estimation.aggregates import GROUP
from gamelearn.estimation.gamma import gamma_units
from gamelearn.estimation.profile import ESTIMABLE
from gamelearn.presentation.style import model_title
from gamelearn.study.players import KEY

if TYPE_CHECKING:
    from gamelearn.estimation.results import Results
    from gamelearn.study.study import Study

SAMPLE = ["model", "experiment", "game"]
SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ"}
NOBODY = "No player is estimable: each has no scored round, one constant choice or separable choices."


class Sample(NamedTuple):
    """One model's rows for one game of one experiment."""

    model: str
    experiment: str
    game: str
    label: str
    rows: pd.DataFrame

    @property
    def key(self) -> dict[str, str]:
        return {"model": self.model, "experiment": self.experiment, "game": self.game}

    @property
    def stubs(self) -> dict[str, str]:
        return {"Model": model_title(self.model), "Game": self.label}


def gamma_models(study: Study) -> list[str]:
    applied = {model.name for *_, model in gamma_units(study)}
    return [name for name in study.models if name in applied]


def sample_labels(study: Study) -> dict[tuple[str, str], str]:
    """By experiment and game, in the study's order of games: the game, or what else it takes to be unique."""
    played = dict.fromkeys((player.experiment, player.side.game) for player in study.players)
    pairs = sorted(played, key=lambda pair: list(study.games).index(pair[1]))
    alone = len({game for _, game in pairs}) == len(pairs)
    return {(experiment, game): game if alone else f"{game} ({experiment})" for experiment, game in pairs}


def samples(frame: pd.DataFrame, study: Study) -> Iterator[Sample]:
    places, labels = frame.groupby(SAMPLE).indices, sample_labels(study)
    for model in study.models:
        for (experiment, game), label in labels.items():
            if (model, experiment, game) in places:
                yield Sample(model, experiment, game, label, frame.iloc[places[model, experiment, game]])


def player_fits(results: Results) -> pd.DataFrame:
    rows = results.rows("fits")
    return _widen(rows[rows["model"].isin(gamma_models(results.study))], [*KEY, "model"])


def subset_fits(results: Results) -> pd.DataFrame:
    return _widen(results.rows("subsets"), [*KEY, "model", "kind", "treatment", "level"])


def aggregate_fits(results: Results) -> pd.DataFrame:
    members = ["n_players", "loglik_separate", "n_params_separate"]
    return _widen(results.rows("aggregates"), [*GROUP, "model", "aggregate", *members, "class", "class_cf"])


def _widen(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a fit, with `<name>` and `se_<name>` for each free parameter. With two actions, α is `alpha`."""
    records = []
    for row in rows.itertuples():
        one_alpha = sum(name.startswith("alpha_") for name in row.parameter) == 1
        record: dict[str, float] = {}
        for name, estimate, se, fixed in zip(row.parameter, row.estimate, row.se, row.fixed, strict=True):
            name = "alpha" if one_alpha and name.startswith("alpha_") else name
            record |= {} if fixed else {name: estimate, f"se_{name}": se}
        records.append(record)
    heads = rows.reindex(columns=[*keys, "status", "n_obs", "n_params", "loglik"]).reset_index(drop=True)
    return heads.join(pd.DataFrame(records, dtype=float))


def estimable(fits: pd.DataFrame) -> pd.DataFrame:
    return fits[fits["status"].isin(ESTIMABLE)]


def parameters_in(fits: pd.DataFrame) -> list[str]:
    """Those that have any estimate, in the paper's order."""
    order = [*SYMBOLS, "inertia"]
    names = (name for family in order for name in fits if name.partition("_")[0] == family)
    return [name for name in names if fits[name].notna().any()]


def symbol(parameter: str) -> str:
    family, _, action = parameter.partition("_")
    return f"{SYMBOLS.get(family, family)} {action}".strip()


def arrange(lines: Sequence[dict[str, Any]], stubs: int) -> pd.DataFrame:
    """A layout from lines whose first cells are their stubs. A single model goes without saying."""
    layout = pd.DataFrame(lines, dtype=object).fillna("–")
    return layout if layout.empty else without_lone_model(layout.set_index(list(layout.columns[:stubs])))
