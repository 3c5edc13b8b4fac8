"""From the rows that tasks return, some of whose cells are sequences, to tidy frames."""

from itertools import accumulate, chain
from typing import Any

import numpy as np
import pandas as pd

from gamelearn.estimation.fits import PER_PARAMETER
from gamelearn.study.players import KEY, Player
from gamelearn.study.study import Study

SCORES = ["msd_level", "msd_change", "resolution", "hit_rate"]
FIT = ["status", "n_obs", "n_params", "loglik", "aic", "bic", *SCORES]


def fit_frame(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a fit."""
    size, rounds, loglik = (rows[name].to_numpy() for name in ("n_params", "n_obs", "loglik"))
    criteria = {"aic": 2 * size - 2 * loglik, "bic": size * np.log(np.maximum(rounds, 1)) - 2 * loglik}
    columns = {name: criteria[name] if name in criteria else rows[name].array for name in (*keys, *FIT)}
    return pd.DataFrame(columns)


def parameter_frame(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a parameter of each fit."""
    names, *others = (rows[name].tolist() for name in PER_PARAMETER)
    values = [pd.array(list(chain.from_iterable(names)), "str")]
    values += [np.concatenate([cell for cell in cells if len(cell)] or [[]]) for cells in others]
    columns = _repeated(rows, keys, list(map(len, names))) | dict(zip(PER_PARAMETER, values, strict=True))
    return pd.DataFrame(columns, copy=False)


def with_clusters(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Add each player's session and cluster after the columns that name the player."""
    players, frame = _players(frame, study), frame.copy(deep=False)
    for name in ("cluster", "session"):
        frame.insert(len(KEY), name, pd.array([getattr(player, name) for player in players], "str"))
    return frame


def prediction_frame(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """One row a round of each fit. A fit's probabilities are for its player's last rounds, or all of them."""
    players = _players(rows, study)
    labels = list(dict.fromkeys(label for player in study.players for label in player.side.actions))
    places = {side: [labels.index(label) for label in side.actions] for side in {p.side for p in players}}
    sizes = [len(flat) // len(p.side.actions) for flat, p in zip(rows["probabilities"], players, strict=True)]

    probabilities, source = np.full((sum(sizes), len(labels)), np.nan), np.empty(sum(sizes), int)
    cells = (rows[name].tolist() for name in ("model", "status", "probabilities"))
    for player, model, status, flat, size, end in zip(players, *cells, sizes, accumulate(sizes), strict=True):
        block = probabilities[end - size : end]
        source[end - size : end] = np.arange(player.rows.stop - size, player.rows.stop)
        if status != "no_data" and size:
            block[:, places[player.side]] = np.reshape(flat, (size, -1))
            if model in study.models and study.models[model].needs_beliefs:
                block[~player.history.rounds["stated"][-size:]] = np.nan
    columns = _repeated(rows, [*KEY, "model"], sizes)
    columns |= {name: study.rounds[name].array.take(source) for name in ("run", "round", "action", "scored")}
    columns |= {f"p_{label}": probabilities[:, k] for k, label in enumerate(labels)}
    return pd.DataFrame(columns, copy=False)


def _players(rows: pd.DataFrame, study: Study) -> list[Player]:
    by_key = {player.key: player for player in study.players}
    return [by_key[key] for key in zip(*(rows[name].tolist() for name in KEY), strict=True)]


def _repeated(rows: pd.DataFrame, names: list[str], times: list[int]) -> dict[str, Any]:
    places = np.repeat(np.arange(len(rows)), times)
    return {name: rows[name].array.take(places) for name in names}
