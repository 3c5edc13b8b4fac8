import math

import pandas as pd
import pytest

from gamelearn.report.verdicts import held_out_verdicts


def verdict(order, low, high, ranks=(1, 2)):
    """The interval is that of EWA's MSD less that of chance."""
    key = {"experiment": "x", "without": ""}
    ranking = pd.DataFrame(
        {"model": order, "rank": ranks, "msd_mean": [0.2, 0.25], "wins": [3, 7], "n": 10, **key}
    )
    gap = {"model_a": "ewa", "model_b": "chance", "difference": 0.05, "low": low, "high": high}
    gaps = pd.DataFrame([{**key, **gap, "score": "holdout_msd", "resampled": "cluster", "n_resampled": 5}])
    (found,) = held_out_verdicts(ranking.assign(baseline=ranking["model"] == "chance"), gaps, "subject")
    return found


def test_a_clear_lead_is_told_with_its_interval_and_the_wins():
    found = verdict(["ewa", "chance"], -0.08, -0.02)
    assert found.headline == "Best forecasts: EWA"
    assert "3 of 10 subjects, and Chance for 7" in found.text
    assert "beyond sampling error (95% interval 0.0200 to 0.0800, from 5 clusters)" in found.text


@pytest.mark.parametrize("interval", [(-0.11, 0.01), (math.nan, math.nan)])
def test_a_lead_within_error_or_with_no_interval_is_not_clear(interval):
    assert verdict(["ewa", "chance"], *interval).headline == "Best forecasts: EWA, with no clear lead"


@pytest.mark.parametrize(("order", "ranks"), [(["chance", "ewa"], (1, 2)), (["ewa", "chance"], (1, 1))])
def test_a_baseline_that_wins_or_ties_is_the_headline(order, ranks):
    assert verdict(order, 0.02, 0.08, ranks).headline.startswith("No learning model")
