# Chicken in fixed pairs: 48 subjects, 8 runs of up to 50 rounds.
# Data: Friedman, Rabanal, Rud and Zhao (2022). The authors state no licence.
# Shows one row for each pair, and action codes that differ by game. For a local copy, see README.md.
name: chicken
data:
  files:
    - url: https://raw.githubusercontent.com/fenixzhao1/corr_equilibrium/a3d93882a2ff4e80b2d1f3d4fe36a1f1dedc8f10/Data/new_data/BMH_3_3vfdysx7.csv
      sha256: 6873a05083cc96f6f8e98df27b1d3e87438ebe156dbcd3d3136ef780afc18da0
    - url: https://raw.githubusercontent.com/fenixzhao1/corr_equilibrium/a3d93882a2ff4e80b2d1f3d4fe36a1f1dedc8f10/Data/new_data/BMH_3_hen9kyv7.csv
      sha256: 13ef1ab2e0ead26c5f4a68f47d8fc22a06a1211f493f2675daf04bff632f761d
    - url: https://raw.githubusercontent.com/fenixzhao1/corr_equilibrium/a3d93882a2ff4e80b2d1f3d4fe36a1f1dedc8f10/Data/new_data/BMH_ju0cgjd9.csv
      sha256: fa03a09b98b131f9a29ac5464fe744678797f58c281793fa4061fa7a9d5e8188
    - url: https://raw.githubusercontent.com/fenixzhao1/corr_equilibrium/a3d93882a2ff4e80b2d1f3d4fe36a1f1dedc8f10/Data/no_bars/BMH_p1cc2ryg.csv
      sha256: 9b3541963372916e0a156f40fda029225d0af106691ac7c5febea4356d3c3727
  columns:
    session: session_code
    run: round
    round: tick
  round_offset: 1 # ticks count from 0
  pair:
    - {subject: p1_code, action: p1_strategy}
    - {subject: p2_code, action: p2_strategy}
  drop:
    practice: true
  codes:
    game: {BM1: chicken, BM2: chicken} # one game, shown with its actions in either order
    action:
      BM1: {0: hawk, 1: dove}
      BM2: {0: dove, 1: hawk}
games:
  chicken:
    rows: [hawk, dove]
    columns: [hawk, dove]
    payoffs:
      - [100, 600]
      - [200, 500]
models: [cournot, fictitious_play, gamma_belief, cheung_friedman, reinforcement, ewa]
first_round: skip
