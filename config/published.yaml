# The two papers' tables and figures, regenerated from the numbers that they print. Nothing is fitted.
name: published
data: {published: ../data}

figures:
  pairs: [[stated_belief, ewa], [stated_belief, reinforcement]]
  names:
    mean_msd_level: figure_2a
    mean_msd_change: figure_2b
    msd_level_1: figure_3a
    msd_change_1: figure_3b
    msd_level_2: figure_3c
    msd_change_2: figure_3d
    msd_pair_1_stated_belief_ewa: figure_4a
    msd_pair_1_stated_belief_reinforcement: figure_4b
    msd_pair_2_stated_belief_ewa: figure_4c
    msd_pair_2_stated_belief_reinforcement: figure_4d
    resolution_1: figure_5a
    resolution_2: figure_5b
