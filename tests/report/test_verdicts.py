import math

import pandas as pd
import pytest

from gamelearn.report.verdicts import held_out_verdicts, in_sample_verdicts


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


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ([0.6, 0.4], "It alone has the lowest BIC for 3 of 10 subjects, and Cournot for 7."),
        ([0.5, 0.5], "EWA and Cournot tie for the largest estimated share of the population, 50% each."),
    ],
)
def test_the_most_common_model_hides_no_tie_and_no_rival_with_more_wins(shares, expected):
    rows = pd.DataFrame({"experiment": "x", "model": ["ewa", "cournot"], "wins": [3, 7], "n": 10})
    selection = rows.assign(criterion="bic", without="", share=shares, protected_exceedance=0.5)
    (found,) = in_sample_verdicts(rows.assign(mean=[0.1, 0.2]), selection, "subject")
    assert found.text.endswith(expected)


def test_a_tie_is_one_winner_in_the_tally_of_experiments():
    rows = pd.DataFrame({"experiment": "x", "model": ["ewa", "cournot"], "wins": 0, "n": 10, "mean": 0.1})
    assert in_sample_verdicts(rows, None, "subject")[0].winner == "a tie of EWA and Cournot"
