import pandas as pd

from gamelearn.analyses.design import design

ROUNDS = pd.DataFrame(
    {
        "experiment": ["b", "b", "b", "a", "a"],
        "subject": ["1", "1", "2", "1", "1"],
        "game": "g",
        "role": "row",
        "run": "1",
        "partner": ["2", "2", "1", "2", "3"],
        "belief_x": [0.5, None, None, None, None],
        "stakes": ["low", "high", "low", None, None],
    }
)


def test_the_design_is_read_from_the_rounds():
    assert design(ROUNDS, ["stakes"]).layout.reset_index().values.tolist() == [
        ["b", "g", "fixed", "low, high", "yes", "2", "1–2"],
        ["a", "g", "changing", "not recorded", "no", "1", "2"],
    ]
