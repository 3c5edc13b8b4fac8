# Cheung and Friedman's laboratory design, played by simulated learners. See docs/simulation.md.
seed: 1

# The numbers of sessions and players are those of the paper's Table Ib. It does not list each session's size
# or runs, so those are assumptions: everyone plays under both kinds of matching, with and without history.
experiments:
  hawk_dove:
    game: hawk_dove
    sessions: [12, 12, 12, 12, 12, 12, 12, 12, 12, 14, 16]
    runs: &whole_groups
      - {rounds: 16, matching: mean, history: true}
      - {rounds: 16, matching: random}
      - {rounds: 10, matching: mean}
      - {rounds: 10, matching: random, history: true}
      - {rounds: 16, matching: mean, history: true}
      - {rounds: 16, matching: random}
  coordination:
    game: coordination
    sessions: [12, 12, 12, 12, 12, 12, 12, 12, 14]
    runs:  # split groups, as in the paper's footnote 14
      - {rounds: 10, matching: mean, history: true}
      - {rounds: 10, matching: random}
      - {rounds: 10, matching: mean, history: true, groups: 2}
      - {rounds: 10, matching: random, groups: 2}
      - {rounds: 10, matching: mean, groups: 2}
      - {rounds: 10, matching: random, history: true, groups: 2}
      - {rounds: 10, matching: mean}
      - {rounds: 10, matching: random, history: true}
  buyer_seller:
    game: buyer_seller
    sessions: [12, 12, 12, 16, 16, 16, 16, 16]
    runs: *whole_groups
  battle_of_the_sexes:
    game: battle_of_the_sexes
    sessions: [12, 12, 12, 12, 12, 12, 14, 16, 16]
    runs: *whole_groups

# Every kind of memory that the paper classifies. The shares and ranges are not estimates, and were not chosen
# to match the printed results. A player keeps the same parameters under every treatment.
population:
  - model: cheung_friedman
    name: Cournot
    share: 0.25
    parameters: {gamma: 0, alpha: &bias {normal: [0, 0.3]}, beta: &slope {log_uniform: [0.3, 2]}}
  - model: cheung_friedman
    name: Adaptive
    share: 0.3
    parameters: {gamma: {uniform: [0.2, 0.8]}, alpha: *bias, beta: *slope}
  - model: cheung_friedman
    name: Fictitious play
    share: 0.25
    parameters: {gamma: 1, alpha: *bias, beta: *slope}
  - model: cheung_friedman
    name: Fickle
    share: 0.04
    parameters: {gamma: {uniform: [-0.5, -0.2]}, alpha: *bias, beta: *slope}
  - model: cheung_friedman
    name: Imprintable
    share: 0.04
    parameters: {gamma: {uniform: [1.3, 2]}, alpha: *bias, beta: *slope}
  - model: cheung_friedman
    name: Unresponsive  # all but deaf to payoffs, so that γ hardly matters
    share: 0.12
    parameters: {gamma: {uniform: [0, 1]}, alpha: *bias, beta: {normal: [0, 0.02]}}
