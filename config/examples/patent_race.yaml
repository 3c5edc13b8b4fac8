# A 5×6 patent race with one side recorded: 743 subjects, 80 rounds.
# Data: Hunter, Meer, Gillan, Hsu and Daw (2022). The authors state no licence.
# Shows a refusal: subject 411 has two different rows for round 1. To go on without that subject,
# take the # away from `drop`. For a local copy, see README.md.
name: patent_race
data:
  files:
    url: https://raw.githubusercontent.com/ndawlab/patentrace/eff8f65d3762ba8044625baef546a6d98fe5a9c9/julia/patent_investments_743subs.csv
    sha256: 2ef185bb09320b4f3e7e579abab3129459f5811caf71175890087f76ae982b0a
  columns:
    subject: sub
    round: t
    action: s1
    opponent_action: s2
    payoff: r
  codes:
    action: {1: 0, 2: 1, 3: 2, 4: 3, 5: 4, 6: 5} # the file holds each investment plus one
  # drop: {sub: 411}
games:
  patent_race:
    rows: [0, 1, 2, 3, 4]
    columns: [0, 1, 2, 3, 4, 5]
    payoffs:
      - [4, 4, 4, 4, 4, 4]
      - [13, 3, 3, 3, 3, 3]
      - [12, 12, 2, 2, 2, 2]
      - [11, 11, 11, 1, 1, 1]
      - [10, 10, 10, 10, 0, 0]
models: [cournot, fictitious_play, gamma_belief, reinforcement, ewa]
