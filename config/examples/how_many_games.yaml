# The first of two 2×2 games that 128 subjects played side by side for 20 rounds.
# Data: James Bland, HowManyGames, MIT licence.
# Shows a Stata file, and a matrix that depends on the treatment. For a local copy, see README.md.
name: how_many_games
data:
  files:
    url: https://raw.githubusercontent.com/JamesBlandEcon/HowManyGames/867a8f2a92880f881944d0370b1d2199197bca36/HowManyGames.dta
    sha256: eecfd358cd66516544804205b900c08ef4b151873e771bbd402ce3c6c66f7455
  columns:
    subject: uid
    session: Session
    cluster: ugroupid # subjects met within groups of four
    round: Period
    game: Treatment
    action: ActionAB
    opponent_action: partnerAB
    partner: upartnerid
  codes:
    action: {0: A, 1: B}
    game: {1: low, 2: high, 3: low}
games:
  low:
    rows: [A, B]
    columns: [A, B]
    payoffs:
      - [10, 10]
      - [100, 0]
  high:
    rows: [A, B]
    columns: [A, B]
    payoffs:
      - [60, 60]
      - [150, 50]
treatments: [Treatment]
models: [cournot, fictitious_play, gamma_belief, reinforcement, ewa]
