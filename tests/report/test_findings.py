import pandas as pd
from populations import coin_flips, results_from, study_from

from gamelearn.report.findings import findings, overview


def contests(folder, models):
    """The findings out of sample and in sample, where subjects play as they say and only x asked them."""
    asked = coin_flips(3, 20, experiment="x", belief_a=lambda frame: (frame["action"] == "a") * 1.0)
    results = results_from(folder, pd.concat([asked, coin_flips(5, 20, experiment="y")]), models=models)
    return findings(results.study, lambda name: results.table(name) if name in results.outputs else None)[:2]


def test_a_model_that_applies_to_nobody_is_not_counted_as_fitted(tmp_path):
    study = study_from(tmp_path, coin_flips(2, 4), models=["stated_belief", "cournot"])
    assert overview(study).startswith("1 learning model,")


def test_a_model_with_no_rival_wins_nothing(tmp_path):
    _, in_sample = contests(tmp_path, ["stated_belief", "cournot"])
    assert in_sample.headline == "Closest fit: Stated beliefs"
    assert [(bar.label, bar.value) for bar in in_sample.bars] == [("Stated beliefs", 3), ("Cournot", 0)]


def test_baselines_win_nothing_where_no_model_applies(tmp_path):
    held_out, _ = contests(tmp_path, ["stated_belief"])
    assert held_out.headline.startswith("Best forecasts: Stated beliefs")
    assert sum(bar.value for bar in held_out.bars) == 3
