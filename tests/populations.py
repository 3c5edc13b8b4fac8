"""Small simulated studies, made without the engine."""

import numpy as np
import pandas as pd
import yaml

import gamelearn

GAME = {"rows": ["a", "b"], "payoffs": [[[3, 1], [1, 3]], [[1, 3], [3, 1]]]}


def coin_flips(subjects, rounds, seed=0, **columns):
    """Further columns are constants, or functions of the frame."""
    index = pd.MultiIndex.from_product([range(subjects), range(1, rounds + 1)], names=["subject", "round"])
    frame = index.to_frame(index=False)
    frame[["action", "opponent_action"]] = np.random.default_rng(seed).choice(["a", "b"], (len(frame), 2))
    return frame.assign(**columns)


def study_from(folder, rounds, **keys):
    rounds.to_csv(folder / "rounds.csv", index=False)
    settings = {
        "name": "s",
        "data": "rounds.csv",
        "games": {"g": GAME},
        "models": ["cournot", "reinforcement"],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(settings | keys), "utf-8")
    return gamelearn.load_study(folder / "study.yaml")


def results_from(folder, rounds, **keys):
    return gamelearn.fit(study_from(folder, rounds, **keys))
