# Cheung and Friedman's analysis of memory and treatments. Their choices are not public, so these are simulated.
name: cheung_friedman

# With the real round table, change this line to `data: rounds.csv`.
data: {simulate: cheung_friedman.design.yaml}

# The two-population matrices are reconstructed from the equilibria that the paper states.
games:
  hawk_dove:
    rows: [hawk, dove]
    payoffs: [[-2, 8], [0, 4]]
  coordination:
    rows: [first, second]
    payoffs: [[5, -1], [4, 1]]
  weak_prisoners_dilemma:  # listed in Table Ia but not played. These payoffs are a stand-in of the same type.
    rows: [cooperate, defect]
    payoffs: [[4, 0], [5, 1]]
  buyer_seller:
    rows: [first, second]
    payoffs:
      - [[2, 2], [0, -1]]
      - [[3, 3], [-1, 4]]
  battle_of_the_sexes:
    rows: [first, second]
    payoffs:
      - [[1, 3], [-1, -1]]
      - [[-1, -1], [2, 1]]

models: [cheung_friedman, average_payoff]
first_round: skip
observe: shares  # the paper's exact states, even where players saw only their opponent (its footnote 12)
shares_unseen: {matching: random, history: no}
treatments: [matching, history, group_size]

figures:
  subjects: {hawk_dove: [1], buyer_seller: [1]}
  names: {histograms_cheung_friedman: figure_2}
