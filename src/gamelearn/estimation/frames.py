"""From the rows that tasks return, some of whose cells are sequences, to tidy frames."""

import numpy as np
import pandas as pd

from gamelearn.estimation.fits import PER_PARAMETER
from gamelearn.study.players import KEY
from gamelearn.study.study import Study

SCORES = ["msd_level", "msd_change", "resolution", "hit_rate"]
FIT = ["status", "n_obs", "n_params", "loglik", "aic", "bic", *SCORES]


def fit_frame(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a fit."""
    size, deviance = rows["n_params"], -2 * rows["loglik"]
    criteria = {"aic": deviance + 2 * size, "bic": deviance + size * np.log(rows["n_obs"].clip(lower=1))}
    return rows.assign(**criteria)[[*keys, *FIT]]


def parameter_frame(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row a parameter of each fit."""
    sizes = [len(names) for names in rows["parameter"]]
    cells = [[cell for cell in rows[name] if len(cell)] or [[]] for name in PER_PARAMETER]
    values = dict(zip(PER_PARAMETER, map(np.concatenate, cells), strict=True))
    return _repeat(rows[keys], sizes).assign(**values).astype({"parameter": "str"})


def with_clusters(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Add each player's session and cluster after the columns that name the player."""
    heads = study.rounds.iloc[[player.rows.start for player in study.players]][[*KEY, "session", "cluster"]]
    return frame.merge(heads, on=KEY, how="left")[[*heads.columns, *frame.columns.drop(KEY)]]


def prediction_frame(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """One row a round of each fit. A fit's probabilities are for its player's last rounds, or all of them."""
    by_key = {player.key: player for player in study.players}
    players = [by_key[key] for key in zip(*(rows[name].tolist() for name in KEY), strict=True)]
    labels = list(dict.fromkeys(label for player in study.players for label in player.side.actions))
    places = {side: [labels.index(label) for label in side.actions] for side in {p.side for p in players}}
    sizes = [len(flat) // len(p.side.actions) for flat, p in zip(rows["probabilities"], players, strict=True)]

    probabilities, source = np.full((sum(sizes), len(labels)), np.nan), np.empty(sum(sizes), int)
    cells = zip(
        players, rows["model"], rows["status"], rows["probabilities"], sizes, np.cumsum(sizes), strict=True
    )
    for player, model, status, flat, size, end in cells:
        block = probabilities[end - size : end]
        source[end - size : end] = np.arange(player.rows.stop - size, player.rows.stop)
        if status != "no_data" and size:
            block[:, places[player.side]] = np.reshape(flat, (size, -1))
            if model in study.models and study.models[model].needs_beliefs:
                block[~player.history.rounds["stated"][-size:]] = np.nan
    rounds = study.rounds[["run", "round", "action", "scored"]].iloc[source].reset_index(drop=True)
    predicted = pd.DataFrame(probabilities, columns=[f"p_{label}" for label in labels])
    return pd.concat([_repeat(rows[[*KEY, "model"]], sizes), rounds, predicted], axis=1)


def _repeat(frame: pd.DataFrame, times: list[int]) -> pd.DataFrame:
    return frame.iloc[np.repeat(np.arange(len(frame)), times)].reset_index(drop=True)
