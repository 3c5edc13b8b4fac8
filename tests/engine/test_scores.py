import numpy as np
import pytest
from made_up import PENNIES, THREE, noisy_responders, study_of, written

import gamelearn
from gamelearn.engine.scores import score


def test_a_case_worked_by_hand():
    (player,) = study_of(written("aab.b", "aaaaa")).players
    p = np.array([0.5, 0.8, 0.6, 0.9, 0.1])
    found = score(np.column_stack([p, 1 - p]), player.history.rounds, -1.0)
    assert found.n_obs == 4
    assert found.msd_level == pytest.approx((0.25 + 0.04 + 0.36 + 0.01) / 4)
    assert found.msd_change == pytest.approx((0.3**2 + 0.8**2) / 2)
    assert found.resolution == pytest.approx((0.25 + 0.16 + 0.24 + 0.09) / 4)
    assert found.hit_rate == pytest.approx((0.5 + 1 + 0 + 1) / 4)


@pytest.mark.parametrize("matrix", [PENNIES, THREE])
def test_scores_follow_from_the_predictions_across_runs_gaps_and_timeouts(matrix):
    rounds = noisy_responders(1, 3, 60, matrix, runs=3, messy=True)
    results = gamelearn.fit(study_of(rounds, matrix, observe="shares", first_round="skip"))
    for fit in results.fits.itertuples():
        own = results.predictions.query("subject == @fit.subject and scored").set_index(["run", "round"])
        p = own.filter(like="p_")
        error = p - (("p_" + own["action"]).to_numpy()[:, None] == p.columns.to_numpy())
        change = (error - error.rename(lambda number: number + 1, level="round")).dropna()
        assert fit.msd_level == pytest.approx((error**2).sum(axis=1).mean() / 2)
        assert fit.msd_change == pytest.approx((change**2).sum(axis=1).mean() / 2)
        assert fit.resolution == pytest.approx((p * (1 - p)).sum(axis=1).mean() / 2)
