"""From the rows that tasks return, some of whose cells are sequences, to tidy frames."""

from itertools import accumulate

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
    return pd.DataFrame({name: criteria[name] if name in criteria else rows[name] for name in (*keys, *FIT)})


def parameter_frame(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a parameter of each fit."""
    sizes = [len(names) for names in rows["parameter"]]
    cells = [[cell for cell in rows[name] if len(cell)] or [[]] for name in PER_PARAMETER]
    values = dict(zip(PER_PARAMETER, map(np.concatenate, cells), strict=True))
    return _repeat(rows[keys], sizes).assign(**values).astype({"parameter": "str"})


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
    rounds = study.rounds[["run", "round", "action", "scored"]].iloc[source].reset_index(drop=True)
    predicted = pd.DataFrame(probabilities, columns=[f"p_{label}" for label in labels])
    return pd.concat([_repeat(rows[[*KEY, "model"]], sizes), rounds, predicted], axis=1)


def _players(rows: pd.DataFrame, study: Study) -> list[Player]:
    by_key = {player.key: player for player in study.players}
    return [by_key[key] for key in zip(*(rows[name].tolist() for name in KEY), strict=True)]


def _repeat(frame: pd.DataFrame, times: list[int]) -> pd.DataFrame:
    return frame.iloc[np.repeat(np.arange(len(frame)), times)].reset_index(drop=True)
